/* The game of the wire's fuzzers, and what the hosts of both sides do in it.
 *
 * The seeds are recorded from hosts that do the same. So a fuzzer's client predicts what its seed's
 * room foresaw, and a fuzzer's room agrees with its seed's claims. */
#ifndef TEST_FUZZ_MATCH_H
#define TEST_FUZZ_MATCH_H

#include "scenario/wire/game.h"

/* The bits of a setup, which is the first byte of an input. */
enum {
    MATCH_DATAGRAMS = 1,
    MATCH_ROUNDED = 2, /* Bodies have PRED_TRAIT_ROUNDED. */
    MATCH_BUSY = 4,    /* Crates come, change and go. */
    MATCH_TIGHT = 8,   /* The client's capacities, and the room's budget and sight, are small. */
    MATCH_CHATTY = 16  /* The token is long, each side echoes messages, and seats are held. */
};

pred_game match_room_game(uint32_t setup);

/* It lasts until the next call. */
pred_game match_client_game(uint32_t setup);

void match_configure_room(uint32_t setup, pred_room_config *config, pred_listen_config *listen);
void match_configure_client(uint32_t setup, pred_connect_config *connect);

/* Call these before each update. */
void match_stir(uint32_t setup, pred_room *room, uint32_t frame);
void match_steer(pred_client *client, uint32_t frame);

/* Call as an input ends. A fuzzer must reach a long busy match with no drop, in each delivery and
 * rounding: otherwise its seeds have fallen out of step with it. */
void match_note_reach(uint32_t setup, const pred_traffic *traffic);

#endif
