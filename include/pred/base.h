/* Types that every other header uses: ids, maths, results and memory. */
#ifndef PRED_BASE_H
#define PRED_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(PRED_BUILD_SHARED)
#define PRED_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PRED_API __attribute__((visibility("default")))
#else
#define PRED_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The release that these headers are of, as major * 10000 + minor * 100 + patch. */
#define PRED_VERSION 200

/* Changes whenever a program must be built again. It is in the shared libraries' names. */
#define PRED_ABI 2

/* The PRED_VERSION of the library. */
PRED_API uint32_t pred_version(void);

/* The number of elements in an array. */
#define PRED_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* The number of a step. It means the same step on every side. Below 2^48. */
typedef uint64_t pred_tick;

/* An entity's id, chosen by the host. 0 is no entity. Ids with the top bit set belong to the
 * entities that systems spawn. */
typedef uint64_t pred_entity;

/* A player's id. 0 is nobody. */
typedef uint32_t pred_player;

typedef struct pred_vec2 {
    float x, y;
} pred_vec2;

typedef struct pred_vec3 {
    float x, y, z;
} pred_vec3;

/* A unit quaternion. */
typedef struct pred_quat {
    float x, y, z, w;
} pred_quat;

/* How a call went. A call that fails changes nothing. */
typedef enum pred_result {
    PRED_OK,
    PRED_ERROR_ARGUMENT,    /* A null, an unknown index or a value out of range. */
    PRED_ERROR_DESCRIPTION, /* The game description is wrong. */
    PRED_ERROR_SETTING,     /* A config value is wrong. */
    PRED_ERROR_MEMORY,      /* The allocator refused. */
    PRED_ERROR_NOT_FOUND,   /* No such entity, trait of that entity, player or verdict. */
    PRED_ERROR_EXISTS,      /* The id is taken. */
    PRED_ERROR_FULL,        /* A configured bound was reached. */
    PRED_ERROR_RATE,        /* The command's type is over its rate. */
    PRED_ERROR_BUSY,        /* Called from inside one of the handle's callbacks. */
    PRED_ERROR_NOT_READY,   /* Not joined yet, or no state has arrived. */
    PRED_ERROR_MESSAGE,     /* A message was dropped and counted. */
    PRED_ERROR_REFUSED,     /* The other side said no. */
    PRED_ERROR_TRANSPORT,   /* A socket, certificate or sink failed. */
    PRED_ERROR_FORMAT       /* Stored data is damaged or foreign. */
} pred_result;

/* A result with a line that names the trait, field or setting at fault. */
typedef struct pred_error {
    int32_t result; /* A pred_result. */
    char message[252];
} pred_error;

/* A short readable line for a result. */
PRED_API const char *pred_result_text(pred_result result);

/* Where a handle gets its memory: up to three blocks at create, released at destroy. Leave both
 * functions null for malloc and free. A block needs no more alignment than malloc gives. */
typedef struct pred_allocator {
    void *(*allocate)(size_t size, void *user);
    void (*release)(void *block, size_t size, void *user);
    void *user;
} pred_allocator;

/* The tick closest to `reference` whose lowest `bits` bits (1 to 32) are `low`. For packets that
 * carry short numbers. */
PRED_API pred_tick pred_tick_unwrap(uint32_t low, uint32_t bits, pred_tick reference);

#ifdef __cplusplus
}
#endif

#endif
