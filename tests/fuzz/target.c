#include "target.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct kept_block {
    void *bytes;
    size_t size;
    bool taken;
} kept_block;

/* One each for the core, the wire and a room's own gate. */
static kept_block blocks[3];

void require(bool holds, const char *rule)
{
    if (holds)
        return;
    (void)fprintf(stderr, "Broke the rule: %s\n", rule);
    abort();
}

static void *take_block(size_t size, void *user)
{
    (void)user;
    kept_block *block = blocks;
    while (block->taken)
        require(++block < blocks + PRED_COUNT(blocks), "a handle takes at most three blocks");
    if (block->size < size) {
        free(block->bytes);
        *block = (kept_block){.bytes = malloc(size), .size = size};
    }
    block->taken = true;
    ASAN_UNPOISON_MEMORY_REGION(block->bytes, size);
    return block->bytes;
}

static void shelve_block(void *bytes, size_t size, void *user)
{
    (void)user;
    for (size_t i = 0; i < PRED_COUNT(blocks); i++)
        blocks[i].taken &= bytes != blocks[i].bytes;
    ASAN_POISON_MEMORY_REGION(bytes, size);
}

pred_allocator reusing_allocator(void)
{
    return (pred_allocator){.allocate = take_block, .release = shelve_block};
}

/* Tracing this loop would cost more than all that it digests. */
__attribute__((no_sanitize("coverage"))) uint64_t digest_bytes(uint64_t digest, const void *bytes,
                                                               size_t size)
{
    const uint64_t prime = 0x100000001B3U;
    for (size_t i = 0; bytes && i < size; i++)
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * prime;
    return (digest + 1) * prime;
}
