/* The snowball fight's client: client [URL]. Arrows move, S scoops, T throws and Space squirts. */
#include "game.h"

#include <SDL.h>
#include <inttypes.h>
#include <pred/sim.h>
#include <pred/ws.h>
#include <stdio.h>

enum { SIDE = 640, MOST_DRAWN = 256 };

typedef struct Screen {
    SDL_Renderer *renderer;
    bool held[SDL_NUM_SCANCODES];
    Aim aim;
    pred_effect flash; /* The newest effect. */
    double flash_until_s;
} Screen;

/* False when the player quits. */
static bool control(pred_client *client, Screen *screen)
{
    bool pressed[SDL_NUM_SCANCODES] = {false};
    bool *held = screen->held;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            return false;
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
            held[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
        if (event.type == SDL_KEYDOWN && !event.key.repeat)
            pressed[event.key.keysym.scancode] = true;
    }
    const pred_vec2 move = {(float)(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]),
                            (float)(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP])};
    if (move.x != 0 || move.y != 0)
        screen->aim.direction = move;

    const pred_entity me = pred_client_player(client);
    pred_client_set_input(client, &(Input){.move = move, .scoop = pressed[SDL_SCANCODE_S]});
    if (pressed[SDL_SCANCODE_T])
        pred_client_command(client, COMMAND_THROW, me, &screen->aim, NULL);
    if (pressed[SDL_SCANCODE_SPACE])
        pred_client_command(client, COMMAND_SQUIRT, me, &screen->aim, NULL);
    return true;
}

static void hear(pred_client *client, Screen *screen, double now_s)
{
    pred_event event = {.size = sizeof event};
    while (pred_client_next_event(client, &event)) {
        if (event.kind == PRED_EVENT_JOINED)
            printf("Joined as player %u\n", pred_client_player(client));
        if (event.kind == PRED_EVENT_LEFT)
            printf("Not in the room: %s\n", event.text);
        if (event.kind == PRED_EVENT_VERDICT && event.verdict.outcome == PRED_REFUSED)
            puts(event.verdict.reason == REASON_NO_SNOW ? "No snow: scoop some"
                                                        : pred_reason_text(event.verdict.reason));
        if (event.kind == PRED_EVENT_CORRECTION)
            printf("Corrected: %s\n", pred_cause_text(event.correction.cause));
        if (event.kind == PRED_EVENT_EFFECT_STARTED) {
            screen->flash = event.effect;
            screen->flash_until_s = now_s + 0.2 - event.age_s;
        }
    }
}

static void fill(const Screen *screen, float x, float y, float half_m, SDL_Color colour)
{
    const float scale = SIDE / (2 * (FIELD_HALF_M + PLAYER_RADIUS_M));
    const SDL_FRect square = {SIDE / 2.0F + (x - half_m) * scale,
                              SIDE / 2.0F + (y - half_m) * scale, 2 * half_m * scale,
                              2 * half_m * scale};
    SDL_SetRenderDrawColor(screen->renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(screen->renderer, &square);
}

static void draw(pred_client *client, const Screen *screen, double now_s)
{
    const SDL_Color night = {30, 40, 60, 255}, snow = {255, 255, 255, 255};
    const SDL_Color blue = {80, 190, 250, 255}, orange = {255, 180, 80, 255};
    fill(screen, 0, 0, 2 * FIELD_HALF_M, night);
    if (now_s < screen->flash_until_s)
        fill(screen, screen->flash.position.x, screen->flash.position.y,
             screen->flash.type == EFFECT_HIT ? 1 : 0.6F, snow);

    const pred_entity me = pred_client_player(client);
    pred_entity entities[MOST_DRAWN];
    Body bodies[MOST_DRAWN];
    const uint32_t count = pred_client_drawn_rows(client, TRAIT_BODY, entities, bodies, MOST_DRAWN);
    for (uint32_t i = 0; i < count; i++) {
        const pred_vec2 at = bodies[i].position;
        Player player;
        if (pred_client_drawn(client, entities[i], TRAIT_PLAYER, &player) != PRED_OK) {
            fill(screen, at.x, at.y, 0.15F, snow);
            continue;
        }
        fill(screen, at.x, at.y, PLAYER_RADIUS_M, entities[i] == me ? blue : orange);
        for (int ball = 0; ball < player.snowballs; ball++)
            fill(screen, at.x + 0.3F * (float)(ball - 1), at.y, 0.1F, snow);
    }
    Score score;
    if (pred_client_drawn(client, me, TRAIT_SCORE, &score) == PRED_OK)
        for (uint32_t i = 0; i < score.hits && i < 40; i++)
            fill(screen, 0.5F * (float)i - FIELD_HALF_M, -FIELD_HALF_M, 0.15F, blue);
    SDL_RenderPresent(screen->renderer);
}

static pred_result play(pred_transport transport, Screen *screen, pred_error *error)
{
    pred_game game;
    game_describe(&game);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, transport);
    pred_client *client = NULL;
    const pred_result result = pred_client_connect(&config, &connect, &client, error);
    if (result != PRED_OK)
        return result;

    while (control(client, screen)) {
        const double now_s =
            (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
        pred_client_update(client, (int64_t)(now_s * 1e9));
        hear(client, screen, now_s);
        draw(client, screen, now_s);
        SDL_Delay(1);
    }

    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    printf("%" PRIu64 " states as predicted, %" PRIu64 " corrections\n", stats.suppressed,
           stats.corrections);
    pred_client_destroy(client);
    return PRED_OK;
}

static bool connect_and_play(const char *url, Screen *screen)
{
    pred_sim_config delay;
    pred_sim_config_init(&delay, sizeof delay);
    delay.conditions.round_trip_ms = 150;

    pred_ws *ws = NULL;
    pred_sim *sim = NULL;
    pred_error error;
    const bool played = pred_ws_connect(NULL, url, &ws, &error) == PRED_OK &&
                        pred_sim_wrap(&delay, pred_ws_client(ws, 0), &sim, &error) == PRED_OK &&
                        play(pred_sim_client(sim, 0), screen, &error) == PRED_OK;
    if (!played)
        fprintf(stderr, "%s\n", error.message);
    pred_sim_destroy(sim);
    pred_ws_destroy(ws);
    return played;
}

int main(int argc, char **argv)
{
    Screen screen = {.aim.direction.x = 1};
    SDL_Window *window = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_CreateWindowAndRenderer(SIDE, SIDE, 0, &window, &screen.renderer) != 0) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    const bool played = connect_and_play(argc > 1 ? argv[1] : "ws://127.0.0.1:7777", &screen);
    SDL_DestroyRenderer(screen.renderer);
    SDL_Quit();
    return !played;
}
