#include "diagnose/record/observations.h"

#include "base/error.h"
#include "diagnose/record/rows.h"

#define OBSERVED(member, type) PRED_FIELD(pred_observation, member, type)

static const pred_field observed_fields[] = {
    OBSERVED(kind, PRED_U32),
    OBSERVED(time_s, PRED_DOUBLE),
    OBSERVED(tick, PRED_U64),
    OBSERVED(state_hash, PRED_U64),
    OBSERVED(name, PRED_TEXT),
    OBSERVED(stats.over_cap, PRED_U32),
    OBSERVED(stats.predicted_entities, PRED_U32),
    OBSERVED(stats.degraded, PRED_U32),
    OBSERVED(stats.round_trip_s, PRED_DOUBLE),
    OBSERVED(stats.lead_ticks, PRED_DOUBLE),
    OBSERVED(stats.early_ticks, PRED_DOUBLE),
    OBSERVED(stats.room_speed, PRED_DOUBLE),
    OBSERVED(stats.input_delay_ticks, PRED_DOUBLE),
    OBSERVED(stats.interpolation_delay_s, PRED_DOUBLE),
    OBSERVED(stats.error_last_m, PRED_DOUBLE),
    OBSERVED(stats.error_sum_m, PRED_DOUBLE),
    OBSERVED(stats.error_max_m, PRED_DOUBLE),
    OBSERVED(stats.ticks, PRED_U64),
    OBSERVED(stats.filled_ticks, PRED_U64),
    OBSERVED(stats.jumps, PRED_U64),
    OBSERVED(stats.late_inputs, PRED_U64),
    OBSERVED(stats.corrections, PRED_U64),
    OBSERVED(stats.mispredictions, PRED_U64),
    OBSERVED(stats.suppressed, PRED_U64),
    OBSERVED(stats.rebases, PRED_U64),
    OBSERVED(stats.snaps, PRED_U64),
    OBSERVED(stats.causes, PRED_U64),
    OBSERVED(stats.rerun_ticks, PRED_U64),
    OBSERVED(stats.rerun_entity_ticks, PRED_U64),
    OBSERVED(stats.memo_hits, PRED_U64),
    OBSERVED(stats.frames, PRED_U64),
    OBSERVED(stats.starved_frames, PRED_U64),
    OBSERVED(stats.events_dropped, PRED_U64),
    OBSERVED(stats.effects_dropped, PRED_U64),
    OBSERVED(stats.rerun_last_ns, PRED_I64),
    OBSERVED(stats.rerun_slowest_ns, PRED_I64),
    OBSERVED(stats.traffic.bytes_sent, PRED_U64),
    OBSERVED(stats.traffic.bytes_received, PRED_U64),
    OBSERVED(stats.traffic.drops, PRED_U64),
    OBSERVED(event.kind, PRED_U32),
    OBSERVED(event.tick, PRED_U64),
    OBSERVED(event.entity, PRED_U64),
    OBSERVED(event.detail, PRED_U32),
    OBSERVED(event.text, PRED_TEXT),
    OBSERVED(event.verdict.tick, PRED_U64),
    OBSERVED(event.verdict.command, PRED_U32),
    OBSERVED(event.verdict.type, PRED_U32),
    OBSERVED(event.verdict.outcome, PRED_U32),
    OBSERVED(event.verdict.reason, PRED_U32),
    OBSERVED(event.correction.tick, PRED_U64),
    OBSERVED(event.correction.entity, PRED_U64),
    OBSERVED(event.correction.predicted.numbers, PRED_DOUBLE),
    OBSERVED(event.correction.predicted.exact, PRED_U64),
    OBSERVED(event.correction.predicted.type, PRED_U32),
    OBSERVED(event.correction.predicted.words, PRED_TEXT),
    OBSERVED(event.correction.actual.numbers, PRED_DOUBLE),
    OBSERVED(event.correction.actual.exact, PRED_U64),
    OBSERVED(event.correction.actual.type, PRED_U32),
    OBSERVED(event.correction.actual.words, PRED_TEXT),
    OBSERVED(event.correction.trait, PRED_U32),
    OBSERVED(event.correction.field, PRED_U32),
    OBSERVED(event.correction.element, PRED_U32),
    OBSERVED(event.correction.cause, PRED_U32),
    OBSERVED(event.correction.rerun_ticks, PRED_U32),
    OBSERVED(event.correction.rerun_entities, PRED_U32),
    OBSERVED(event.correction.tolerance, PRED_FLOAT),
    OBSERVED(event.correction.error_m, PRED_FLOAT),
    /* Version 1 ends here. */
    OBSERVED(event.correction.other, PRED_U64),
    OBSERVED(event.flags, PRED_U32),
    OBSERVED(event.code, PRED_U32),
    OBSERVED(event.misdraw.distance_m, PRED_FLOAT),
    OBSERVED(event.misdraw.seconds, PRED_FLOAT),
    OBSERVED(event.misdraw.cause, PRED_U32),
    OBSERVED(stats.marks_dropped, PRED_U64),
    OBSERVED(stats.link_limit_kbps, PRED_DOUBLE),
    OBSERVED(stats.states_lost, PRED_U64),
    OBSERVED(stats.room_stalled_s, PRED_DOUBLE),
    OBSERVED(stats.sightings, PRED_U64),
    OBSERVED(stats.sightings_far_off, PRED_U64),
    OBSERVED(stats.drawn_error_max_m, PRED_DOUBLE),
    OBSERVED(stats.slid_max_m, PRED_DOUBLE),
    OBSERVED(stats.jumped_max_m, PRED_DOUBLE),
    OBSERVED(state_tick, PRED_U64),
    OBSERVED(states, PRED_U64),
    OBSERVED(longest_frame_s, PRED_DOUBLE),
    OBSERVED(longest_silence_s, PRED_DOUBLE),
};

enum { FIELDS_OF_VERSION_1 = 67 };

static void make_printable(char *text, size_t size)
{
    pd_text_copy(text, size, text, size);
}

void pd_pass_observation(pd_bits *bits, uint32_t version, pred_observation *observation)
{
    pred_event *event = &observation->event;
    pred_correction *correction = &event->correction;
    pred_layout layout = PRED_LAYOUT(pred_observation, observed_fields);
    if (version == 1)
        layout.field_count = FIELDS_OF_VERSION_1;
    pd_pass_fresh_row(bits, &layout, observation);
    observation->size = sizeof *observation;
    observation->stats.size = sizeof observation->stats;
    event->size = sizeof *event;
    observation->name[sizeof observation->name - 1] = 0;
    make_printable(event->text, sizeof event->text);
    make_printable(correction->predicted.words, sizeof correction->predicted.words);
    make_printable(correction->actual.words, sizeof correction->actual.words);
    pd_bits_require(bits, observation->kind == PRED_OBSERVED_SAMPLE ||
                              observation->kind == PRED_OBSERVED_EVENT);
    pd_bits_require(
        bits, event->kind <= PRED_EVENT_MISDRAWN && event->misdraw.cause < PRED_CAUSE_COUNT &&
                  correction->cause < PRED_CAUSE_COUNT && event->verdict.outcome <= PRED_ABORTED);
}
