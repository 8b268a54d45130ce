/* ngtcp2 0.12, by the names of 1.x. */
#ifndef PD_QUIC_VERSIONS_H
#define PD_QUIC_VERSIONS_H

#include <ngtcp2/ngtcp2.h>
#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#if NGTCP2_VERSION_NUM >= 0x010000

/* Of each version's, the one that withholds least under random loss. */
#define PD_QUIC_CONGESTION_CONTROL NGTCP2_CC_ALGO_CUBIC

static inline ngtcp2_ccerr pd_quic_peers_error(ngtcp2_conn *conn)
{
    return *ngtcp2_conn_get_ccerr(conn);
}

static inline ngtcp2_vec pd_quic_token_of(const ngtcp2_pkt_hd *header)
{
    return (ngtcp2_vec){(uint8_t *)header->token, header->tokenlen};
}

static inline void pd_quic_note_retry(ngtcp2_settings *settings, ngtcp2_transport_params *params,
                                      ngtcp2_vec token)
{
    settings->token = token.base;
    settings->tokenlen = token.len;
    settings->token_type = NGTCP2_TOKEN_TYPE_RETRY;
    params->original_dcid_present = params->retry_scid_present = 1;
}

static inline void pd_quic_arm_probes(ngtcp2_conn *conn, uint64_t stream_window)
{
    (void)conn, (void)stream_window;
}

#else

#define PD_QUIC_CONGESTION_CONTROL NGTCP2_CC_ALGO_BBR

typedef ngtcp2_connection_close_error ngtcp2_ccerr;
#define ngtcp2_ccerr_set_application_error ngtcp2_connection_close_error_set_application_error
#define ngtcp2_ccerr_set_liberr ngtcp2_connection_close_error_set_transport_error_liberr
#define ngtcp2_ccerr_set_tls_alert ngtcp2_connection_close_error_set_transport_error_tls_alert

static inline ngtcp2_ccerr pd_quic_peers_error(ngtcp2_conn *conn)
{
    ngtcp2_ccerr error;
    ngtcp2_conn_get_connection_close_error(conn, &error);
    return error;
}

static inline ngtcp2_vec pd_quic_token_of(const ngtcp2_pkt_hd *header)
{
    return header->token;
}

static inline void pd_quic_note_retry(ngtcp2_settings *settings, ngtcp2_transport_params *params,
                                      ngtcp2_vec token)
{
    settings->token = token;
    params->retry_scid_present = 1;
}

/* 0.12 does not probe for packets that hold only datagrams, so once a window of them is lost it
 * never sends again. This puts in the next packet five bytes that it does probe for: more credit
 * for streams, whose own limits still hold. */
static inline void pd_quic_arm_probes(ngtcp2_conn *conn, uint64_t stream_window)
{
    ngtcp2_conn_extend_max_offset(conn, stream_window / 2 + 1);
}

#endif

#endif
