/* A recording's observations, gathered for judging and showing. */
#ifndef REPORT_STORY_H
#define REPORT_STORY_H

#include <math.h>
#include <pred/record.h>

#define STORY_LIST(Type)                                                                           \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define STORY_EACH(Type, it, list)                                                                 \
    for (const Type *(it) = (list).items; (it) && (it) < (list).items + (list).count; (it)++)

/* What happened from one sample to the next, and how things then stood. */
typedef struct span {
    double time_s, length_s; /* It ends at the time. */
    pred_tick tick;
    uint64_t state_hash;
    bool playing;
    double trip_s, lead_ticks, early_ticks, room_speed, limit_kbps, slowest_rerun_s;
    double longest_frame_s, silence_s;
    double frames, ticks, late_inputs, suppressed, rerun_work, over_cap;
    double room_stalled_s, states, states_lost, sightings, far_sightings;
} span;

/* How one entity was misdrawn for one cause, within a short time. */
typedef struct blemish {
    double time_s; /* Of the largest error. */
    pred_entity entity;
    pred_cause cause;
    double off_m, slid_m, jumped_m; /* The largest. */
    double far_s;                   /* For how long it was far off. */
} blemish;

typedef struct story {
    pred_recording recording;
    double from_s, to_s;
    double played_s;        /* In a room. */
    double far_m;           /* What counts as far off, at the game's scale. */
    double sampled_error_m; /* The largest drawn error by the stats, which have small ones too. */
    STORY_LIST(span) spans;
    STORY_LIST(blemish) blemishes;
    STORY_LIST(pred_observation) settings, corrections, events;

    /* While it is read. */
    pred_stats last;
    size_t open_blemishes; /* The first that may still be added to, */
    double opened_s;       /* since then. */
    bool sampled, out_of_memory;
} story;

/* Call story_free afterwards, also if this fails. */
pred_result story_read(story *self, const void *bytes, size_t size, pred_error *error);
void story_free(story *self);

/* Whether the client measured what it drew, and the recorder its frames and silences. */
static inline bool story_has_sightings(const story *self)
{
    return self->recording.version > 1;
}

/* Seconds, as a share of the time in a room. */
static inline double story_share(const story *self, double seconds)
{
    return fmin(seconds / fmax(self->played_s, 1), 1);
}

/* Of a member of the spans in which the client was playing, or 0 if there are none. */
#define STORY_MEDIAN(self, member) story_median(self, offsetof(span, member))
double story_median(const story *self, size_t offset);

/* Of a member of all spans. */
#define STORY_SUM(self, member) story_sum(self, offsetof(span, member))
double story_sum(const story *self, size_t offset);

/* When a member was largest. */
#define STORY_PEAK_S(self, member) story_peak_s(self, offsetof(span, member))
double story_peak_s(const story *self, size_t offset);

/* Each entity's blemishes as one, for the causes with a bit in `causes`, the longest far off first
 * and then the furthest. Fills at most `capacity`, and gives how many. */
size_t story_worst_entities(const story *self, uint32_t causes, blemish *worst, size_t capacity);

#endif
