/* A relay between client 0 and a server on UDP, which can watch, lose and hold datagrams. */
#ifndef TESTS_NET_RELAY_H
#define TESTS_NET_RELAY_H

#include "net.h"

#include <netinet/in.h>

typedef struct test_relay {
    int front, back; /* Towards the client, and the server. */
    struct sockaddr_in client;
    uint32_t large_up; /* Datagrams of over 1,000 bytes. */
    uint32_t largest_up;
    const char *sought; /* Bytes to look for, */
    bool seen;          /* and whether they have passed. */
} test_relay;

extern test_relay relay;

/* Starts a server, a relay, and a client for it that is not yet opened. */
void relay_start(net_kind kind);

/* The same, and opens the client. */
pred_transport relay_open(net_kind kind);

void relay_close(void);

/* Passes on what waits. */
void relay_pass(bool lose_up);

/* Passes, and then is net_take. */
bool relay_take(pred_transport end);

/* From now on the server sees the client at another port, as when a router forgets it. */
void relay_change_port(void);

/* Turns the net, and does not pass. */
void run_for(int64_t ms);

#endif
