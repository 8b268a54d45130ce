#include "floor.h"

#include "../bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An entry of the script is a slot with these flags; then an id if it is renamed, and differences
 * if it changed. An entry of 0 ends a trait. */
enum { RENAMED = 1, CHANGED = 2, MOVING = 4, FLAG_BITS = 3 };

typedef struct track {
    uint32_t reals; /* The leading words of a row that are floats. */
    float steps[MOST_TRAIT_WORDS];
    uint32_t *slots, *earlier_slots; /* Of the noted rows. */
    uint32_t *holes, hole_count;
    uint32_t *moving;
} track;

struct frame_floor {
    track tracks[TRAIT_COUNT];
    picture noted;         /* As the client drew it last. */
    picture written, read; /* By slot, in steps: where the script's writer and its reader are. */
    picture older, newer;  /* By slot. */
    uint8_t *script;
    size_t size, capacity;
    const uint8_t *next;
};

static track track_make(const pred_trait *trait)
{
    track it = {.slots = bench_alloc(trait->capacity, sizeof(uint32_t)),
                .earlier_slots = bench_alloc(trait->capacity, sizeof(uint32_t)),
                .holes = bench_alloc(trait->capacity, sizeof(uint32_t)),
                .moving = bench_alloc(trait->capacity, sizeof(uint32_t))};
    bench_check(trait->layout.size <= sizeof it.steps, "the floor has room for a row");
    for (uint32_t i = 0; i < trait->layout.field_count; i++) {
        const pred_field *field = &trait->layout.fields[i];
        for (size_t n = 0; field->precision > 0 && n < field->size / sizeof(word); n++)
            it.steps[it.reals++] = field->precision;
    }
    return it;
}

frame_floor *floor_make(const pred_game *game)
{
    frame_floor *it = bench_alloc(1, sizeof *it);
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++)
        it->tracks[trait] = track_make(&game->traits[trait]);
    it->noted = picture_make(game);
    it->written = picture_make(game);
    it->read = picture_make(game);
    it->older = picture_make(game);
    it->newer = picture_make(game);
    return it;
}

void floor_free(frame_floor *it)
{
    for (track *each = it->tracks; each < it->tracks + TRAIT_COUNT; each++) {
        free(each->slots);
        free(each->earlier_slots);
        free(each->holes);
        free(each->moving);
    }
    picture_free(&it->noted);
    picture_free(&it->written);
    picture_free(&it->read);
    picture_free(&it->older);
    picture_free(&it->newer);
    free(it->script);
    free(it);
}

/* --- Writing the script --- */

static void put(frame_floor *it, uint64_t number)
{
    enum { LONGEST = 10 };
    if (it->size + LONGEST > it->capacity) {
        it->capacity = it->capacity * 2 + LONGEST;
        uint8_t *larger = bench_alloc(it->capacity, 1);
        if (it->script)
            memcpy(larger, it->script, it->size);
        free(it->script);
        it->script = larger;
    }
    for (; number >= 128; number >>= 7)
        it->script[it->size++] = (uint8_t)(number | 128);
    it->script[it->size++] = (uint8_t)number;
}

static void note_departures(frame_floor *it, uint32_t trait, const sheet *drawn)
{
    track *own = &it->tracks[trait];
    const sheet *before = &it->noted.sheets[trait];
    for (uint32_t old = 0, row = 0; old < before->count; old++) {
        while (row < drawn->count && drawn->ids[row] < before->ids[old])
            row++;
        if (row < drawn->count && drawn->ids[row] == before->ids[old])
            continue;
        uint32_t slot = own->holes[own->hole_count++] = own->slots[old];
        put(it, slot << FLAG_BITS | RENAMED);
        put(it, it->written.sheets[trait].ids[slot] = 0);
    }
}

static void note_row(frame_floor *it, uint32_t trait, uint32_t slot, uint32_t flags,
                     const word *value)
{
    const track *own = &it->tracks[trait];
    const sheet *written = &it->written.sheets[trait];
    word *known = sheet_row(written, slot);
    int32_t differences[MOST_TRAIT_WORDS];
    for (uint32_t i = 0; i < written->width; i++) {
        int32_t steps =
            i < own->reals ? (int32_t)lrintf(value[i].real / own->steps[i]) : value[i].whole;
        differences[i] = steps - known[i].whole;
        known[i].whole = steps;
        flags |= differences[i] ? CHANGED : 0;
    }
    if (flags)
        put(it, slot << FLAG_BITS | flags);
    if (flags & RENAMED)
        put(it, written->ids[slot]);
    for (uint32_t i = 0; flags & CHANGED && i < written->width; i++)
        put(it, (uint32_t)abs(differences[i]) * 2 - (differences[i] < 0));
}

static void note_trait(frame_floor *it, uint32_t trait, pred_client *client, const sheet *drawn)
{
    track *own = &it->tracks[trait];
    sheet *before = &it->noted.sheets[trait];
    sheet *written = &it->written.sheets[trait];
    note_departures(it, trait, drawn);
    memcpy(own->earlier_slots, own->slots, before->count * sizeof *own->slots);
    for (uint32_t row = 0, old = 0; row < drawn->count; row++) {
        pred_entity entity = drawn->ids[row];
        const word *shown = sheet_row(drawn, row);
        uint32_t flags = 0;
        while (old < before->count && before->ids[old] < entity)
            old++;
        if (old < before->count && before->ids[old] == entity) {
            own->slots[row] = own->earlier_slots[old];
            if (memcmp(shown, sheet_row(before, old), own->reals * sizeof(word)) != 0)
                flags = MOVING;
        } else {
            own->slots[row] = own->hole_count ? own->holes[--own->hole_count] : written->count++;
            written->ids[own->slots[row]] = entity;
            flags = RENAMED;
        }
        /* An entity is drawn for a while after the newest state has lost it. */
        const word *newest = pred_client_simulated(client, entity, trait);
        note_row(it, trait, own->slots[row], flags, newest ? newest : shown);
    }
    put(it, 0);
    sheet_copy(before, drawn);
}

void floor_note(frame_floor *it, pred_client *client, const picture *drawn)
{
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++)
        note_trait(it, trait, client, &drawn->sheets[trait]);
}

/* --- Playing it --- */

void floor_rewind(frame_floor *it)
{
    it->next = it->script;
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        sheet *read = &it->read.sheets[trait];
        sheet *newer = &it->newer.sheets[trait];
        memset(read->values, 0, sizeof(word) * read->width * read->capacity);
        memset(newer->values, 0, sizeof(word) * newer->width * newer->capacity);
        newer->count = 0;
    }
}

static inline uint64_t take(const uint8_t **next)
{
    uint64_t number = 0;
    for (uint32_t shift = 0;; shift += 7) {
        uint64_t byte = *(*next)++;
        number |= (byte & 127) << shift;
        if (byte < 128)
            return number;
    }
}

static inline int32_t take_difference(const uint8_t **next)
{
    uint32_t folded = (uint32_t)take(next);
    return (int32_t)(folded >> 1) ^ -(int32_t)(folded & 1);
}

/* Gives the number of rows that move. */
static uint32_t decode(frame_floor *it, uint32_t trait)
{
    const track own = it->tracks[trait];
    const sheet read = it->read.sheets[trait];
    const sheet older = it->older.sheets[trait];
    sheet newer = it->newer.sheets[trait];
    const uint8_t *next = it->next;
    uint32_t moving = 0;
    for (uint64_t entry = take(&next); entry; entry = take(&next)) {
        uint32_t slot = (uint32_t)(entry >> FLAG_BITS);
        if (entry & RENAMED) {
            newer.ids[slot] = take(&next);
            newer.count += slot == newer.count;
        }
        if (entry & MOVING)
            own.moving[moving++] = slot;
        if (!(entry & CHANGED))
            continue;
        word *steps = sheet_row(&read, slot);
        word *from = sheet_row(&older, slot);
        word *to = sheet_row(&newer, slot);
        for (uint32_t i = 0; i < own.reals; i++) {
            steps[i].whole += take_difference(&next);
            from[i] = to[i];
            to[i].real = (float)steps[i].whole * own.steps[i];
        }
        for (uint32_t i = own.reals; i < newer.width; i++)
            to[i].whole += take_difference(&next);
    }
    it->newer.sheets[trait].count = newer.count;
    it->next = next;
    return moving;
}

void floor_frame(frame_floor *it, picture *out)
{
    const float share = 0.4F;
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        const track *own = &it->tracks[trait];
        uint32_t moving = decode(it, trait);
        uint32_t reals = own->reals;
        sheet_copy(&out->sheets[trait], &it->newer.sheets[trait]);
        const sheet older = it->older.sheets[trait];
        const sheet drawn = out->sheets[trait];
        for (uint32_t n = 0; n < moving; n++) {
            const word *from = sheet_row(&older, own->moving[n]);
            word *to = sheet_row(&drawn, own->moving[n]);
            for (uint32_t i = 0; i < reals; i++)
                to[i].real = from[i].real + (to[i].real - from[i].real) * share;
        }
    }
}

bool floor_arrived(const frame_floor *it, const picture *out)
{
    bool same = it->next == it->script + it->size;
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        const track *own = &it->tracks[trait];
        const sheet *noted = &it->noted.sheets[trait];
        const sheet *drawn = &out->sheets[trait];
        same &= drawn->count == noted->count + own->hole_count;
        for (uint32_t row = 0; row < noted->count; row++) {
            const word *steps = sheet_row(&it->written.sheets[trait], own->slots[row]);
            const word *value = sheet_row(&it->newer.sheets[trait], own->slots[row]);
            same &= drawn->ids[own->slots[row]] == noted->ids[row];
            for (uint32_t i = 0; i < noted->width; i++)
                same &= i < own->reals ? value[i].real == (float)steps[i].whole * own->steps[i]
                                       : value[i].whole == steps[i].whole;
        }
    }
    return same;
}
