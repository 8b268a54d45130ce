/* A small game with a field of every type, for the wire's tests, fuzzers and vectors. */
#ifndef TEST_WIRE_GAME_H
#define TEST_WIRE_GAME_H

#include <pred/wire.h>

enum { BODY, SAMPLER, SECRET, SCRATCH, BULK, WIRE_TRAITS };
enum { BUY, SHOOT, LETTER };
enum { JUMP_EFFECT = 7, TOO_DEAR = PRED_REASON_GAME + 1 };

typedef struct Body {
    pred_vec3 position, velocity;
    float facing;
    uint32_t jumps, bought;
} Body;

typedef struct Sampler {
    double exact, rounded;
    int64_t i64;
    uint64_t u64;
    pred_entity friend;
    pred_quat turn;
    pred_vec2 pair[2];
    int32_t i32;
    int16_t i16[2];
    uint16_t u16;
    int8_t i8;
    uint8_t u8;
    char name[7];
    bool flag;
} Sampler;

typedef struct Secret {
    uint32_t code;
} Secret;

/* Longer than a datagram. */
typedef struct Bulk {
    uint32_t words[400];
} Bulk;

typedef struct Input {
    float move;
    int16_t aim;
    bool jump;
} Input;

typedef struct Buy {
    uint32_t amount; /* Over 1,000 is refused. */
} Buy;

typedef struct Letter {
    uint32_t words[32];
} Letter;

/* What the systems saw on one side. It is their `user`, or the first member of it. */
typedef struct wire_witness {
    pred_moment shot;
    uint32_t shots;
    uint32_t letters; /* That came whole and in order. */
} wire_witness;

pred_game wire_game(void);

/* A join hook that gives each player a body with its own number as the id. It refuses the token
 * "no". */
bool wire_join(pred_room *room, pred_player player, const void *token, uint32_t token_size,
               void *user);

Letter wire_letter(uint32_t number);

#endif
