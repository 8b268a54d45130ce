/* Laying a send's chosen entries out in parts, each of which fits a message and stands alone. */
#ifndef PD_WIRE_ROOM_PARTS_H
#define PD_WIRE_ROOM_PARTS_H

#include "wire/room/offers.h"

/* The send that is being written for one player. All players use the same, in turn. */
typedef struct pd_parts {
    uint8_t *data;
    uint32_t capacity;
    uint32_t most_bytes; /* Of entries, in one send. */
    uint32_t longest;    /* That a part can be. */

    const pd_channel *channel;
    pd_part_header header;
    const pd_model *model; /* For each part to carry, or null. */
    uint32_t code_count;
    size_t header_at;
    pd_bits first; /* Part 0 up to its entries. The caller adds the report. */

    uint32_t count;
    uint32_t starts[PRED_MAX_PARTS + 1]; /* Of each part in `data`. */
    uint32_t ends[PRED_MAX_PARTS];       /* As in pd_sent_part. */
    uint32_t settled;                    /* Ranks, by the last part. */
    uint32_t entries;
    size_t head_bits; /* All that the entries take beside their bodies. */
} pd_parts;

void pd_parts_lay_out(pd_parts *parts, const pd_format *format, uint32_t message_size,
                      pd_arena *arena);

/* Writes part 0 as far as its report. */
void pd_parts_begin(pd_parts *parts, const pd_channel *channel, pd_part_header header,
                    const pd_model *model);

/* Writes the entries, over those of any earlier call. False if they take too much room. */
bool pd_parts_write(pd_parts *parts, const pd_chooser *chooser);

/* Completes the headers. The parts are then ready to send. */
void pd_parts_finish(pd_parts *parts, const pd_chooser *chooser);

#endif
