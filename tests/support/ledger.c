#include "support/ledger.h"

#include <stdlib.h>

static void *allocate(size_t size, void *user)
{
    ledger *books = user;
    if (++books->requests == books->refuses)
        return NULL;
    books->bytes += size;
    return malloc(size);
}

static void release(void *block, size_t size, void *user)
{
    ((ledger *)user)->bytes -= size;
    free(block);
}

pred_allocator ledger_allocator(ledger *books)
{
    return (pred_allocator){allocate, release, books};
}
