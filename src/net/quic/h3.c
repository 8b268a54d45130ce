#include "net/quic/h3.h"

#include <string.h>

enum { FRAME_DATA = 0, FRAME_HEADERS = 1, FRAME_SETTINGS = 4, CONTROL_STREAM = 0 };
enum { TYPE, SIZE, HEAD_NUMBERS };
enum { LENGTH_SHIFT = 6 }; /* A number's top two bits say whether it has 1, 2, 4 or 8 bytes. */

nghttp3_vec pd_h3_settings(void)
{
    static const uint8_t bytes[] = {CONTROL_STREAM,
                                    FRAME_SETTINGS,
                                    9, /* Three pairs of a setting and its value: */
                                    0x08,
                                    1, /* extended CONNECT, */
                                    0x33,
                                    1, /* datagrams, */
                                    0xAB,
                                    0x60,
                                    0x37,
                                    0x42, /* and WebTransport. */
                                    1};
    return (nghttp3_vec){(uint8_t *)bytes, sizeof bytes};
}

nghttp3_vec pd_h3_acceptance(void)
{
    /* No table is referred to, and then entry 25 of the static one: ":status 200". */
    static const uint8_t bytes[] = {FRAME_HEADERS, 3, 0, 0, 0xC0 | 25};
    return (nghttp3_vec){(uint8_t *)bytes, sizeof bytes};
}

void pd_h3_release(pd_h3_request *request)
{
    if (request->context)
        nghttp3_qpack_stream_context_del(request->context);
    if (request->decoder)
        nghttp3_qpack_decoder_del(request->decoder);
    request->context = NULL;
    request->decoder = NULL;
}

static void decide(pd_h3_request *request, bool accepted)
{
    request->verdict = accepted ? PD_H3_ACCEPTED : PD_H3_REFUSED;
    pd_h3_release(request);
}

static bool says(const nghttp3_rcbuf *buffer, const char *text)
{
    const nghttp3_vec bytes = nghttp3_rcbuf_get_buf(buffer);
    return bytes.len == strlen(text) && memcmp(bytes.base, text, bytes.len) == 0;
}

static void note_field(pd_h3_request *request, const nghttp3_qpack_nv *field)
{
    if (says(field->name, ":method"))
        request->connects = says(field->value, "CONNECT");
    if (says(field->name, ":protocol"))
        request->names_webtransport = says(field->value, "webtransport");
    nghttp3_rcbuf_decref(field->name);
    nghttp3_rcbuf_decref(field->value);
}

static void read_fields(pd_h3_request *request, const uint8_t *data, size_t size, bool last)
{
    for (uint8_t flags = NGHTTP3_QPACK_DECODE_FLAG_EMIT; flags == NGHTTP3_QPACK_DECODE_FLAG_EMIT;) {
        nghttp3_qpack_nv field;
        nghttp3_ssize used = nghttp3_qpack_decoder_read_request(request->decoder, request->context,
                                                                &field, &flags, data, size, last);
        if (used < 0 || flags & NGHTTP3_QPACK_DECODE_FLAG_BLOCKED) {
            decide(request, false);
            return;
        }
        if (flags & NGHTTP3_QPACK_DECODE_FLAG_EMIT)
            note_field(request, &field);
        if (flags & NGHTTP3_QPACK_DECODE_FLAG_FINAL)
            decide(request, request->connects && request->names_webtransport);
        data += used;
        size -= (size_t)used;
    }
}

/* Frames of unknown types are passed over. */
static void begin_frame(pd_h3_request *request)
{
    const nghttp3_mem *memory = nghttp3_mem_default();
    const uint64_t type = request->head[TYPE];
    if (type == FRAME_DATA ||
        (type == FRAME_HEADERS &&
         (!request->head[SIZE] || nghttp3_qpack_decoder_new(&request->decoder, 0, 0, memory) ||
          nghttp3_qpack_stream_context_new(&request->context, PD_H3_SESSION_STREAM, memory))))
        decide(request, false);
}

static void read_head_byte(pd_h3_request *request, uint8_t byte)
{
    uint64_t *number = &request->head[request->numbers_read];
    if (request->number_bytes_left) {
        *number = *number << 8 | byte;
    } else {
        *number = byte & ((1U << LENGTH_SHIFT) - 1);
        request->number_bytes_left = 1U << (byte >> LENGTH_SHIFT);
    }
    if (--request->number_bytes_left == 0 && ++request->numbers_read == HEAD_NUMBERS)
        begin_frame(request);
}

void pd_h3_read(pd_h3_request *request, const uint8_t *data, size_t size)
{
    uint64_t *left = &request->head[SIZE];
    while (size > 0 && request->verdict == PD_H3_UNDECIDED) {
        size_t used = 1;
        if (request->numbers_read < HEAD_NUMBERS) {
            read_head_byte(request, *data);
        } else {
            used = size < *left ? size : (size_t)*left;
            *left -= used;
            if (request->head[TYPE] == FRAME_HEADERS)
                read_fields(request, data, used, *left == 0);
        }
        if (request->numbers_read == HEAD_NUMBERS && *left == 0)
            request->numbers_read = 0;
        data += used;
        size -= used;
    }
}
