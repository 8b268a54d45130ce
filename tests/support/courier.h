/* The game of the stored recording, and a session that makes every kind of call on a client.
 *
 * Its description never changes, or that recording would be of another game. */
#ifndef TESTS_SUPPORT_COURIER_H
#define TESTS_SUPPORT_COURIER_H

#include <pred/record.h>
#include <pred/room.h>

enum { COURIER_BODY, COURIER_SCORE, COURIER_CACHE };

/* What happens in which frame. The client's entity is 1, and the other player's is 2. */
enum {
    COURIER_NUDGED = 20, /* By 1 m, with no mark. */
    COURIER_SHOVED = 30,
    COURIER_STALLS = 40,
    COURIER_REFUSED = 58,
    COURIER_FRAMES = 80
};

typedef struct courier_body {
    pred_vec3 position, velocity;
    int64_t parcels;
    char label[7];
    bool airborne;
} courier_body;

typedef struct courier_input {
    float push;
    bool jump;
} courier_input;

typedef struct tape {
    uint8_t *bytes;
    size_t size;
    size_t limit; /* The sink fails past this, unless it is 0. */
    uint32_t refusals;
} tape;

/* A pred_sink. The caller frees `bytes`. */
bool tape_write(const void *bytes, size_t size, void *user);

/* `shuffled` gives the same game as another compiler or language might lay it out. */
pred_game courier_game(bool shuffled);

/* For a client of the game that is not shuffled. */
void courier_play(pred_client *client, uint32_t frames);

/* A whole recording of such a session. */
tape courier_record(const char *note, uint32_t frames);

/* Writes one to a file, or aborts. */
void courier_write(const char *path);

/* A fixture that gives the tape of the file named by STORED_RECORDING, with zeros after it. */
int courier_load_stored(void **state);

#endif
