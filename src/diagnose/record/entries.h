/* The frame of a recording: a signature, a version, and a chain of checksummed entries. */
#ifndef PD_DIAGNOSE_ENTRIES_H
#define PD_DIAGNOSE_ENTRIES_H

#include "base/bits.h"

#include <pred/record.h>

enum {
    PD_PREAMBLE_SIZE = 12,
    PD_ENTRY_HEAD = 7, /* Bytes before the payload, */
    PD_ENTRY_TAIL = 4, /* and after it. */
    /* What a buffer needs besides its payload. */
    PD_ENTRY_MARGIN = PD_ENTRY_HEAD + PD_ENTRY_TAIL + PD_BITS_SLACK
};

typedef enum pd_record_entry_kind {
    PD_ENTRY_HEADER = 1,
    PD_ENTRY_CALLS,
    PD_ENTRY_OBSERVATION,
    PD_ENTRY_END,
    /* Calls, coded afresh, that put a new client where the recorded one is. Only one that comes
     * straight after the header is played. */
    PD_ENTRY_RETELLING
} pd_record_entry_kind;

void pd_preamble_write(uint8_t preamble[PD_PREAMBLE_SIZE]);

/* Writes the head and tail around a payload that is in place, and returns the entry's size. `chain`
 * is the last entry's checksum, or 0, and becomes this one's. */
size_t pd_entry_seal(uint8_t *entry, uint32_t kind, uint32_t payload_size, uint32_t *chain);

/* A place in a recording. */
typedef struct pd_entries {
    const uint8_t *bytes;
    size_t size, at;
    uint64_t count; /* Read so far. */
    uint32_t chain;
    uint32_t version;
    bool damaged;
} pd_entries;

pred_result pd_entries_open(pd_entries *entries, const void *bytes, size_t size, pred_error *error);

/* The next entry's kind and payload. 0 if there is no whole entry left, or if it is `damaged`. */
uint32_t pd_entries_next(pd_entries *entries, pd_bits *payload);

#endif
