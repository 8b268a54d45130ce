/* What differs between a server and its clients. */
#ifndef PD_QUIC_SIDES_H
#define PD_QUIC_SIDES_H

#include "net/quic/state.h"

/* server.c */

pred_result pd_quic_start_server(pred_quic *quic, const pred_quic_config *config,
                                 pred_error *error);
void pd_quic_serve_packet(pred_quic *quic, const pd_route *route, const uint8_t *packet,
                          uint32_t size);

/* client.c */

pred_result pd_quic_start_clients(pred_quic *quic, const pred_quic_config *config, const char *url,
                                  pred_error *error);
void pd_quic_dial(pd_peer *peer);
void pd_quic_hear_packet(pd_quic_link *link, const pd_address *from, const uint8_t *packet,
                         uint32_t size);

#endif
