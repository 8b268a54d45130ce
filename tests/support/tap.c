#include "support/tap.h"

#include <string.h>

static bool call_fails(test_tap *it)
{
    return ++it->calls - it->fail_call < it->fail_count;
}

static void keep(tap_message *message, uint32_t peer, const void *data, uint32_t size)
{
    message->peer = peer;
    message->size = size;
    memmove(message->data, data, size);
}

static pred_result tap_open(void *user)
{
    test_tap *it = user;
    return call_fails(it) ? it->failure : it->inner.open(it->inner.user);
}

static void tap_poll(int64_t now_ns, void *user)
{
    test_tap *it = user;
    it->step = now_ns / TAP_STEP_NS;
    if (it->watch)
        it->watch(NULL, it->user);
    it->inner.poll(now_ns, it->inner.user);
}

static bool tap_receive(pred_packet *packet, void *user)
{
    test_tap *it = user;
    if (!it->copies) {
        if (it->deaf || !it->inner.receive(packet, it->inner.user))
            return false;
        if (it->watch)
            it->watch(packet, it->user);
        if (!it->truncates || packet->kind != PRED_PACKET_MESSAGE)
            return true;
        tap_inject(it, packet->peer, packet->data, packet->size, 1);
        it->cut = 0;
    }
    *packet = (pred_packet){.data = it->arriving.data, .size = it->cut, .peer = it->arriving.peer};
    if (it->cut == it->arriving.size) {
        it->copies--;
    } else {
        it->cut++;
        it->truncations++;
    }
    return true;
}

static bool fits_window(test_tap *it, uint32_t size)
{
    uint32_t flying = 0;
    for (uint32_t i = 0; i < TAP_WINDOW_STEPS; i++) {
        if (it->lately[i].step + TAP_WINDOW_STEPS <= it->step)
            it->lately[i].bytes = 0;
        flying += it->lately[i].bytes;
    }
    if (flying >= it->window_bytes)
        return false;
    it->lately[it->step % TAP_WINDOW_STEPS].step = it->step;
    it->lately[it->step % TAP_WINDOW_STEPS].bytes += size;
    return true;
}

static pred_result tap_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    test_tap *it = user;
    if (call_fails(it))
        return it->failure;
    if (it->window_bytes && !fits_window(it, size))
        return PRED_ERROR_FULL;
    keep(&it->last_sent, peer, data, size);
    it->sent++;
    it->largest = size > it->largest ? size : it->largest;
    if (it->lose && it->lose(it, &it->last_sent))
        return PRED_OK;
    return it->inner.send(peer, data, size, it->inner.user);
}

static void tap_flush(void *user)
{
    const test_tap *it = user;
    it->inner.flush(it->inner.user);
}

static void tap_close(uint32_t peer, void *user)
{
    const test_tap *it = user;
    it->inner.close(peer, it->inner.user);
}

pred_transport tap_wrap(test_tap *it, pred_transport inner)
{
    it->inner = inner;
    inner.user = it;
    inner.open = inner.open ? tap_open : NULL;
    inner.poll = tap_poll;
    inner.receive = tap_receive;
    inner.send = tap_send;
    inner.flush = tap_flush;
    inner.close = tap_close;
    return inner;
}

void tap_inject(test_tap *it, uint32_t peer, const void *data, uint32_t size, uint32_t copies)
{
    keep(&it->arriving, peer, data, size);
    it->cut = size;
    it->copies = copies;
}
