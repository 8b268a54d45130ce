/* Emscripten has no interface to WebTransport, so the few lines of script are here. */
#include "net/browser/carriers.h"

#include <emscripten.h>

enum {
    /* Datagrams that the browser may hold each way. Left alone it holds one, and drops the rest of
     * a state. */
    MOST_INCOMING = 1024,
    MOST_OUTGOING = 32,
    LONGEST_WAIT_MS = 100, /* For congestion control. After that, newer input has replaced it. */
    LINGER_MS = 100        /* Closing throws away what has not been sent, such as a goodbye. */
};

void pd_webtransport_opened(pd_webtransport *self);
void pd_webtransport_heard(pd_webtransport *self, uint32_t size);
void pd_webtransport_ended(pd_webtransport *self);

EMSCRIPTEN_KEEPALIVE void pd_webtransport_opened(pd_webtransport *self)
{
    pd_peer_opened(self->peer);
}

EMSCRIPTEN_KEEPALIVE void pd_webtransport_heard(pd_webtransport *self, uint32_t size)
{
    pd_peer_deliver(self->peer, self->datagram, size);
}

EMSCRIPTEN_KEEPALIVE void pd_webtransport_ended(pd_webtransport *self)
{
    if (self->peer->opened)
        pd_peer_ended(self->peer, self->line);
    else
        pd_text_copy(self->failure, sizeof self->failure, self->line, SIZE_MAX);
}

// clang-format off
EM_JS(int, pd_script_open, (void *self, const char *authority, const char *hash, uint8_t *datagram,
      uint32_t most, char *line, uint32_t line_size, int incoming, int outgoing, int wait_ms), {
    const all = Module.pdSessions = Module.pdSessions || { count: 0 };
    const number = ++all.count;
    const session = all[number] = {};
    const end = (why) => {
        if (!all[number]) return;
        stringToUTF8(why || "no reason was given", line, line_size);
        _pd_webtransport_ended(self);
    };
    const run = async () => {
        if (!globalThis.WebTransport)
            return globalThis.isSecureContext === false ? "the page is not served over HTTPS"
                                                        : "this browser has no WebTransport";
        const value = Uint8Array.from(UTF8ToString(hash).match(/../g) || [], (two) => parseInt(two, 16));
        const transport = session.transport = new WebTransport("https://" + UTF8ToString(authority),
            value.length ? { serverCertificateHashes: [{ algorithm: "sha-256", value }] } : {});
        transport.closed.catch(() => {});
        await transport.ready;
        const datagrams = transport.datagrams;
        if (!(datagrams.maxDatagramSize >= most))
            return "its datagrams hold only " + datagrams.maxDatagramSize + " bytes";
        datagrams.incomingHighWaterMark = datagrams.incomingMaxBufferedDatagrams = incoming;
        datagrams.outgoingHighWaterMark = datagrams.outgoingMaxBufferedDatagrams = outgoing;
        datagrams.outgoingMaxAge = wait_ms;
        session.writer = (datagrams.writable || datagrams.createWritable()).getWriter();
        const reader = datagrams.readable.getReader();
        if (all[number]) _pd_webtransport_opened(self);
        for (let next; !(next = await reader.read()).done && all[number];) {
            if (next.value.length > most) continue;
            HEAPU8.set(next.value, datagram);
            _pd_webtransport_heard(self, next.value.length);
        }
        return "closed by the peer";
    };
    run().then(end, (error) => end(error.message));
    return number;
})

EM_JS(bool, pd_script_send, (int number, const void *data, uint32_t size), {
    const writer = Module.pdSessions[number].writer;
    if (writer.desiredSize !== null && writer.desiredSize <= 0) return false;
    writer.write(HEAPU8.slice(data, data + size)).catch(() => {});
    return true;
})

EM_JS(void, pd_script_close, (int number, int linger_ms), {
    const transport = Module.pdSessions[number].transport;
    delete Module.pdSessions[number];
    if (transport) setTimeout(() => transport.close(), linger_ms);
})
// clang-format on

int pd_webtransport_open(pd_webtransport *self, const pd_url *url)
{
    *self->failure = '\0';
    return pd_script_open(self, url->authority, url->hash, self->datagram,
                          self->peer->hub->plan.max_message_size, self->line, sizeof self->line,
                          MOST_INCOMING, MOST_OUTGOING, LONGEST_WAIT_MS);
}

pred_result pd_webtransport_send(int session, const void *data, uint32_t size)
{
    return pd_script_send(session, data, size) ? PRED_OK : PRED_ERROR_FULL;
}

void pd_webtransport_close(int session)
{
    pd_script_close(session, LINGER_MS);
}
