/* The room's play message, one part of a tick's state: its header and the heads of its records. */
#ifndef PD_WIRE_PART_H
#define PD_WIRE_PART_H

#include "wire/channel.h"
#include "wire/lanes.h"

enum {
    PD_PART_HEADER_BYTES = 20, /* The most that each of these takes. */
    PD_RECORD_HEAD_BYTES = 12,
    PD_IDENTITY_BYTES = 26,
    PD_REPORT_BYTES = 8192,
    PD_DATAGRAM_DEPTH = 32, /* A baseline is from one of this many sends, counting the present. */
    PD_ORDERED_DEPTH = 4
};

typedef struct pd_part_header {
    pred_tick tick;
    pred_tick input_tick;
    uint32_t index;
    uint32_t last;
    bool whole;    /* Entities that no part names are unchanged. */
    bool restated; /* Nothing from here on rests on what was sent before. */
} pd_part_header;

typedef enum pd_record_kind {
    PD_RECORD_END,
    PD_RECORD_GONE,  /* The slot is empty. */
    PD_RECORD_FRESH, /* An identity follows, then lanes coded against zeros. */
    PD_RECORD_DELTA  /* Lanes follow, coded against earlier values. */
} pd_record_kind;

typedef struct pd_record_head {
    uint32_t kind; /* A pd_record_kind. */
    uint32_t slot;
    uint32_t age; /* Ticks back to the newer baseline, */
    uint32_t gap; /* and from there to the older. 0 if there is only one. */
} pd_record_head;

/* All about an entity that stays the same from one fresh record to the next. */
typedef struct pd_identity {
    pred_role role;
    uint64_t traits;
    bool rounded;
} pd_identity;

/* What the first record of a part is coded against. */
static inline pd_record_head pd_record_origin(void)
{
    return (pd_record_head){.kind = PD_RECORD_DELTA, .slot = UINT32_MAX, .age = 1, .gap = 1};
}

static inline bool pd_identity_equal(const pd_identity *a, const pd_identity *b)
{
    return a->role.entity == b->role.entity && a->role.owner == b->role.owner &&
           a->role.flags == b->role.flags && a->traits == b->traits && a->rounded == b->rounded;
}

/* The bytes that the largest record can take, and the largest part. */
uint32_t pd_record_limit(const pd_format *format);
uint32_t pd_part_limit(const pd_format *format);

/* `near` is a tick that the reader knows, from this connection. */
void pd_part_header_pass(pd_bits *bits, pd_part_header *header, pred_tick near);

/* Fills in what a header that began at bit `at` could not know until the last part was written. */
void pd_part_header_patch(uint8_t *data, size_t at, uint32_t last, bool whole);

/* Passes `next` as a change to the last record's head, which then becomes it. */
void pd_record_head_pass(pd_bits *bits, pd_record_head *head, pd_record_head next);

void pd_identity_pass(pd_bits *bits, const pd_format *format, pd_identity *identity);

#endif
