/* The two ways that a page can reach a server. The browser reads and writes by itself, and calls
 * back between frames. */
#ifndef PD_BROWSER_CARRIERS_H
#define PD_BROWSER_CARRIERS_H

#include "net/common/hub.h"
#include "net/common/url.h"

/* A connection of either kind is a number, and 0 is none. It tells its peer what happens, until it
 * is closed. */

/* websocket.c */

int pd_websocket_open(pd_peer *peer, const char *url);
pred_result pd_websocket_send(int socket, const pd_peer *peer, const void *data, uint32_t size);
void pd_websocket_close(int socket);

/* webtransport.c */

typedef struct pd_webtransport {
    pd_peer *peer;
    char failure[PD_REASON_SIZE]; /* Why it could not be opened. Its peer is not told of that. */
    char line[PD_REASON_SIZE];    /* These two are filled by the script. */
    uint8_t datagram[PD_NET_QUIC_SIZE];
} pd_webtransport;

int pd_webtransport_open(pd_webtransport *self, const pd_url *url);
pred_result pd_webtransport_send(int session, const void *data, uint32_t size);
void pd_webtransport_close(int session);

#endif
