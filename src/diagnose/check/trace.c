#include "diagnose/check/trace.h"

#include "base/hash.h"

#include <limits.h>

/* `described` is null if all of a row is restored. */
static pd_table_digest make_table_digest(pd_arena *arena, uint32_t trait, uint32_t size,
                                         const pred_layout *described)
{
    uint8_t *restored = PD_TAKE(arena, size, uint8_t);
    if (restored && !described)
        memset(restored, UINT8_MAX, size);
    for (uint32_t i = 0; restored && described && i < described->field_count; i++)
        memset(restored + described->fields[i].offset, UINT8_MAX, described->fields[i].size);
    return (pd_table_digest){restored, .seed = pd_hash(0, trait)};
}

pd_digester pd_digester_make(pd_arena *arena, const pd_schema *schema)
{
    pd_digester digester = {.traits = PD_TAKE(arena, schema->game.trait_count, pd_table_digest)};
    digester.roster = make_table_digest(arena, PRED_WHOLE_ENTITY, sizeof(pd_role), NULL);
    PD_EACH_BIT (trait, schema->all) {
        const pd_shape *shape = &schema->traits[trait];
        const pd_table_digest made = make_table_digest(
            arena, trait, shape->size, schema->local & pd_bit(trait) ? NULL : shape->layout);
        if (digester.traits)
            digester.traits[trait] = made;
    }
    return digester;
}

pd_trace pd_trace_make(pd_arena *arena, const pred_game *game)
{
    uint32_t capacity = game->system_count + (game->move != NULL);
    return (pd_trace){PD_TAKE(arena, capacity, pd_stage), .capacity = capacity};
}

void pd_trace_clear(pd_trace *trace)
{
    memset(trace->stages, 0, trace->capacity * sizeof *trace->stages);
}

static void add_digest(pd_digest *sum, pd_digest part)
{
    sum->restored += part.restored;
    sum->whole += part.whole;
}

/* Far cheaper than pd_hash, which would take longer than most systems do. */
static uint64_t fold_word(uint64_t hash, uint64_t word)
{
    uint64_t product = (hash ^ word) * PD_GOLDEN_RATIO;
    return product ^ product >> 32;
}

static pd_digest fold_masked(pd_digest digest, uint64_t word, uint64_t mask)
{
    return (pd_digest){fold_word(digest.restored, word & mask), fold_word(digest.whole, word)};
}

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint64_t short_word(const uint8_t *bytes, uint32_t size)
{
    uint64_t word = 0;
    for (uint32_t i = 0; i < size; i++)
        word = word << CHAR_BIT | bytes[i];
    return word;
}

static pd_digest digest_row(uint64_t seed, const uint8_t *row, const uint8_t *mask, uint32_t size)
{
    enum { WORD = sizeof(uint64_t) };
    pd_digest digest = {seed, seed};
    if (size < WORD)
        return fold_masked(digest, short_word(row, size), short_word(mask, size));
    for (uint32_t at = 0; at + WORD < size; at += WORD)
        digest = fold_masked(digest, word_at(row + at), word_at(mask + at));
    return fold_masked(digest, word_at(row + size - WORD), word_at(mask + size - WORD));
}

static pd_digest digest_table(pd_digester *digester, pd_world *world, pd_world *start,
                              uint32_t trait)
{
    pd_table *table = pd_world_table(world, trait);
    pd_table *at_start = pd_world_table(start, trait);
    pd_table_digest *known =
        trait == PRED_WHOLE_ENTITY ? &digester->roster : &digester->traits[trait];
    if (pd_table_unchanged(table, known->stamps))
        return known->digest;
    bool same_ids = pd_table_descends(table, at_start);
    pd_digest sum = {0};
    for (uint32_t row = 0; row < table->count; row++) {
        pred_entity entity = table->ids[row];
        pd_digest part =
            digest_row(known->seed, pd_table_row(table, row), known->restored, table->size);
        /* Coming last, the id also stirs the row's end, so that changes to two rows do not cancel.
         */
        part = fold_masked(part, entity, UINT64_MAX);
        /* The padding of a new row is whatever lay on its system's stack. */
        if (!same_ids && !pd_table_has(at_start, entity))
            part.whole = part.restored;
        add_digest(&sum, part);
    }
    known->stamps = pd_table_stamp(table, &world->store->stamper);
    return known->digest = sum;
}

/* A refusal hides a command from later systems. The step's own depend on the island. */
static pd_digest digest_refusals(const pred_step *step)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < step->order_count; i++)
        if (step->orders[i].refusal >= PRED_REASON_GAME)
            sum += pd_hash(0, i);
    return (pd_digest){sum, sum};
}

void pd_trace_add(pd_trace *trace, pd_digester *digester, pred_step *step, pd_world *start,
                  uint32_t system)
{
    pd_world *world = step->world;
    pd_stage *stage = &trace->stages[trace->count++];
    stage->system = system;
    add_digest(&stage->digest, digest_refusals(step));
    add_digest(&stage->digest, digest_table(digester, world, start, PRED_WHOLE_ENTITY));
    PD_EACH_BIT (trait, world->traits)
        add_digest(&stage->digest, digest_table(digester, world, start, trait));
}

uint32_t pd_trace_blame(const pd_trace *first, const pd_trace *second, uint32_t stage,
                        bool poisoned)
{
    for (; stage > 0; stage--) {
        pd_digest a = first->stages[stage - 1].digest;
        pd_digest b = second->stages[stage - 1].digest;
        if (poisoned ? a.restored == b.restored : a.whole == b.whole)
            break;
    }
    return first->stages[stage].system;
}
