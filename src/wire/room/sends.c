#include "wire/room/sends.h"

#include "world/turn.h"

enum {
    KEPT_S = 4,        /* Twice the longest round trip that anyone plays on. */
    KEPT_PARTS = 4096, /* A power of two. In datagrams it is 5 MB in flight. */
    /* A rewind looks at a few turns of an entity, however slowly states are sent. */
    KEPT_TURNS = 4
};

void pd_sends_lay_out(pd_sends *sends, const pd_schema *schema, const pred_room_config *config,
                      pd_arena *arena)
{
    uint32_t rate = PD_MIN(config->send_rate_hz, schema->game.tick_rate_hz);
    uint32_t fewest = schema->rewinds ? KEPT_TURNS * PD_LONGEST_TURN : PD_LONGEST_TURN;
    *sends = (pd_sends){.capacity = pd_power_of_two(PD_MAX(KEPT_S * rate, fewest)),
                        .set_words = pd_slot_words(schema->game.max_entities)};
    sends->ring = PD_TAKE(arena, sends->capacity, pd_send);
    sends->named = PD_TAKE(arena, (size_t)sends->capacity * sends->set_words, uint64_t);
    sends->parts = PD_TAKE(arena, KEPT_PARTS, pd_sent_part);
}

void pd_sends_start(pd_sends *sends, pred_tick tick, double now_s)
{
    sends->oldest = sends->newest = sends->answered = sends->logged = 0;
    sends->ring[0] = (pd_send){tick, .at_s = now_s};
}

pd_sent_part *pd_sends_part(const pd_sends *sends, const pd_send *send, uint32_t part)
{
    return &sends->parts[(send->first_part + part) % KEPT_PARTS];
}

pd_send *pd_sends_add(pd_sends *sends, pred_tick tick, double now_s, uint32_t part_count)
{
    const pd_send *last = pd_sends_at(sends, sends->newest);
    const pd_send send = {tick,
                          now_s,
                          .bytes = last->bytes,
                          .words = last->words,
                          .first_part = last->first_part + last->part_count,
                          .part_count = part_count};
    while (sends->newest + 1 - sends->oldest >= sends->capacity ||
           send.first_part + part_count - pd_sends_at(sends, sends->oldest)->first_part >
               KEPT_PARTS)
        sends->oldest++;
    sends->answered = PD_MAX(sends->answered, sends->oldest);
    sends->logged = PD_MAX(sends->logged, sends->oldest);
    memset(pd_sends_named(sends, ++sends->newest), 0, sends->set_words * sizeof *sends->named);
    *pd_sends_at(sends, sends->newest) = send;
    return pd_sends_at(sends, sends->newest);
}

void pd_sends_prefetch(const pd_sends *sends, uint64_t number, size_t set_bytes)
{
    pd_prefetch_bytes(&sends->ring[number & (sends->capacity - 1)], sizeof(pd_send));
    pd_prefetch_bytes(pd_sends_named(sends, number), set_bytes);
}

uint64_t pd_sends_find(const pd_sends *sends, uint64_t from, pred_tick tick)
{
    while (from > sends->oldest && pd_sends_at(sends, from)->tick > tick)
        from--;
    return from;
}

uint64_t pd_sends_part_of(const pd_sends *sends, const pd_send *send, uint32_t key)
{
    uint32_t part = 0;
    while (part + 1 < send->part_count && pd_sends_part(sends, send, part)->end <= key)
        part++;
    return pd_bit(part);
}

pred_tick pd_sends_logged_tick(pd_sends *sends, uint32_t words)
{
    uint64_t total = pd_sends_at(sends, sends->newest)->words;
    while (total - pd_sends_at(sends, sends->logged)->words > words)
        sends->logged++;
    return pd_sends_at(sends, sends->logged)->tick;
}

bool pd_sends_are_crowded(const pd_sends *sends)
{
    uint64_t parts = pd_sends_at(sends, sends->newest)->first_part -
                     pd_sends_at(sends, sends->answered)->first_part;
    return sends->newest - sends->answered > sends->capacity / 4 * 3 || parts > KEPT_PARTS / 4 * 3;
}
