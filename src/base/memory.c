#include "base/memory.h"

#include "base/assert.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, ANY_ALIGNMENT = 16, SIZE_MEMBER = sizeof(uint32_t) };

/* One block would hide an overrun from AddressSanitizer, so under it each array has a gap behind.
 */
#if defined(__has_feature)
#define PD_SANITIZED __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define PD_SANITIZED 1
#else
#define PD_SANITIZED 0
#endif
#if PD_SANITIZED
#include <sanitizer/asan_interface.h>
#define ARENA_GAP CACHE_LINE
#else
#define ARENA_GAP 0
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
#endif

/* More than any allocator gives, yet safe to add to. */
#define TOO_LARGE (SIZE_MAX / 2)

void *pd_arena_take(pd_arena *arena, size_t count, size_t item_size)
{
    /* A record of one entity is several tiny arrays, which are better off on one line. */
    bool tiny = !ARENA_GAP && count <= 1;
    size_t alignment = tiny ? ANY_ALIGNMENT : CACHE_LINE;
    size_t start = (arena->used + alignment - 1) / alignment * alignment;
    if (start >= TOO_LARGE || (item_size && count > (TOO_LARGE - start) / item_size)) {
        arena->used = TOO_LARGE;
        return NULL;
    }
    arena->used = start + count * item_size + ARENA_GAP;
    if (!arena->block)
        return NULL;
    PD_ASSERT(pd_arena_size(arena) <= arena->size); /* Both layouts were the same. */
    uint8_t *items = arena->block + (0 - (uintptr_t)arena->block) % CACHE_LINE + start;
    ASAN_POISON_MEMORY_REGION(items + count * item_size, ARENA_GAP);
    return items;
}

size_t pd_arena_size(const pd_arena *arena)
{
    return arena->used + CACHE_LINE;
}

pred_result pd_arena_open(pd_arena *arena, const pred_allocator *allocator, pred_error *error)
{
    if (!allocator->allocate != !allocator->release)
        return pd_fail(error, PRED_ERROR_SETTING, "allocator: give both functions or neither");
    size_t size = pd_arena_size(arena);
    void *block = NULL;
    if (size < TOO_LARGE)
        block = allocator->allocate ? allocator->allocate(size, allocator->user) : malloc(size);
    if (!block)
        return pd_fail(error, PRED_ERROR_MEMORY, "could not allocate %.0f bytes", (double)size);
    /* Touching every page now keeps page faults out of the game's frames. */
    memset(block, 0, size);
    *arena = (pd_arena){.block = block, .size = size, .allocator = *allocator};
    return PRED_OK;
}

void pd_arena_close(const pd_arena *arena)
{
    ASAN_UNPOISON_MEMORY_REGION(arena->block, arena->size);
    if (arena->allocator.release)
        arena->allocator.release(arena->block, arena->size, arena->allocator.user);
    else
        free(arena->block);
}

static pd_arena measure_handle(const pd_blueprint *blueprint, void *draft)
{
    pd_arena arena = {0};
    pd_arena_take(&arena, 1, blueprint->size);
    blueprint->lay_out(draft, &arena);
    return arena;
}

size_t pd_handle_size(const pd_blueprint *blueprint, void *draft)
{
    pd_arena arena = measure_handle(blueprint, draft);
    return pd_arena_size(&arena);
}

void *pd_handle_create(const pd_blueprint *blueprint, void *draft, const pred_allocator *allocator,
                       pred_result *result, pred_error *error)
{
    if (*result != PRED_OK)
        return NULL;
    pd_arena arena = measure_handle(blueprint, draft);
    *result = pd_arena_open(&arena, allocator, error);
    if (*result != PRED_OK)
        return NULL;
    uint8_t *handle = memcpy(pd_arena_take(&arena, 1, blueprint->size), draft, blueprint->size);
    blueprint->lay_out(handle, &arena);
    memcpy(handle + blueprint->arena_offset, &arena, sizeof arena);
    return handle;
}

static uint32_t size_of(const void *sized)
{
    uint32_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

void pd_sized_give(void *to, size_t to_size, const void *from, size_t from_size)
{
    if (!to || to_size < SIZE_MEMBER)
        return;
    memcpy(to, from, to_size < from_size ? to_size : from_size);
    memcpy(to, &(uint32_t){(uint32_t)to_size}, SIZE_MEMBER);
}

bool pd_sized_take(void *to, size_t to_size, const void *from)
{
    if (!pd_sized_ready(from) || size_of(from) != to_size)
        return false;
    memcpy(to, from, to_size);
    return true;
}

bool pd_sized_ready(const void *sized)
{
    return sized && size_of(sized) > SIZE_MEMBER;
}
