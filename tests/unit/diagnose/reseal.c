#include "reseal.h"

#include "diagnose/record/entries.h"

#include <string.h>

void reseal(uint8_t *bytes, size_t size)
{
    uint32_t chain = 0;
    for (size_t at = PD_PREAMBLE_SIZE; at + PD_ENTRY_HEAD + PD_ENTRY_TAIL <= size;) {
        uint32_t length;
        memcpy(&length, bytes + at + 1, sizeof length);
        size_t most = size - at - PD_ENTRY_HEAD - PD_ENTRY_TAIL;
        at += pd_entry_seal(bytes + at, bytes[at], length < most ? length : (uint32_t)most, &chain);
    }
}
