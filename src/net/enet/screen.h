/* Looking at a datagram before ENet does, which would give a stranger too much. */
#ifndef PD_NET_ENET_SCREEN_H
#define PD_NET_ENET_SCREEN_H

#include <enet/enet.h>
#include <stdbool.h>

/* Gives the id of the peer that the host's last datagram names, which is the greatest for a new
 * one. False if it holds anything that ENet would keep for later: a fragment, or a message in a
 * sequence. Those cost memory that no limit of ENet's counts, and we send none. */
bool pd_enet_screen(const ENetHost *host, size_t *id);

#endif
