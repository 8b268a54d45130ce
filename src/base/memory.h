/* A handle's one block of memory. Its owner lays it out twice: once to measure, once for real. */
#ifndef PD_BASE_MEMORY_H
#define PD_BASE_MEMORY_H

#include <pred/base.h>

/* Aligns a byte buffer for any struct of the host's. */
#define PD_ALIGNED _Alignas(16)

/* Begins to bring memory into the cache. A loop that branches on what it loads waits out each miss
 * in turn, where these overlap. */
static inline void pd_prefetch(const void *address)
{
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ volatile(""); /* Or gcc drops calls to functions that do nothing else. */
#else
    (void)address;
#endif
}

/* The same for each cache line of a range. */
static inline void pd_prefetch_bytes(const void *start, size_t size)
{
    enum { LINE = 64 };
    for (size_t at = 0; at < size; at += LINE)
        pd_prefetch((const uint8_t *)start + at);
    pd_prefetch((const uint8_t *)start + size);
}

typedef struct pd_arena {
    uint8_t *block; /* Null while measuring. */
    size_t used;
    size_t size;
    pred_allocator allocator;
} pd_arena;

/* Zeroed room for `count` items. Several begin a cache line. Null while measuring. */
void *pd_arena_take(pd_arena *arena, size_t count, size_t item_size);

#define PD_TAKE(arena, count, Type) ((Type *)pd_arena_take(arena, count, sizeof(Type)))

/* The bytes that the layout so far needs from an allocator. */
size_t pd_arena_size(const pd_arena *arena);

/* Allocates what was measured and starts over. */
pred_result pd_arena_open(pd_arena *arena, const pred_allocator *allocator, pred_error *error);

/* The arena itself may live inside the block. */
void pd_arena_close(const pd_arena *arena);

/* How a handle is made: a struct with a member `arena`, at the start of that arena's block. */
typedef struct pd_blueprint {
    size_t size, arena_offset;
    void (*lay_out)(void *handle, pd_arena *arena);
} pd_blueprint;

#define PD_BLUEPRINT(Type, lay_out)                                                                \
    {                                                                                              \
        sizeof(Type), offsetof(Type, arena), lay_out                                               \
    }

/* The bytes that a handle like `draft` takes. The draft has its settings, and is laid out. */
size_t pd_handle_size(const pd_blueprint *blueprint, void *draft);

/* Allocates a copy of the draft and lays that out. Null if `*result` was, or becomes, a failure. */
void *pd_handle_create(const pd_blueprint *blueprint, void *draft, const pred_allocator *allocator,
                       pred_result *result, pred_error *error);

/* For structs that begin with their size, in 32 bits. This writes as much of `from` as the host's
 * `to` has room for, and sets that size. */
void pd_sized_give(void *to, size_t to_size, const void *from, size_t from_size);

/* Copies the host's `from`. False if its size is not set, or is from another release's header. */
bool pd_sized_take(void *to, size_t to_size, const void *from);

/* Whether `sized` is there, with a size that can hold anything. */
bool pd_sized_ready(const void *sized);

#endif
