/* Looking at a datagram before ENet does, where that would give a stranger too much or a peer too
 * little. */
#ifndef PD_NET_ENET_SCREEN_H
#define PD_NET_ENET_SCREEN_H

#include <enet/enet.h>
#include <stdbool.h>

/* Whether ENet may have the host's last datagram. It may not if that holds anything that it would
 * keep for later: a fragment, or a message in a sequence. Those cost memory that no limit of ENet's
 * counts, and we send none. `id` is the peer that it names, which is the greatest for a new one. */
bool pd_enet_screen(ENetHost *host, size_t *id);

#endif
