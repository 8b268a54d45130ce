/* The page's client, compiled to WebAssembly: the arena and the viewer on the browser transport.
 * page.mjs calls these functions. */
#include "arena/scenes.h"
#include "play/viewer/layout.h"
#include "play/viewer/viewer.h"

#include <emscripten.h>
#include <math.h>
#include <pred/browser.h>
#include <pred/wire.h>
#include <stdio.h>
#include <string.h>

const char *web_start(const char *url, const char *quic_url, const char *scene_name,
                      uint32_t tick_rate_hz, uint32_t max_players, float round_trip_ms,
                      float jitter_ms, float loss_pct, float stall_ms, float stall_every_ms,
                      float down_kbps, float up_kbps, float queue_kb);
void web_pump(double now_ms);
void web_update(double now_ms);
const layout *web_layout(float width, float height);
void web_paint(bool panel, float width, float height,
               void (*path)(const pred_vec2 *, uint32_t, float, uint32_t, void *),
               void (*text)(const char *, float, float, float, float, uint32_t, void *));
bool web_key(const char *name, bool down);
void web_release(void);
uint32_t web_session(void);
const char *web_carrier(void);
const char *web_figures(void);

/* They last as long as the page. */
static pred_game game;
static pred_browser *browser;
static pred_sim *sim;
static viewer view;

static void set_link(const pred_sim_conditions *link, void *user)
{
    (void)user;
    pred_sim_set_conditions(sim, 0, link, NULL);
}

/* Returns why it failed, or an empty line. */
EMSCRIPTEN_KEEPALIVE const char *
web_start(const char *url, const char *quic_url, const char *scene_name, uint32_t tick_rate_hz,
          uint32_t max_players, float round_trip_ms, float jitter_ms, float loss_pct,
          float stall_ms, float stall_every_ms, float down_kbps, float up_kbps, float queue_kb)
{
    static pred_error error;
    const scene *played = strcmp(scene_name, open_scene.name) == 0 ? &open_scene : &arena_scene;
    const scene_setup setup = {.tick_rate_hz = tick_rate_hz, .max_players = max_players};
    scene_describe(played, &setup, &game);

    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.conditions = (pred_sim_conditions){.round_trip_ms = round_trip_ms,
                                            .jitter_ms = jitter_ms,
                                            .loss_pct = loss_pct,
                                            .stall_ms = stall_ms,
                                            .stall_every_ms = stall_every_ms,
                                            .down_kbps = down_kbps,
                                            .up_kbps = up_kbps,
                                            .queue_kb = queue_kb};
    pred_browser_config carriers;
    pred_browser_config_init(&carriers, sizeof carriers);
    carriers.quic_url = *quic_url ? quic_url : NULL;
    if (pred_browser_connect(&carriers, url, &browser, &error) != PRED_OK ||
        pred_sim_wrap(&link, pred_browser_client(browser), &sim, &error) != PRED_OK)
        return error.message;

    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.user = played->create_side(&setup);
    if (!config.user)
        return "Out of memory.";
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, pred_sim_client(sim, 0));
    pred_client *client = NULL;
    if (pred_client_connect(&config, &connect, &client, &error) != PRED_OK)
        return error.message;

    viewer_init(&view,
                &(viewer_setup){played, &game, client, link.conditions, set_link, NULL, NULL});
    return "";
}

EMSCRIPTEN_KEEPALIVE void web_pump(double now_ms)
{
    pred_sim_pump(sim, llround(now_ms * 1e6));
}

EMSCRIPTEN_KEEPALIVE void web_update(double now_ms)
{
    viewer_update(&view, llround(now_ms * 1e6));
}

/* The page reads it as a row of floats. */
EMSCRIPTEN_KEEPALIVE const layout *web_layout(float width, float height)
{
    static layout parts;
    parts = layout_for(width, height);
    return &parts;
}

EMSCRIPTEN_KEEPALIVE void
web_paint(bool panel, float width, float height,
          void (*path)(const pred_vec2 *, uint32_t, float, uint32_t, void *),
          void (*text)(const char *, float, float, float, float, uint32_t, void *))
{
    (panel ? viewer_paint_panel : viewer_paint_world)(&view,
                                                      &(canvas){path, text, NULL, width, height});
}

EMSCRIPTEN_KEEPALIVE bool web_key(const char *name, bool down)
{
    return viewer_key(&view, name, down);
}

EMSCRIPTEN_KEEPALIVE void web_release(void)
{
    viewer_release(&view);
}

/* A number that each join changes. It is 0 while no room is heard. */
EMSCRIPTEN_KEEPALIVE uint32_t web_session(void)
{
    return pred_client_player(view.setup.client) && viewer_silence_s(&view) == 0 ? view.joins : 0;
}

EMSCRIPTEN_KEEPALIVE const char *web_carrier(void)
{
    return pred_browser_carrier(browser);
}

/* The last frame as JSON, for scripts. It is null while the player is not drawn. */
EMSCRIPTEN_KEEPALIVE const char *web_figures(void)
{
    static char json[512];
    const scene_shape *me = viewer_find(&view, SCENE_FOCUS);
    if (!me)
        return "null";
    pred_client *client = view.setup.client;
    pred_stats stats = {.size = sizeof stats};
    pred_clock clock = {.size = sizeof clock};
    pred_client_stats(client, &stats);
    pred_client_clock(client, &clock);
    const pred_vec3 *heard =
        pred_client_received(client, clock.player, view.setup.scene->body_trait);
    snprintf(json, sizeof json,
             "{\"tick\":%llu,\"drawn\":[%.9g,%.9g],\"received\":[%.9g,%.9g],\"roundTripMs\":%.1f,"
             "\"suppressed\":%llu,\"corrections\":%llu,\"unexplained\":%llu,\"lateInputs\":%llu,"
             "\"othersAt\":%.3f}",
             clock.tick, me->position.x, me->position.z, heard ? heard->x : 0, heard ? heard->z : 0,
             stats.round_trip_s * 1e3, stats.suppressed, stats.corrections,
             stats.causes[PRED_CAUSE_UNEXPLAINED], stats.late_inputs, clock.interpolated_at);
    return json;
}
