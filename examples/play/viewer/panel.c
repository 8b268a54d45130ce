/* The panel: the link, the client's figures, a graph of recent corrections, and the keys. */
#include "layout.h"
#include "viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define PADDING 16.0F
#define TITLE_BASELINE 34.0F
#define ROW 21.0F
#define KEYCAP_WIDTH 52.0F
#define KEYCAP_GAP 4.0F
#define SMALL_SIZE 11.0F /* The least that is legible. */
#define GRAPH_HEIGHT 96.0F
#define GRAPH_LABELS 42.0F
#define GRAPH_S 10.0

#define BACKGROUND 0x1A2029FFU
#define WELL 0x12161CFFU
#define KEYCAP 0x333D4BFFU
#define DIM 0x8B96A5FFU
#define BRIGHT 0xF2F5F8FFU
#define GOOD 0x69F0AEFFU
#define BAD 0xFF6E6EFFU

/* Paints down a column. */
typedef struct pen {
    const canvas *on;
    float left, right, y;
} pen;

static const struct {
    const char *name;
    uint32_t causes; /* A bit for each pred_cause. */
    uint32_t colour;
    float indent;
} families[] = {
    {"late", 1U << PRED_CAUSE_LATE_INPUT | 1U << PRED_CAUSE_COMMAND_MOVED, 0xFFB74DFF, 0},
    {"contact", 1U << PRED_CAUSE_CONTACT | 1U << PRED_CAUSE_PEER_INPUT, 0x4FC3F7FF, 46},
    {"room's rule",
     1U << PRED_CAUSE_COMMAND_REFUSED | 1U << PRED_CAUSE_GRANT | 1U << PRED_CAUSE_SHOVE |
         1U << PRED_CAUSE_TELEPORT,
     0xBA9BF5FF, 112},
    {"unexplained", 1U << PRED_CAUSE_UNEXPLAINED, BAD, 198},
};

static void put(const pen *at, const char *text, float x, float size, float align, uint32_t colour)
{
    at->on->text(text, x, at->y, size, align, colour, at->on->user);
}

static float midway(const pen *at)
{
    return (at->left + at->right) / 2;
}

static void heading(pen *at, const char *text)
{
    at->y += ROW + 11;
    put(at, text, at->left, SMALL_SIZE, 0, DIM);
    canvas_fill(at->on, at->left, at->y + 5, at->right - at->left, 1, KEYCAP);
    at->y += 3;
}

static void keycap(const pen *at, const char *keys, float x, float width)
{
    canvas_fill(at->on, x, at->y - 14, width, 19, KEYCAP);
    put(at, keys, x + width / 2, 12, 0.5F, BRIGHT);
}

/* Two keys in the middle of a row, between a minus and a plus. */
static void keys_to_adjust(const pen *at, const char *lower, const char *raise)
{
    const float half = KEYCAP_WIDTH / 2, left = midway(at) - half, right = midway(at) + half;
    put(at, "\u2212", left - KEYCAP_GAP, 14, 1, BRIGHT);
    keycap(at, lower, left, half - KEYCAP_GAP / 2);
    keycap(at, raise, midway(at) + KEYCAP_GAP / 2, half - KEYCAP_GAP / 2);
    put(at, "+", right + KEYCAP_GAP, 14, 0, BRIGHT);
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
    put(at, label, at->left, 14, 0, DIM);
    put(at, value, at->right, 14, 1, colour);
}

static void paint_settings(pen *at, const viewer *self)
{
    const pred_sim_conditions *link = &self->setup.link;
    heading(at, "TRY CHANGING");
    row(at, "Prediction", self->predicting ? GOOD : BAD, "%s", self->predicting ? "on" : "off");
    keycap(at, "P", midway(at) - KEYCAP_WIDTH / 2, KEYCAP_WIDTH);
    if (link->trace)
        row(at, "Added delay", BRIGHT, "from a trace");
    else
        row(at, "Added delay", BRIGHT, "%.0f ms", link->round_trip_ms);
    keys_to_adjust(at, "1", "2");
    row(at, "Jitter", BRIGHT, "%.0f ms", link->jitter_ms);
    keys_to_adjust(at, "3", "4");
    row(at, "Loss", BRIGHT, "%.0f%%", link->loss_pct);
    keys_to_adjust(at, "5", "6");
    if (link->down_kbps > 0)
        row(at, "Bandwidth", BRIGHT, "%.0f kbit/s", link->down_kbps);
    else
        row(at, "Bandwidth", BRIGHT, "no limit");
    keys_to_adjust(at, "7", "8");
}

static void paint_figures(pen *at, const viewer *self)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(self->setup.client, &stats);
    heading(at, "THIS CLIENT");
    row(at, "Round trip", BRIGHT, "%.0f ms", stats.round_trip_s * 1e3);
    /* In a silence the client's clock stops while its guess at the room's runs on. */
    if (stats.lead_ticks > 0 && viewer_silence_s(self) == 0)
        row(at, "Lead over the room", BRIGHT, "%.1f ticks", stats.lead_ticks);
    else
        row(at, "Lead over the room", DIM, "unknown");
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
    canvas_fill(at->on, at->left, foot - GRAPH_HEIGHT, at->right - at->left, GRAPH_HEIGHT, WELL);
    for (uint32_t i = 0; i < PRED_COUNT(marks); i++) {
        at->y = foot - GRAPH_HEIGHT * (float)(i + 1) / 4 - 3;
        canvas_fill(at->on, at->left, at->y + 3, at->right - at->left, 1, 0xFFFFFF14);
        put(at, marks[i], at->left + 4, SMALL_SIZE, 0, DIM);
    }
    for (uint32_t i = 0; i < VIEWER_CORRECTIONS && i < self->correction_count; i++) {
        const past_correction *one = &self->corrections[i];
        const float age = (float)((self->now_s - one->time_s) / GRAPH_S);
        const float height = bar_height(one->error_m);
        if (age < 1)
            canvas_fill(at->on, at->right - 2 - age * (at->right - at->left - GRAPH_LABELS),
                        foot - height, 2, height, colour_of(one->cause));
    }
    at->y = foot + 18;
    for (uint32_t i = 0; i < PRED_COUNT(families); i++) {
        canvas_fill(at->on, at->left + families[i].indent, at->y - 8, 8, 8, families[i].colour);
        put(at, families[i].name, at->left + families[i].indent + 12, SMALL_SIZE, 0, DIM);
    }
}

static void paint_last_correction(pen *at, const viewer *self)
{
    const pred_correction *last = &self->last_correction;
    const uint32_t colour = colour_of(last->cause);
    if (self->correction_count == 0) {
        row(at, "Last cause", DIM, "none yet");
        return;
    }
    row(at, "Last cause", colour, "%s", pred_cause_text(last->cause));
    if (last->entity && last->trait != PRED_WHOLE_ENTITY && last->field != PRED_NO_FIELD) {
        const pred_layout *trait = &self->setup.game->traits[last->trait].layout;
        row(at, "Seen in", colour, "%s.%s", trait->name, trait->fields[last->field].name);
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
        const float x = left ? at->left : midway(at);
        at->y += left ? ROW : 0;
        keycap(at, keys[i].cap, x, KEYCAP_WIDTH);
        put(at, keys[i].does, x + KEYCAP_WIDTH + 10, 14, 0, DIM);
        left = !left;
    }
}

void viewer_paint_panel(const viewer *self, const canvas *on)
{
    const bool two_columns = layout_has_two_columns(on->width);
    const float column = two_columns ? on->width / 2 : on->width;
    canvas_fill(on, 0, 0, on->width, on->height, BACKGROUND);
    pen at = {on, PADDING, column - PADDING, TITLE_BASELINE};
    put(&at, "libpredict", at.left, 22, 0, BRIGHT);
    put(&at, self->setup.scene->name, at.right, 14, 1, DIM);
    paint_keys(&at, self->setup.game);
    paint_settings(&at, self);
    if (two_columns)
        at = (pen){on, at.left + column, at.right + column, 0};
    paint_figures(&at, self);
    paint_graph(&at, self);
    paint_last_correction(&at, self);
}
