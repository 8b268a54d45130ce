/* Sets of slots, a bit each. Whole words are combined at once, so a slot that is in no set of
 * interest costs a 64th of an operation. */
#ifndef PD_WIRE_ROOM_SLOT_SET_H
#define PD_WIRE_ROOM_SLOT_SET_H

#include "base/maths.h"
#include "base/memory.h"

enum { PD_WORD_SLOTS = 64 };

static inline uint32_t pd_slot_words(uint32_t slots)
{
    return (slots + PD_WORD_SLOTS - 1) / PD_WORD_SLOTS;
}

static inline uint64_t *pd_slots_make(pd_arena *arena, uint32_t slots)
{
    return PD_TAKE(arena, pd_slot_words(slots), uint64_t);
}

static inline bool pd_slots_have(const uint64_t *set, uint32_t slot)
{
    return set[slot / PD_WORD_SLOTS] >> slot % PD_WORD_SLOTS & 1;
}

static inline void pd_slots_put(uint64_t *set, uint32_t slot, bool present)
{
    uint64_t *word = &set[slot / PD_WORD_SLOTS];
    uint64_t bit = pd_bit(slot % PD_WORD_SLOTS);
    *word = present ? *word | bit : *word & ~bit;
}

/* A list has room for one more than it holds. */
static inline uint16_t *pd_slot_list_make(pd_arena *arena, uint32_t slots)
{
    return PD_TAKE(arena, slots + 1, uint16_t);
}

/* Lists a set's slots, and returns their number. A walk over a sparse set mispredicts the end of
 * each word. This takes a few slots at a time, and so mostly does not. */
static inline size_t pd_slots_list(uint16_t *list, const uint64_t *set, uint32_t words)
{
    enum { AT_A_TIME = 4 };
    const uint64_t last = pd_bit(PD_WORD_SLOTS - 1);
    size_t count = 0;
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t bits = set[word]; bits;) {
            for (uint32_t i = 0; i < AT_A_TIME; i++, bits &= bits - 1) {
                list[count] = (uint16_t)(word * PD_WORD_SLOTS + pd_lowest_bit(bits | last));
                count += bits != 0;
            }
        }
    }
    return count;
}

/* Runs the next statement with `slot` at each slot that `bits`, a set's word number `word`, has. */
#define PD_EACH_SLOT(slot, word, bits)                                                             \
    for (uint64_t slot##_left = (bits); slot##_left; slot##_left &= slot##_left - 1)               \
        for (uint32_t(slot) = (word)*PD_WORD_SLOTS + pd_lowest_bit(slot##_left), slot##_once = 1;  \
             slot##_once; slot##_once = 0)

#endif
