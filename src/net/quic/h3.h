/* As much of HTTP/3 as a WebTransport server needs: its settings, and one request.
 *
 * The client may open one two-way stream, so the session is always stream 0. QPACK is given no
 * table, so what comes on the client's one-way streams changes nothing and is not read. */
#ifndef PD_QUIC_H3_H
#define PD_QUIC_H3_H

#include <nghttp3/nghttp3.h>
#include <stdbool.h>

enum {
    PD_H3_SESSION_STREAM = 0,
    PD_H3_DATAGRAM_PREFIX = 0, /* The byte that each datagram starts with: that stream over four. */
    PD_H3_NO_ERROR = 0x100
};

typedef enum pd_h3_verdict { PD_H3_UNDECIDED, PD_H3_ACCEPTED, PD_H3_REFUSED } pd_h3_verdict;

/* Zeros to begin with. */
typedef struct pd_h3_request {
    pd_h3_verdict verdict;
    /* A frame is two numbers, its type and its size, and then that many bytes. */
    uint64_t head[2];
    uint32_t numbers_read, number_bytes_left;
    nghttp3_qpack_decoder *decoder;
    nghttp3_qpack_stream_context *context;
    bool connects, names_webtransport;
} pd_h3_request;

/* Takes the next bytes of the session's stream. Those after the verdict are passed over. */
void pd_h3_read(pd_h3_request *request, const uint8_t *data, size_t size);

void pd_h3_release(pd_h3_request *request);

/* The whole of our control stream, and of our answer to a request that is accepted. */
nghttp3_vec pd_h3_settings(void);
nghttp3_vec pd_h3_acceptance(void);

#endif
