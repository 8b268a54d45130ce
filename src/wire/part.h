/* The room's play message, one part of a tick's state: its header and the heads of its entries. */
#ifndef PD_WIRE_PART_H
#define PD_WIRE_PART_H

#include "wire/channel.h"
#include "wire/run.h"

enum {
    /* The most bytes that each of these takes, with every number in its longest code. */
    PD_PART_HEADER_BYTES = 20 + PD_MODEL_BYTES,
    PD_RUN_HEAD_BYTES = 18,
    PD_IDENTITY_BYTES = 26,
    /* Bytes that reading a bad head or identity may touch: five 77-bit numbers, and a word. */
    PD_HEAD_READ_LIMIT = 64,
    PD_REPORT_BYTES = 8192 /* Twice what all of a player's verdicts and late presses can take. */
};

/* Entries travel in this order, and within a rank by rising slot. */
typedef enum pd_rank {
    PD_RANK_OWNED,
    PD_RANK_PREDICTABLE, /* What the player may predict. Also removals, which may be of that. */
    PD_RANK_DRAWN,
    PD_RANKS
} pd_rank;

typedef struct pd_part_header {
    pred_tick tick;
    pred_tick input_tick;
    uint32_t index, last; /* Of this part, and of the last of its state. */
    /* How many ranks this part and those before it complete: what they do not name is unchanged. */
    uint32_t settled;
    bool whole;    /* All parts together complete every rank. */
    bool restated; /* Nothing from here on rests on what was sent before. */
} pd_part_header;

/* All about an entity that stays the same from one fresh entry to the next. */
typedef struct pd_identity {
    pred_entity entity;
    uint64_t traits;
    pred_player owner;
    uint8_t flags; /* Its role's. */
    uint8_t form;  /* A pd_form. */
} pd_identity;

static inline pred_role pd_identity_role(const pd_identity *identity)
{
    return (pred_role){identity->entity, identity->owner, identity->flags};
}

static inline bool pd_identity_equal(const pd_identity *a, const pd_identity *b)
{
    return a->entity == b->entity && a->owner == b->owner && a->flags == b->flags &&
           a->traits == b->traits && a->form == b->form;
}

/* An entry may take no bits, so this is what bounds the memory and the time to read a part. */
static inline uint32_t pd_part_most_entries(uint32_t message_size)
{
    return message_size;
}

/* The bytes that the largest entry can take, and the largest part. */
uint32_t pd_entry_limit(const pd_format *format);
uint32_t pd_part_limit(const pd_format *format);

/* `near` is a tick that the reader knows, from this connection. */
pred_tick pd_pass_state_tick(pd_bits *bits, pred_tick tick, pred_tick near);
void pd_part_header_pass(pd_bits *bits, pd_part_header *header, pred_tick near);

/* Fills in `last`, `whole` and `settled`, which a header that began at bit `at` left as zeros. */
void pd_part_header_patch(uint8_t *data, size_t at, const pd_part_header *header);

void pd_identity_write(pd_bits *bits, const pd_format *format, pd_identity identity);

/* Like pd_lanes_read, these check no bounds: `in` must be readable for PD_HEAD_READ_LIMIT from bit
 * `at`. They return the bit that follows, or SIZE_MAX for a value that the format forbids. */
size_t pd_run_head_read(const uint8_t *in, size_t at, pd_run_head *head);
size_t pd_identity_read(const uint8_t *in, size_t at, const pd_format *format,
                        pd_identity *identity);

#endif
