/* The ends of a match's network: the room's, and one for each client behind the simulated link. */
#ifndef BOTS_NETWORK_H
#define BOTS_NETWORK_H

#include "options.h"

typedef struct network network;

/* Listens, unless the options say --connect, and makes `clients` ends. Null if that fails. */
network *network_create(const options *chosen, uint32_t clients, pred_error *error);

void network_destroy(network *net);

/* Gives how many there are. */
uint32_t network_servers(network *net, pred_transport ends[TRANSPORT_KINDS]);

pred_transport network_client(network *net, uint32_t client);

/* Where the room is for one of its kinds of connection, from 0, such as ws://127.0.0.1:7777. Empty
 * past those that other processes can use. */
const char *network_url(const network *net, uint32_t kind);

/* Passes on what has come due in the links around real transports. */
void network_pump(network *net, int64_t now_ns);

/* Changes the link of one client, or of PRED_SIM_ALL_CLIENTS. */
bool network_set_link(network *net, uint32_t client, const pred_sim_conditions *link,
                      pred_error *error);

/* See pred_sim_observe. Around a real transport, `client` is always 0. */
void network_observe(network *net,
                     void (*observe)(uint32_t client, bool up, uint32_t size, int64_t delay_ns,
                                     void *user),
                     void *user);

#endif
