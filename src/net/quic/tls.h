/* Who a server is, and whom a client trusts. */
#ifndef PD_QUIC_TLS_H
#define PD_QUIC_TLS_H

#include "net/common/url.h"

#include <pred/quic.h>

#include <gnutls/gnutls.h>

/* What all of a handle's connections share. Zeros to begin with. */
typedef struct pd_tls {
    gnutls_certificate_credentials_t credentials;
    gnutls_priority_t ciphers;
    bool server;
    char hash[PD_HASH_DIGITS + 1]; /* A server's own, or any that a client demands. */
    char host[PD_HOST_SIZE];       /* A client's. */
} pd_tls;

pred_result pd_tls_serve(pd_tls *tls, const pred_quic_config *config, pred_error *error);
pred_result pd_tls_trust(pd_tls *tls, const pd_url *url, const char *ca_file, pred_error *error);
void pd_tls_release(pd_tls *tls);

/* Null if there is no memory. */
gnutls_session_t pd_tls_session(const pd_tls *tls);

/* Why a client does not trust the server of this session, or null if it does. */
const char *pd_tls_doubt(const pd_tls *tls, gnutls_session_t session);

/* Whether the handshake agreed on HTTP/3, and not on our own protocol. */
bool pd_tls_is_web(gnutls_session_t session);

#endif
