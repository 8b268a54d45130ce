/* A client's host, whose calls come from the tape. It works for any game. */
#ifndef TEST_FUZZ_HOST_H
#define TEST_FUZZ_HOST_H

#include "soak/audit.h"
#include "tape.h"

/* A game's traits and entities must fit these. */
enum { HOST_LARGEST_TRAIT = 2048, HOST_MOST_DRAWN = 32 };

typedef enum host_call {
    HOST_COMMANDS, /* Then the burst, the type, whose it is, and the payload. */
    HOST_SET_INPUT,
    HOST_RELEASE_INPUT,
    HOST_UPDATE,
    HOST_RECEIVE,
    HOST_ADVANCE,
    HOST_RECONCILE,
    HOST_STEP,
    HOST_PRESENT,
    HOST_SEND,
    HOST_DRAW,
    HOST_TUNE,
    HOST_SET_PREDICTING,
    HOST_SET_ROUND_TRIP,
    HOST_CALLS
} host_call;

typedef struct host {
    fuzz_tape *choices;
    const pred_client_config *config;
    pred_client *client;
    int64_t now_ns;
    audit books;
} host;

/* Makes a call with arguments from the tape. A burst fails only if all of it does. */
pred_result host_make_call(host *it, host_call call);

/* Reads the events, and aborts if they break a rule. Due after every call. */
void host_read_events(host *it);

/* Mostly an entity that is drawn, so that spawned ones are named too. */
pred_entity host_entity(host *it);

/* Draws and reads all that the client shows, and gives a digest of it, without the traffic. */
uint64_t host_look(host *it);

/* Leaves, which must settle all that is owed, and destroys the client. */
void host_finish(host *it);

#endif
