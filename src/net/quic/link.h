/* One QUIC connection, on either side. */
#ifndef PD_QUIC_LINK_H
#define PD_QUIC_LINK_H

#include "net/quic/state.h"

/* What a connection is made from. A side adds what is its own. */
typedef struct pd_quic_recipe {
    ngtcp2_callbacks callbacks;
    ngtcp2_settings settings;
    ngtcp2_transport_params params;
} pd_quic_recipe;

pd_quic_recipe pd_quic_recipe_make(void);

/* For a link whose `conn` has just been made, or is null because that failed. False if it has
 * ended for want of memory. */
bool pd_quic_link_start(pd_quic_link *link);

void pd_quic_link_attach(pd_quic_link *link, pd_peer *peer);

/* Any of these may end the link, and then tell its peer why. */
void pd_quic_link_read(pd_quic_link *link, const pd_route *route, const uint8_t *packet,
                       uint32_t size);
void pd_quic_link_write(pd_quic_link *link);
void pd_quic_link_run_timers(pd_quic_link *link, int64_t now_ns);
pred_result pd_quic_link_send(pd_quic_link *link, const void *data, uint32_t size);

/* Tells the other side the reason, which may be empty, and frees the link. */
void pd_quic_link_end(pd_quic_link *link, const char *reason);

/* The same for the host's close, after which its last messages must still be read. */
void pd_quic_link_close(pd_quic_link *link);

#endif
