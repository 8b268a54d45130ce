/* What differs between the rig's two routes. Only rig.c calls these. */
#ifndef TESTS_SUPPORT_ROUTE_H
#define TESTS_SUPPORT_ROUTE_H

#include "support/rig.h"

/* Creates the room and the clients, with links that fill and empty the posts. */
void route_plain_open(test_rig *rig);

/* Seats the client in the room and hands it the session. */
void route_plain_join(rig_client *client);

/* Creates the simulated link, and the room and the clients on its tapped ends. */
void route_wire_open(test_rig *rig);

/* Creates just the room, on a link that exists. */
void route_wire_open_room(test_rig *rig);

#endif
