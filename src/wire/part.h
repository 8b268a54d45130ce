/* The room's play message, one part of a tick's state: its header and the heads of its entries. */
#ifndef PD_WIRE_PART_H
#define PD_WIRE_PART_H

#include "wire/channel.h"
#include "wire/lanes.h"

enum {
    /* The most bytes that each of these takes, with every number in its longest code. */
    PD_PART_HEADER_BYTES = 20,
    PD_ENTRY_HEAD_BYTES = 12,
    PD_IDENTITY_BYTES = 26,
    /* Bytes that reading a bad head or identity may touch: three 77-bit numbers, and a word. */
    PD_HEAD_READ_LIMIT = 40,
    PD_REPORT_BYTES = 8192, /* Twice what all of a player's verdicts and late presses can take. */
    /* A baseline is from one of this many sends, counting the present. Each is a power of two. On
     * datagrams that must span a round trip, and a set of sends must fit 32 bits. An ordered stream
     * waits for no receipt, and needs only the last two. */
    PD_DATAGRAM_DEPTH = 32,
    PD_ORDERED_DEPTH = 4
};

typedef struct pd_part_header {
    pred_tick tick;
    pred_tick input_tick;
    uint32_t index, last; /* Of this part, and of the last of its state. */
    bool whole;           /* Entities that no part names are unchanged. */
    bool restated;        /* Nothing from here on rests on what was sent before. */
} pd_part_header;

typedef enum pd_slot_entry_kind {
    PD_ENTRY_NONE,  /* The part ends here. */
    PD_ENTRY_GONE,  /* The slot is empty. */
    PD_ENTRY_FRESH, /* An identity follows, then lanes coded against zeros. */
    PD_ENTRY_DELTA  /* Lanes follow, coded against earlier values. */
} pd_slot_entry_kind;

typedef struct pd_entry_head {
    uint32_t kind; /* A pd_slot_entry_kind. */
    uint32_t slot;
    uint32_t age;   /* Ticks back to the newer baseline, */
    uint32_t gap;   /* and from there to the older. 0 if there is only one. */
    uint32_t reach; /* pd_forecast_reach of those two. */
} pd_entry_head;

/* All about an entity that stays the same from one fresh entry to the next. */
typedef struct pd_identity {
    pred_role role;
    uint64_t traits;
    bool rounded;
} pd_identity;

/* What the first entry of a part is coded against. */
static inline pd_entry_head pd_entry_origin(void)
{
    return (pd_entry_head){
        .kind = PD_ENTRY_DELTA, .slot = UINT32_MAX, .age = 1, .gap = 1, .reach = PD_REACH_ONE};
}

static inline bool pd_identity_equal(const pd_identity *a, const pd_identity *b)
{
    return a->role.entity == b->role.entity && a->role.owner == b->role.owner &&
           a->role.flags == b->role.flags && a->traits == b->traits && a->rounded == b->rounded;
}

/* The bytes that the largest entry can take, and the largest part. */
uint32_t pd_entry_limit(const pd_format *format);
uint32_t pd_part_limit(const pd_format *format);

/* `near` is a tick that the reader knows, from this connection. */
void pd_part_header_pass(pd_bits *bits, pd_part_header *header, pred_tick near);

/* Fills in what a header that began at bit `at` could not know until the last part was written. */
void pd_part_header_patch(uint8_t *data, size_t at, uint32_t last, bool whole);

/* Writes `next` as a change to `head`, the last entry's, which then becomes it. */
void pd_entry_head_write(pd_bits *bits, pd_entry_head *head, const pd_entry_head *next);

void pd_identity_write(pd_bits *bits, const pd_format *format, pd_identity identity);

/* Like pd_lanes_read, these check no bounds: `in` must be readable for PD_HEAD_READ_LIMIT from bit
 * `at`. They return the bit that follows, or SIZE_MAX for a value that the format does not allow.
 */
size_t pd_entry_head_read(const uint8_t *in, size_t at, pd_entry_head *head);
size_t pd_identity_read(const uint8_t *in, size_t at, const pd_format *format,
                        pd_identity *identity);

#endif
