#include "story.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLEMISH_S 0.25 /* How long misdrawings are gathered into one. */
#define LONG_FRAME_S 0.25
/* Far off is less in a small world: this share of its contact distance, but no less than so much.
 */
#define FAR_SHARE_OF_CONTACT (1.0 / 6)
#define LEAST_FAR_M 0.05

enum { FIRST_CAPACITY = 64 };

static bool make_room(story *self, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return true;
    void *old;
    memcpy(&old, items, sizeof old);
    const size_t more = count ? 2 * count : FIRST_CAPACITY;
    void *grown = realloc(old, more * size);
    self->out_of_memory |= !grown;
    if (grown) {
        memcpy(items, &grown, sizeof grown);
        *capacity = more;
    }
    return grown != NULL;
}

#define APPEND(self, list, item)                                                                   \
    do {                                                                                           \
        if (make_room(self, &(list).items, (list).count, &(list).capacity, sizeof(item)))          \
            (list).items[(list).count++] = (item);                                                 \
    } while (0)

static double grown(uint64_t now, uint64_t before)
{
    return now > before ? (double)(now - before) : 0;
}

/* Version 1 has only the samples' times, and whether bytes came between them. */
static void infer_gaps(const story *self, const pred_stats *now, span *it)
{
    const span *before = self->spans.count ? &self->spans.items[self->spans.count - 1] : NULL;
    const bool silent = it->playing && now->traffic.bytes_received &&
                        now->traffic.bytes_received == self->last.traffic.bytes_received;
    it->longest_frame_s = it->frames > 0 && it->frames <= 2 ? it->length_s / it->frames : 0;
    if (it->length_s > LONG_FRAME_S)
        it->longest_frame_s = it->length_s;
    it->silence_s = silent && before ? before->silence_s + it->length_s : 0;
}

/* The link is heard before a frame's time is taken, so its news bears the time of the frame before.
 * After a long frame that is far too early. */
static void redate_link_news(story *self, const span *it)
{
    const double began_s = it->time_s - it->longest_frame_s - 1e-6;
    for (size_t i = self->events.count; i-- > 0 && self->events.items[i].time_s >= began_s;) {
        pred_observation *seen = &self->events.items[i];
        if (seen->event.kind == PRED_EVENT_LEFT || seen->event.kind == PRED_EVENT_JOINED)
            seen->time_s = it->time_s;
    }
}

static void add_sample(story *self, const pred_observation *seen)
{
    const pred_stats *now = &seen->stats, *then = &self->last;
    if (!self->sampled && self->recording.began_late) {
        self->from_s = self->to_s = seen->time_s;
        self->last = *now;
    }
    self->sampled = true;
    if (now->drawn_error_max_m > then->drawn_error_max_m)
        self->sampled_error_m = now->drawn_error_max_m;
    /* A recorder also samples as it starts afresh or is saved, with no frame in between. */
    if (self->spans.count && now->frames == then->frames)
        return;
    span it = {
        .time_s = seen->time_s,
        .length_s = fmax(seen->time_s - self->to_s, 0),
        .tick = seen->tick,
        .state_hash = seen->state_hash,
        .playing = seen->tick != 0,
        .trip_s = now->round_trip_s,
        .lead_ticks = now->lead_ticks,
        .early_ticks = now->early_ticks,
        .room_speed = now->room_speed,
        .limit_kbps = now->link_limit_kbps,
        .slowest_rerun_s = (double)now->rerun_slowest_ns * 1e-9,
        .longest_frame_s = seen->longest_frame_s,
        .silence_s = seen->longest_silence_s,
        .frames = grown(now->frames, then->frames),
        .ticks = grown(now->ticks, then->ticks),
        .late_inputs = grown(now->late_inputs, then->late_inputs),
        .suppressed = grown(now->suppressed, then->suppressed),
        .rerun_work = grown(now->rerun_entity_ticks, then->rerun_entity_ticks),
        .over_cap = now->over_cap,
        .room_stalled_s = fmax(now->room_stalled_s - then->room_stalled_s, 0),
        .states = (double)seen->states,
        .states_lost = grown(now->states_lost, then->states_lost),
        .sightings = grown(now->sightings, then->sightings),
        .far_sightings = grown(now->sightings_far_off, then->sightings_far_off),
    };
    if (!story_has_sightings(self))
        infer_gaps(self, now, &it);
    if (it.longest_frame_s > LONG_FRAME_S)
        redate_link_news(self, &it);
    self->played_s += it.playing ? it.length_s : 0;
    self->to_s = fmax(self->to_s, seen->time_s);
    self->last = *now;
    APPEND(self, self->spans, it);
}

static void merge_blemish(blemish *into, const blemish *more)
{
    if (more->off_m > into->off_m) {
        into->time_s = more->time_s;
        into->cause = more->cause;
    }
    into->off_m = fmax(into->off_m, more->off_m);
    into->slid_m = fmax(into->slid_m, more->slid_m);
    into->jumped_m = fmax(into->jumped_m, more->jumped_m);
    into->far_s += more->far_s;
}

static void add_misdraw(story *self, const pred_observation *seen)
{
    enum { MOST_OPEN = 256 }; /* Which bounds the search. */
    const pred_misdraw *what = &seen->event.misdraw;
    const uint32_t kind = seen->event.detail;
    const bool far = kind == PRED_MISDRAW_OFF && what->distance_m > self->far_m;
    const blemish one = {seen->time_s,
                         seen->event.entity,
                         (pred_cause)what->cause,
                         kind == PRED_MISDRAW_OFF ? what->distance_m : 0,
                         kind == PRED_MISDRAW_SLID ? what->distance_m : 0,
                         kind == PRED_MISDRAW_JUMPED ? what->distance_m : 0,
                         far ? what->seconds : 0};
    if (seen->time_s - self->opened_s >= BLEMISH_S ||
        self->blemishes.count - self->open_blemishes >= MOST_OPEN) {
        self->opened_s = seen->time_s;
        self->open_blemishes = self->blemishes.count;
    }
    for (size_t i = self->open_blemishes; i < self->blemishes.count; i++) {
        blemish *open = &self->blemishes.items[i];
        if (open->entity == one.entity && open->cause == one.cause) {
            merge_blemish(open, &one);
            return;
        }
    }
    APPEND(self, self->blemishes, one);
}

static void add_setting(story *self, const pred_observation *seen)
{
    if (strcmp(seen->name, "contact_distance_m") == 0 && seen->value > 0)
        self->far_m = fmin(fmax(seen->value * FAR_SHARE_OF_CONTACT, LEAST_FAR_M), PRED_FAR_OFF_M);
    APPEND(self, self->settings, *seen);
}

static void gather(const pred_observation *seen, void *user)
{
    story *self = user;
    if (seen->kind == PRED_OBSERVED_SETTING)
        add_setting(self, seen);
    else if (seen->kind == PRED_OBSERVED_SAMPLE)
        add_sample(self, seen);
    else if (seen->event.kind == PRED_EVENT_MISDRAWN)
        add_misdraw(self, seen);
    else if (seen->event.kind == PRED_EVENT_CORRECTION)
        APPEND(self, self->corrections, *seen);
    else
        APPEND(self, self->events, *seen);
}

pred_result story_read(story *self, const void *bytes, size_t size, pred_error *error)
{
    *self = (story){.recording.size = sizeof self->recording, .far_m = PRED_FAR_OFF_M};
    const pred_result result =
        pred_recording_read(bytes, size, &self->recording, gather, self, error);
    return result == PRED_OK && self->out_of_memory ? PRED_ERROR_MEMORY : result;
}

void story_free(story *self)
{
    free(self->spans.items);
    free(self->blemishes.items);
    free(self->settings.items);
    free(self->corrections.items);
    free(self->events.items);
}

static double member_of(const span *it, size_t offset)
{
    double value;
    memcpy(&value, (const char *)it + offset, sizeof value);
    return isfinite(value) ? value : 0;
}

static int by_value(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double story_median(const story *self, size_t offset)
{
    double *values = malloc((self->spans.count + 1) * sizeof *values);
    size_t count = 0;
    if (!values)
        return 0;
    STORY_EACH (span, it, self->spans)
        if (it->playing)
            values[count++] = member_of(it, offset);
    qsort(values, count, sizeof *values, by_value);
    const double median = count ? values[count / 2] : 0;
    free(values);
    return median;
}

double story_sum(const story *self, size_t offset)
{
    double sum = 0;
    STORY_EACH (span, it, self->spans)
        sum += member_of(it, offset);
    return sum;
}

double story_peak_s(const story *self, size_t offset)
{
    const span *peak = NULL;
    STORY_EACH (span, it, self->spans)
        if (!peak || member_of(it, offset) > member_of(peak, offset))
            peak = it;
    return peak ? peak->time_s : self->from_s;
}

static int by_entity(const void *a, const void *b)
{
    const blemish *first = a, *second = b;
    if (first->entity != second->entity)
        return first->entity > second->entity ? 1 : -1;
    return by_value(&first->time_s, &second->time_s);
}

static int worst_first(const void *a, const void *b)
{
    const blemish *first = a, *second = b;
    const int longer = by_value(&second->far_s, &first->far_s);
    const int further = by_value(&second->off_m, &first->off_m);
    if (longer)
        return longer;
    return further ? further : by_entity(a, b);
}

size_t story_worst_entities(const story *self, uint32_t causes, blemish *worst, size_t capacity)
{
    blemish *all = malloc((self->blemishes.count + 1) * sizeof *all);
    size_t count = 0, entities = 0;
    if (!all)
        return 0;
    STORY_EACH (blemish, it, self->blemishes)
        if (causes >> it->cause & 1)
            all[count++] = *it;
    qsort(all, count, sizeof *all, by_entity);
    for (size_t i = 0; i < count; i++)
        if (entities && all[entities - 1].entity == all[i].entity)
            merge_blemish(&all[entities - 1], &all[i]);
        else
            all[entities++] = all[i];
    qsort(all, entities, sizeof *all, worst_first);
    entities = entities < capacity ? entities : capacity;
    memcpy(worst, all, entities * sizeof *all);
    free(all);
    return entities;
}
