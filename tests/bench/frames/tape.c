#include "tape.h"

#include "../bench.h"

#include <stdlib.h>
#include <string.h>

typedef struct arrival {
    struct arrival *next;
    int64_t polled_ns;
    pred_packet packet;
    uint8_t bytes[];
} arrival;

struct tape {
    pred_transport live;
    bool playing;
    arrival *first;
    arrival **head; /* The link to write, or to read, next. */
    int64_t polled_ns;
    uint64_t recorded_answer_bytes, played_answer_bytes;
};

tape *tape_make(pred_transport live)
{
    tape *it = bench_alloc(1, sizeof *it);
    it->live = live;
    return it;
}

void tape_free(tape *it)
{
    while (it->first) {
        arrival *gone = it->first;
        it->first = gone->next;
        free(gone);
    }
    free(it);
}

static pred_result on_open(void *user)
{
    tape *it = user;
    return it->playing ? PRED_OK : it->live.open(it->live.user);
}

static void on_poll(int64_t now_ns, void *user)
{
    tape *it = user;
    it->polled_ns = now_ns;
    if (!it->playing)
        it->live.poll(now_ns, it->live.user);
}

static bool record_packet(pred_packet *packet, void *user)
{
    tape *it = user;
    if (!it->live.receive(packet, it->live.user))
        return false;
    arrival *kept = bench_alloc(1, sizeof *kept + packet->size);
    kept->polled_ns = it->polled_ns;
    kept->packet = *packet;
    if (packet->size > 0)
        kept->packet.data = memcpy(kept->bytes, packet->data, packet->size);
    *it->head = kept;
    it->head = &kept->next;
    return true;
}

static bool play_packet(pred_packet *packet, void *user)
{
    tape *it = user;
    arrival *due = *it->head;
    if (!due || due->polled_ns > it->polled_ns)
        return false;
    *packet = due->packet;
    it->head = &due->next;
    return true;
}

static pred_result on_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    tape *it = user;
    if (it->playing) {
        it->played_answer_bytes += size;
        return PRED_OK;
    }
    it->recorded_answer_bytes += size;
    return it->live.send(peer, data, size, it->live.user);
}

static void on_flush(void *user)
{
    tape *it = user;
    if (!it->playing)
        it->live.flush(it->live.user);
}

static void on_close(uint32_t peer, void *user)
{
    tape *it = user;
    if (!it->playing)
        it->live.close(peer, it->live.user);
}

static pred_transport start(tape *it, bool playing)
{
    it->playing = playing;
    it->head = &it->first;
    it->played_answer_bytes = 0;
    return (pred_transport){.size = sizeof(pred_transport),
                            .delivery = it->live.delivery,
                            .max_message_size = it->live.max_message_size,
                            .max_peers = it->live.max_peers,
                            .user = it,
                            .open = on_open,
                            .poll = on_poll,
                            .receive = playing ? play_packet : record_packet,
                            .send = on_send,
                            .flush = on_flush,
                            .close = on_close};
}

pred_transport tape_record(tape *it)
{
    return start(it, false);
}

pred_transport tape_play(tape *it)
{
    return start(it, true);
}

bool tape_played_alike(const tape *it)
{
    return !*it->head && it->played_answer_bytes == it->recorded_answer_bytes;
}
