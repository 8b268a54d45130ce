#include "wire/report.h"

#include "base/maths.h"

#include <stdlib.h>

enum {
    EARLY_STEPS = 32,     /* To a tick: about half a millisecond at 60 Hz. */
    MOST_EARLY = 1 << 24, /* Steps that a float holds exactly. */
    EARLY_ORDER = 7       /* Input mostly arrives within 2 ticks of when it is due. */
};

/* In the order in which they travel. */
typedef enum notice_list {
    LIST_VERDICTS,
    LIST_LATE_PRESSES,
    LIST_MARKS,
    LIST_EFFECTS,
    LIST_RELAYS,
    LIST_COUNT
} notice_list;

typedef union any_notice {
    pred_verdict verdict;
    pred_late_press press;
    pred_mark mark;
    pred_effect effect;
    pred_input relay;
} any_notice;

static const struct {
    uint32_t size, most;
} notice_lists[LIST_COUNT] = {{sizeof(pred_verdict), PD_MOST_NOTICES},
                              {sizeof(pred_late_press), PD_MOST_NOTICES},
                              {sizeof(pred_mark), PD_MOST_NOTICES},
                              {sizeof(pred_effect), PD_MOST_NOTICES},
                              {sizeof(pred_input), PD_MOST_RELAYS}};

/* A report being written or read. */
typedef struct report_coder {
    pd_bits *bits;
    const pd_format *format;
    pd_report_store *store; /* Null when writing. */
    pred_tick tick;
    const pd_audience *audience; /* Null when reading. */
    size_t limit;                /* The bit that the report must end by. */
    size_t spare;                /* Bits left for notices that are not vital. */
    uint32_t relay_lanes[2][PD_SMALL_LANES];
} report_coder;

static float pass_float(pd_bits *bits, float value)
{
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    word = pd_pass_flag(bits, word != 0) ? (uint32_t)pd_pass_bits(bits, word, 32) : 0;
    memcpy(&value, &word, sizeof word);
    return value;
}

static void pass_effect(pd_bits *bits, pred_effect *effect, pred_tick tick)
{
    effect->tick = pd_pass_near(bits, effect->tick, tick, PD_NEAR_TICK_ORDER);
    effect->entity = pd_pass_number(bits, effect->entity, PD_ENTITY_ORDER);
    effect->type = pd_pass_count(bits, effect->type, UINT32_MAX);
    effect->key = pd_pass_count(bits, effect->key, UINT32_MAX);
    effect->command = pd_pass_count(bits, effect->command, UINT32_MAX);
    effect->value = pass_float(bits, effect->value);
    effect->position.x = pass_float(bits, effect->position.x);
    effect->position.y = pass_float(bits, effect->position.y);
    effect->position.z = pass_float(bits, effect->position.z);
}

/* Each relay is coded against the one before it. */
static void pass_relay(report_coder *coder, pred_input *relay, uint32_t index)
{
    const uint32_t *previous = index ? coder->relay_lanes[(index - 1) % 2] : NULL;
    pd_forecast forecast = {.newer = previous, .older = previous};
    relay->tick = pd_pass_near(coder->bits, relay->tick, coder->tick, PD_NEAR_TICK_ORDER);
    relay->player = pd_pass_count(coder->bits, relay->player, UINT32_MAX);
    relay->delta_s = coder->format->schema.tick_s;
    relay->data = pd_struct_pass(coder->bits, &coder->format->input, relay->data,
                                 coder->store ? coder->store->relay_data[index] : NULL,
                                 coder->relay_lanes[index % 2], forecast);
}

static void pass_notice(report_coder *coder, uint32_t list, any_notice *it, uint32_t index)
{
    pd_bits *bits = coder->bits;
    if (list == LIST_VERDICTS) {
        it->verdict.tick = pd_pass_near(bits, it->verdict.tick, coder->tick, PD_NEAR_TICK_ORDER);
        it->verdict.command = pd_pass_count(bits, it->verdict.command, UINT32_MAX);
        it->verdict.outcome = pd_pass_count(bits, it->verdict.outcome, PRED_ABORTED);
        it->verdict.reason = pd_pass_count(bits, it->verdict.reason, UINT16_MAX);
    } else if (list == LIST_LATE_PRESSES) {
        it->press.tick = pd_pass_near(bits, it->press.tick, coder->tick, PD_NEAR_TICK_ORDER);
        it->press.ran_tick =
            pd_pass_near(bits, it->press.ran_tick, coder->tick, PD_NEAR_TICK_ORDER);
        it->press.press = pd_pass_count(bits, it->press.press, PRED_MAX_PRESSES - 1);
    } else if (list == LIST_MARKS) {
        it->mark.tick = pd_pass_near(bits, it->mark.tick, coder->tick, PD_NEAR_TICK_ORDER);
        it->mark.entity = pd_pass_number(bits, it->mark.entity, PD_ENTITY_ORDER);
        it->mark.trait = pd_pass_count(bits, it->mark.trait, PRED_WHOLE_ENTITY);
        it->mark.kind = pd_pass_count(bits, it->mark.kind, PRED_MARK_REPLACED);
    } else if (list == LIST_EFFECTS) {
        pass_effect(bits, &it->effect, coder->tick);
    } else {
        pass_relay(coder, &it->relay, index);
    }
}

static void pass_timing(pd_bits *bits, pred_report *report)
{
    if (pd_pass_flag(bits, report->missed_tick != 0))
        report->missed_tick =
            pd_pass_near(bits, report->missed_tick, report->tick, PD_NEAR_TICK_ORDER);
    if (!pd_pass_flag(bits, report->arrival_tick != 0))
        return;
    double steps = pd_clamp((double)report->early_ticks * EARLY_STEPS, -MOST_EARLY, MOST_EARLY);
    report->arrival_tick =
        pd_pass_near(bits, report->arrival_tick, report->tick, PD_NEAR_TICK_ORDER);
    int64_t early = (int64_t)pd_pass_near(bits, (uint64_t)llround(steps), 0, EARLY_ORDER);
    report->early_ticks = (float)early / EARLY_STEPS;
}

static int compare_role(const void *entity, const void *role)
{
    pred_entity wanted = *(const pred_entity *)entity;
    pred_entity found = ((const pred_role *)role)->entity;
    if (wanted == found)
        return 0;
    return wanted < found ? -1 : 1;
}

/* Whether the player's own prediction, or who is who, hangs on a notice. An entity that is gone may
 * have been the player's. */
static bool is_vital(const pd_audience *audience, uint32_t list, const any_notice *it)
{
    if (list == LIST_VERDICTS || list == LIST_LATE_PRESSES)
        return true;
    if (list == LIST_RELAYS)
        return false;
    if (list == LIST_MARKS && it->mark.kind == PRED_MARK_REPLACED)
        return true;
    pred_entity entity = list == LIST_MARKS ? it->mark.entity : it->effect.entity;
    const pred_role *role =
        bsearch(&entity, audience->roles, audience->role_count, sizeof *role, compare_role);
    return role ? role->owner == audience->player || role->flags & PRED_ROLE_PREDICTED
                : entity != 0;
}

/* Writes a list but for its first `skip` notices that are not vital, and any that do not fit.
 * Returns how many of those that were not skipped had to be left out. */
static uint32_t write_list(report_coder *coder, uint32_t list, const void *items, uint32_t count,
                           uint32_t skip)
{
    pd_bits *bits = coder->bits;
    uint32_t size = notice_lists[list].size;
    uint32_t written = 0;
    uint32_t skipped = 0;
    uint32_t left_out = 0;
    for (uint32_t i = 0; i < count; i++) {
        any_notice notice;
        memcpy(&notice, (const uint8_t *)items + (size_t)i * size, size);
        bool vital = is_vital(coder->audience, list, &notice);
        if (!vital && skipped < skip) {
            skipped++;
            continue;
        }
        if (!vital && left_out) {
            left_out++;
            continue;
        }
        const pd_bits before = *bits;
        pd_pass_flag(bits, true);
        pass_notice(coder, list, &notice, written);
        size_t cost = vital ? 0 : bits->at - before.at;
        if (written < (vital ? PD_MOST_NOTICES : PD_MOST_RELAYS) && cost <= coder->spare &&
            bits->at <= coder->limit && !bits->failed) {
            written++;
            coder->spare -= cost;
        } else {
            *bits = before;
            left_out++;
        }
    }
    pd_pass_flag(bits, false);
    return left_out;
}

void pd_report_write(pd_bits *bits, const pd_format *format, const pred_report *report,
                     const pd_audience *audience)
{
    const void *items[] = {report->verdicts, report->late_presses, report->marks, report->effects,
                           report->relays};
    const uint32_t counts[] = {report->verdict_count, report->late_press_count, report->mark_count,
                               report->effect_count, report->relay_count};
    /* The limit leaves a byte for the flags that end the lists. */
    report_coder coder = {.bits = bits,
                          .format = format,
                          .audience = audience,
                          .tick = report->tick,
                          .limit = bits->at + (size_t)(PD_REPORT_BYTES - 1) * 8,
                          .spare = (size_t)PD_MIN(audience->spare_bytes, PD_REPORT_BYTES / 2) * 8};
    pred_report timing = *report;
    pass_timing(bits, &timing);
    for (uint32_t list = 0; list < LIST_COUNT; list++) {
        const pd_bits start = *bits;
        size_t spare = coder.spare;
        uint32_t left_out = write_list(&coder, list, items[list], counts[list], 0);
        if (!left_out || list == LIST_RELAYS)
            continue;
        /* On datagrams the oldest are repeats, so they are the ones to go. */
        *bits = start;
        coder.spare = spare;
        write_list(&coder, list, items[list], counts[list], left_out);
    }
}

void pd_report_read(pd_bits *bits, const pd_format *format, pred_tick tick, pd_report_store *store,
                    pred_report *report)
{
    *report = (pred_report){.tick = tick,
                            .verdicts = store->verdicts,
                            .late_presses = store->late_presses,
                            .marks = store->marks,
                            .effects = store->effects,
                            .relays = store->relays};
    void *items[] = {store->verdicts, store->late_presses, store->marks, store->effects,
                     store->relays};
    uint32_t *counts[] = {&report->verdict_count, &report->late_press_count, &report->mark_count,
                          &report->effect_count, &report->relay_count};
    report_coder coder = {.bits = bits, .format = format, .store = store, .tick = tick};
    pass_timing(bits, report);
    for (uint32_t list = 0; list < LIST_COUNT; list++) {
        uint32_t *count = counts[list];
        uint32_t size = notice_lists[list].size;
        while (pd_pass_flag(bits, false) &&
               pd_bits_require(bits, *count < notice_lists[list].most)) {
            any_notice notice;
            memset(&notice, 0, sizeof notice);
            pass_notice(&coder, list, &notice, *count);
            memcpy((uint8_t *)items[list] + (size_t)(*count)++ * size, &notice, size);
        }
    }
}
