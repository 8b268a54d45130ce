#include "base/siphash.h"

enum { ROUNDS_PER_WORD = 2, FINAL_ROUNDS = 4 };

static uint64_t rotate_left(uint64_t word, uint32_t by)
{
    return word << by | word >> (64 - by);
}

/* The rotations here and the starting words below are the algorithm's own. */
static void sip_rounds(uint64_t v[4], uint32_t rounds)
{
    for (; rounds > 0; rounds--) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate_left(v[1], 13) ^ v[0];
        v[3] = rotate_left(v[3], 16) ^ v[2];
        v[0] = rotate_left(v[0], 32) + v[3];
        v[2] += v[1];
        v[1] = rotate_left(v[1], 17) ^ v[2];
        v[3] = rotate_left(v[3], 21) ^ v[0];
        v[2] = rotate_left(v[2], 32);
    }
}

uint64_t pd_siphash(const uint64_t key[2], const uint64_t *words, uint32_t count)
{
    uint64_t v[4] = {key[0] ^ 0x736F6D6570736575U, key[1] ^ 0x646F72616E646F6DU,
                     key[0] ^ 0x6C7967656E657261U, key[1] ^ 0x7465646279746573U};
    for (uint32_t i = 0; i <= count; i++) {
        /* One more word ends the message, with its length in the top byte. */
        uint64_t word = i < count ? words[i] : (uint64_t)count * sizeof *words << 56;
        v[3] ^= word;
        sip_rounds(v, ROUNDS_PER_WORD);
        v[0] ^= word;
    }
    v[2] ^= 0xFF;
    sip_rounds(v, FINAL_ROUNDS);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}
