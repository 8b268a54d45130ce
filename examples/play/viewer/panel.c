/* The panel: the link, the client's figures, a graph of recent corrections, and the keys. */
#include "viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LEFT (CANVAS_HEIGHT + 24.0F)
#define RIGHT (CANVAS_WIDTH - 24.0F)
#define MIDWAY ((LEFT + RIGHT) / 2)
#define ROW 22.0F
#define GRAPH_HEIGHT 104.0F
#define GRAPH_LABELS 42.0F
#define GRAPH_S 10.0

#define BACKGROUND 0x1A2029FFU
#define WELL 0x12161CFFU
#define KEYCAP 0x333D4BFFU
#define DIM 0x8B96A5FFU
#define BRIGHT 0xF2F5F8FFU
#define GOOD 0x69F0AEFFU
#define BAD 0xFF6E6EFFU

/* Paints downwards. */
typedef struct pen {
    const canvas *on;
    float y;
} pen;

static const struct {
    const char *name;
    uint32_t causes; /* A bit for each pred_cause. */
    uint32_t colour;
    float indent;
} families[] = {
    {"late", 1U << PRED_CAUSE_LATE_INPUT | 1U << PRED_CAUSE_COMMAND_MOVED, 0xFFB74DFF, 0},
    {"contact", 1U << PRED_CAUSE_CONTACT | 1U << PRED_CAUSE_PEER_INPUT, 0x4FC3F7FF, 52},
    {"room's rule",
     1U << PRED_CAUSE_COMMAND_REFUSED | 1U << PRED_CAUSE_GRANT | 1U << PRED_CAUSE_SHOVE |
         1U << PRED_CAUSE_TELEPORT,
     0xBA9BF5FF, 126},
    {"unexplained", 1U << PRED_CAUSE_UNEXPLAINED, BAD, 222},
};

static void put(const pen *at, const char *text, float x, float size, float align, uint32_t colour)
{
    at->on->text(text, x, at->y, size, align, colour, at->on->user);
}

static void heading(pen *at, const char *text)
{
    at->y += ROW + 12;
    put(at, text, LEFT, 11, 0, DIM);
    canvas_fill(at->on, LEFT, at->y + 5, RIGHT - LEFT, 1, KEYCAP);
    at->y += 3;
}

static void keycap(const pen *at, const char *keys, float x)
{
    canvas_fill(at->on, x, at->y - 14, 52, 19, KEYCAP);
    put(at, keys, x + 26, 12, 0.5F, BRIGHT);
}

__attribute__((format(printf, 4, 5))) static void row(pen *at, const char *label, uint32_t colour,
                                                      const char *format, ...)
{
    char value[96];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    at->y += ROW;
    put(at, label, LEFT, 14, 0, DIM);
    put(at, value, RIGHT, 14, 1, colour);
}

static void paint_settings(pen *at, const viewer *self)
{
    const pred_sim_conditions *link = &self->setup.link;
    heading(at, "TRY CHANGING");
    row(at, "Prediction", self->predicting ? GOOD : BAD, "%s", self->predicting ? "on" : "off");
    keycap(at, "P", MIDWAY - 26);
    if (link->trace)
        row(at, "Added delay", BRIGHT, "from a trace");
    else
        row(at, "Added delay", BRIGHT, "%.0f ms", link->round_trip_ms);
    keycap(at, "1   2", MIDWAY - 26);
    row(at, "Jitter", BRIGHT, "%.0f ms", link->jitter_ms);
    keycap(at, "3   4", MIDWAY - 26);
    row(at, "Loss", BRIGHT, "%.0f%%", link->loss_pct);
    keycap(at, "5   6", MIDWAY - 26);
}

static void paint_figures(pen *at, const viewer *self)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(self->setup.client, &stats);
    heading(at, "THIS CLIENT");
    row(at, "Round trip", BRIGHT, "%.0f ms", stats.round_trip_s * 1e3);
    row(at, "Lead over the room", BRIGHT, "%.1f ticks", stats.lead_ticks);
    row(at, "Others buffered for", BRIGHT, "%.0f ms", stats.interpolation_delay_s * 1e3);
    row(at, "Late inputs", BRIGHT, "%" PRIu64, stats.late_inputs);
    row(at, "States as predicted", BRIGHT, "%" PRIu64, stats.suppressed);
    row(at, "Corrections", BRIGHT, "%" PRIu64, stats.corrections);
    row(at, "Ticks re-run", BRIGHT, "%" PRIu64, stats.rerun_ticks);
}

/* From a millimetre at the foot to ten metres at the top. A correction of anything but a position
 * still gets a stub. */
static float bar_height(float error_m)
{
    return fminf(fmaxf(log10f(error_m * 1e3F) / 4, 0.06F), 1) * GRAPH_HEIGHT;
}

static uint32_t colour_of(uint32_t cause)
{
    uint32_t i = 0;
    while (i + 1 < PRED_COUNT(families) && !(families[i].causes >> cause & 1))
        i++;
    return families[i].colour;
}

static void paint_graph(pen *at, const viewer *self)
{
    static const char *const marks[] = {"1 cm", "10 cm", "1 m"};
    heading(at, "ERROR OF EACH CORRECTION, LAST 10 S");
    const float foot = at->y + 10 + GRAPH_HEIGHT;
    canvas_fill(at->on, LEFT, foot - GRAPH_HEIGHT, RIGHT - LEFT, GRAPH_HEIGHT, WELL);
    for (uint32_t i = 0; i < PRED_COUNT(marks); i++) {
        const pen mark = {at->on, foot - GRAPH_HEIGHT * (float)(i + 1) / 4 - 3};
        canvas_fill(at->on, LEFT, mark.y + 3, RIGHT - LEFT, 1, 0xFFFFFF14);
        put(&mark, marks[i], LEFT + 4, 10, 0, DIM);
    }
    for (uint32_t i = 0; i < VIEWER_CORRECTIONS && i < self->correction_count; i++) {
        const past_correction *one = &self->corrections[i];
        const float age = (float)((self->now_s - one->time_s) / GRAPH_S);
        const float height = bar_height(one->error_m);
        if (age < 1)
            canvas_fill(at->on, RIGHT - 2 - age * (RIGHT - LEFT - GRAPH_LABELS), foot - height, 2,
                        height, colour_of(one->cause));
    }
    at->y = foot + 18;
    for (uint32_t i = 0; i < PRED_COUNT(families); i++) {
        canvas_fill(at->on, LEFT + families[i].indent, at->y - 8, 8, 8, families[i].colour);
        put(at, families[i].name, LEFT + families[i].indent + 13, 12, 0, DIM);
    }
}

static void paint_last_correction(pen *at, const viewer *self)
{
    const pred_correction *last = &self->last_correction;
    const uint32_t colour = colour_of(last->cause);
    const char *cause = pred_cause_text(last->cause);
    if (self->correction_count == 0) {
        row(at, "Last", DIM, "none yet");
    } else if (!last->entity || last->trait == PRED_WHOLE_ENTITY || last->field == PRED_NO_FIELD) {
        row(at, "Last", colour, "%s", cause);
    } else {
        const pred_layout *layout = &self->setup.game->traits[last->trait].layout;
        row(at, "Last", colour, "%s.%s, %s", layout->name, layout->fields[last->field].name, cause);
    }
}

/* Whether the game's input has a field of that name, or it has such a command. */
static bool takes(const pred_game *game, const char *name)
{
    for (uint32_t i = 0; i < game->input.field_count; i++)
        if (strcmp(game->input.fields[i].name, name) == 0)
            return true;
    for (uint32_t i = 0; i < game->command_type_count; i++)
        if (strcmp(game->command_types[i].layout.name, name) == 0)
            return true;
    return false;
}

static void paint_keys(pen *at, const pred_game *game)
{
    static const struct {
        const char *cap, *does, *needs;
    } keys[] = {
        {"WASD", "move", NULL},
        {"Shift", "sprint", "sprint"},
        {"Shift", "boost", "boost"},
        {"Space", "jump", NULL},
        {"Q", "dash", "dash"},
        {"Q", "dash", "Dash"},
        {"F", "shoot", "Shoot"},
        {"G", "throw", "Lob"},
        {"E", "use a door or kart", "Use"},
        {"E  F", "chat", "boost"},
    };
    heading(at, "PLAY");
    bool left = true;
    for (uint32_t i = 0; i < PRED_COUNT(keys); i++) {
        if (keys[i].needs && !takes(game, keys[i].needs))
            continue;
        const float x = left ? LEFT : MIDWAY;
        at->y += left ? ROW + 1 : 0;
        keycap(at, keys[i].cap, x);
        put(at, keys[i].does, x + 62, 14, 0, DIM);
        left = !left;
    }
}

void viewer_paint_panel(const viewer *self, const canvas *on)
{
    canvas_fill(on, CANVAS_HEIGHT, 0, CANVAS_WIDTH - CANVAS_HEIGHT, CANVAS_HEIGHT, BACKGROUND);
    pen at = {on, 40};
    put(&at, "libpredict", LEFT, 22, 0, BRIGHT);
    put(&at, self->setup.scene->name, RIGHT, 14, 1, DIM);
    paint_settings(&at, self);
    paint_figures(&at, self);
    paint_graph(&at, self);
    paint_last_correction(&at, self);
    paint_keys(&at, self->setup.game);
}
