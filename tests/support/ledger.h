/* An allocator that counts, and refuses its `refuses`th request. */
#ifndef TESTS_SUPPORT_LEDGER_H
#define TESTS_SUPPORT_LEDGER_H

#include <pred/base.h>

typedef struct ledger {
    size_t bytes;
    uint32_t requests, refuses;
} ledger;

pred_allocator ledger_allocator(ledger *books);

#endif
