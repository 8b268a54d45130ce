#include "wire/room/turns.h"

#include "world/input.h"
#include "world/rewind.h"
#include "world/turn.h"

/* Each change's lag rests on that of the one before, but less and less. */
enum { EARLIER_TURNS = 3 };

/* An entity's way through the states that a player got. */
typedef struct turn_search {
    const pd_viewer *viewer;
    const pd_snapshots *snapshots;
    uint32_t slot, key;
    pred_tick since; /* Before this, the slot was something else to the player. */
} turn_search;

void pd_turn_values_lay_out(pd_turn_values values[2], const pd_snapshots *snapshots,
                            pd_arena *arena)
{
    const pd_schema *schema = &snapshots->format->schema;
    size_t size = 0;
    PD_EACH_BIT (trait, schema->rewinds ? snapshots->format->sent : 0)
        size += pd_stride(schema->traits[trait].size);
    for (size_t i = 0; i < 2; i++)
        values[i] = (pd_turn_values){snapshots, .rows = PD_TAKE(arena, size, uint8_t)};
}

static const pd_identity *identity_in(const pd_turn_values *values)
{
    return &pd_snapshots_slot(values->snapshots, values->slot)->identities[values->aspect];
}

/* A trait's lanes at a tick. Null if the history does not reach it. */
static const uint32_t *lanes_at(const pd_turn_values *values, uint32_t trait, pred_tick tick)
{
    const pd_snapshots *snapshots = values->snapshots;
    const uint32_t *lanes = pd_history_back(
        &snapshots->history,
        pd_history_newest(&snapshots->history, pd_item(values->slot, values->aspect)),
        snapshots->tick, (uint32_t)(snapshots->tick - tick));
    uint64_t below = identity_in(values)->traits & (pd_bit(trait) - 1);
    return lanes ? lanes + pd_format_lanes(snapshots->format, below) : NULL;
}

static const void *get_from_history(const pd_source *source, pred_entity entity, uint32_t trait)
{
    const pd_turn_values *values = source->keeper;
    const pd_format *format = values->snapshots->format;
    const pd_identity *identity = identity_in(values);
    if (entity != identity->entity || trait >= PRED_MAX_TRAITS ||
        !(identity->traits & pd_bit(trait)))
        return NULL;
    uint8_t *row = values->rows;
    PD_EACH_BIT (below, identity->traits & (pd_bit(trait) - 1))
        row += pd_stride(format->schema.traits[below].size);
    pd_lanes_unpack(&format->traits[identity->form][trait].lanes,
                    lanes_at(values, trait, source->moment), row);
    return row;
}

static pd_source source_at(pd_turn_values *values, pred_tick tick)
{
    return (pd_source){get_from_history, values, tick, &values->snapshots->format->schema,
                       identity_in(values)->traits};
}

/* Whether a state that the player got gave the entity, by an entry or by its silence. */
static bool gave(const turn_search *search, uint64_t number)
{
    const pd_sends *sends = &search->viewer->sends;
    const pd_send *send = pd_sends_at(sends, number);
    if (pd_slots_have(pd_sends_named(sends, number), search->slot))
        return (send->answered & pd_sends_part_of(sends, send, search->key)) != 0;
    return search->key < pd_entry_key(send->settled, 0) &&
           send->answered == pd_set_through(send->part_count - 1);
}

/* The send to follow the entity from, which gave it. 0 if every state near the moment did, or none.
 */
static uint64_t find_first_send(const turn_search *search, uint64_t newest, pred_tick from)
{
    const pd_sends *sends = &search->viewer->sends;
    pred_tick lag = pd_schema_ticks(&search->snapshots->format->schema, (float)PD_LONGEST_LAG_S);
    pred_tick floor = PD_MAX(search->since, search->snapshots->history.floor);
    uint64_t first = 0;
    bool left_out = false;
    uint32_t earlier = 0;
    for (uint64_t number = newest; number > sends->oldest && earlier < EARLIER_TURNS; number--) {
        const pd_send *send = pd_sends_at(sends, number);
        bool long_before = send->tick + lag < from;
        if (send->tick < floor || (long_before && !left_out))
            break;
        if (!send->answered)
            continue;
        if (gave(search, number)) {
            first = number;
            earlier += long_before ? 1 : 0;
        } else {
            left_out = true;
        }
    }
    return left_out ? first : 0;
}

/* Follows a trait's changes up to the `newest` send, and gives the last that had begun at `at`. */
static pred_moment follow_changes(const turn_search *search, pd_turn_values *values, uint32_t trait,
                                  uint64_t number, uint64_t newest, double at, double longest_wait)
{
    const pd_sends *sends = &search->viewer->sends;
    const pd_format *format = search->snapshots->format;
    size_t size = format->traits[PD_FORM_EXACT][trait].lanes.count * sizeof(uint32_t);
    pred_tick given = pd_sends_at(sends, number)->tick;
    pred_moment drawn = {given, .to = given};
    pd_turn turn = {.time = (double)given, .earlier_end = -INFINITY, .longest_wait = longest_wait};
    uint32_t states = 0;
    uint32_t earlier_states = PD_LONGEST_TURN; /* Unknown, and more likely than not as long. */
    for (uint64_t spanned = number; ++number <= newest;) {
        const pd_send *send = pd_sends_at(sends, number);
        if (!send->answered)
            continue;
        turn.known = turn.time;
        turn.time = (double)send->tick;
        /* A span is at most the longest turn. */
        if (++states > PD_LONGEST_TURN)
            while (!pd_sends_at(sends, ++spanned)->answered) {
            }
        if (!gave(search, number))
            continue;
        bool changed =
            memcmp(lanes_at(values, trait, given), lanes_at(values, trait, send->tick), size) != 0;
        if (changed) {
            const pd_source before = source_at(values, given);
            turn.spans_from = (double)pd_sends_at(sends, spanned)->tick;
            if (!pd_turn_is_spanned(&turn, &format->schema, trait,
                                    PD_MIN(states, (uint32_t)PD_LONGEST_TURN), earlier_states,
                                    before.get(&before, identity_in(values)->entity, trait)))
                turn.spans_from = turn.known;
            double lag = pd_trait_is_pose(&format->schema, trait)
                             ? (double)pd_turn_lag(&turn, &format->schema) / PD_LAG_STEPS
                             : 0;
            double start = lag > 0 ? pd_turn_lagging_start(&turn) : turn.spans_from;
            float share = pd_turn_share(start, turn.time + lag, at, number == newest);
            if (share > 0)
                drawn = (pred_moment){given, send->tick, .fraction = share};
            turn.earlier_end = lag > 0 ? turn.time + lag : -INFINITY;
        }
        earlier_states = changed ? PD_MIN(states, (uint32_t)PD_LONGEST_TURN) : 0;
        states = 0;
        given = send->tick;
        spanned = number;
    }
    return drawn;
}

bool pd_find_turn(const pd_viewer *viewer, double longest_wait, const pred_moment *seen,
                  pred_entity entity, uint32_t trait, pd_turn_values values[2],
                  pd_drawn_between *drawn)
{
    const pd_snapshots *snapshots = values->snapshots;
    uint32_t slot = pd_map_find(&snapshots->slots, entity);
    if (slot == PD_NO_SLOT || !pd_slots_have(viewer->shown, slot))
        return false;
    for (size_t i = 0; i < 2; i++) {
        values[i].slot = slot;
        values[i].aspect = pd_viewer_aspect(viewer, slot);
    }
    const turn_search search = {viewer, snapshots, slot, pd_viewer_key(viewer, snapshots, slot),
                                .since = viewer->origin + viewer->holdings[slot].since};
    uint64_t newest = pd_sends_find(&viewer->sends, viewer->sends.newest, seen->to + seen->ahead);
    uint64_t first = find_first_send(&search, newest, seen->from);
    if (!first || !(identity_in(values)->traits & pd_bit(trait)))
        return false;
    drawn->moment =
        follow_changes(&search, values, trait, first, newest, pd_moment_tick(seen), longest_wait);
    drawn->from = source_at(&values[0], drawn->moment.from);
    drawn->to = source_at(&values[1], drawn->moment.to);
    return true;
}
