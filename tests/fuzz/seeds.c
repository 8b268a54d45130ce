/* Writes the fuzzers' starting inputs: what each side receives in some short games, and tapes of
 * seeded noise. */
#include "host.h"
#include "match.h"
#include "scenario/wire/wire.h"
#include "script.h"
#include "soak/dice.h"
#include "support/courier.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum mishap { NO_MISHAP, LOSS, NARROW_LINK, MISMATCH, KICK, BREAK } mishap;

typedef struct seed_game {
    uint32_t setup; /* But for the delivery. */
    mishap mishap;
    uint32_t clients;
    uint32_t frames; /* A room fits its first model after 30. */
} seed_game;

static const seed_game games[] = {
    {0, NO_MISHAP, 1, 20},
    {0, MISMATCH, 2, 10},
    {0, KICK, 1, 24},
    {MATCH_ROUNDED, NO_MISHAP, 2, 40},
    {MATCH_BUSY, NO_MISHAP, 1, 44},
    {MATCH_BUSY | MATCH_ROUNDED, NO_MISHAP, 1, 44},
    {MATCH_BUSY, LOSS, 2, 44},
    {MATCH_BUSY | MATCH_TIGHT, NO_MISHAP, 1, 60},
    {MATCH_BUSY | MATCH_TIGHT | MATCH_ROUNDED, LOSS, 1, 60},
    {MATCH_BUSY, NARROW_LINK, 1, 150},
    {MATCH_CHATTY, LOSS, 2, 60},
    {MATCH_CHATTY, BREAK, 1, 60},
};

/* Enough that these alone reach every case, so that reach does not depend on a machine's speed. */
enum { CLIENT_TAPES = 768, ROOM_TAPES = 64, TAPE_SIZE = 2048 };

typedef struct seed {
    FILE *file;
    bool in_update;
} seed;

static void put(const seed *it, const void *data, size_t size)
{
    if (fwrite(data, 1, size, it->file) != size)
        abort();
}

static void end_update(seed *it)
{
    put(it, &(uint8_t){SCRIPT_FRAME}, it->in_update);
    it->in_update = false;
}

static void write_entry(const pred_packet *packet, void *user)
{
    seed *it = user;
    if (!packet) {
        end_update(it);
        it->in_update = true;
        return;
    }
    uint32_t wait = SCRIPT_WAITS - 1;
    while (wait > 0 && script_wait_ns(wait) > packet->waited_ns)
        wait--;
    const uint8_t head[] = {
        (uint8_t)(packet->kind | packet->peer << SCRIPT_PEER_SHIFT | wait << SCRIPT_WAIT_SHIFT),
        (uint8_t)packet->size, (uint8_t)(packet->size >> 8)};
    put(it, head, packet->kind == PRED_PACKET_MESSAGE ? sizeof head : 1);
    if (packet->kind == PRED_PACKET_MESSAGE)
        put(it, packet->data, packet->size);
}

static seed open_seed(const char *folder, const char *side, uint32_t number)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s/%u", folder, side, number);
    seed it = {.file = fopen(path, "wb")};
    if (!it.file) {
        perror(path);
        exit(1);
    }
    return it;
}

static void write_tapes(const char *folder, const char *side, uint32_t count)
{
    dice cup = {0};
    for (uint32_t number = 0; number < count; number++) {
        seed it = open_seed(folder, side, number);
        for (uint32_t i = 0; i < TAPE_SIZE; i++)
            put(&it, &(uint8_t){(uint8_t)roll(&cup, 256)}, 1);
        if (fclose(it.file))
            abort();
    }
}

static void record(seed *it, test_tap *tapped, uint32_t setup)
{
    put(it, &(uint8_t){(uint8_t)setup}, 1);
    tapped->watch = write_entry;
    tapped->user = it;
}

/* Has the fuzzer's host make the same command, so that the room's verdicts find one. */
static void write_command(const seed *it, uint8_t type)
{
    const uint8_t entry[] = {SCRIPT_CALL, HOST_COMMANDS, 0, type, 0};
    const uint8_t payload[TAPE_FILL_BYTES] = {0};
    put(it, entry, sizeof entry);
    put(it, payload, sizeof payload);
}

static void make_command(rig_client *client, const seed *client_seed, uint32_t frame)
{
    const Letter written = wire_letter(frame);
    uint8_t type = (uint8_t)(frame / 4 % 3);
    if (frame % 4 == 0 && pred_client_command(client->handle, type, 1, &written, NULL) == PRED_OK)
        write_command(client_seed, type);
}

/* On an ordered stream, each hole has the client ask for a restate. */
static bool lose_some(const test_tap *tap, const tap_message *message)
{
    (void)message;
    return tap->sent % 23 == 22;
}

static void bring_mishap(test_rig *rig, const seed *client_seed, mishap it, uint32_t frame)
{
    rig->tap.lose = it == LOSS ? lose_some : NULL;
    rig->tap.deaf = it == LOSS && frame >= 14 && frame < 20;
    if (it == BREAK && frame == 24) {
        test_tap *tap = &rig->clients[0].tap;
        tap->fail_call = tap->calls + 1;
        tap->fail_count = 1;
        tap->failure = PRED_ERROR_TRANSPORT;
        put(client_seed, &(uint8_t){SCRIPT_SEND_BREAKS}, 1);
    }
    if (it == KICK && frame == 10)
        pred_room_leave(rig->room, 1, PRED_LEAVE_KICKED);
    if (it == KICK && frame == 13) {
        pred_client_rejoin(rig->clients[0].handle);
        put(client_seed, (uint8_t[]){SCRIPT_CALL, HOST_CALLS}, 2);
    }
}

static void play(const char *folder, const seed_game *game, pred_delivery delivery)
{
    uint32_t setup = game->setup | (delivery == PRED_DATAGRAM ? MATCH_DATAGRAMS : 0);
    uint32_t number = (uint32_t)(game - games) * 2 + delivery;
    test_rig *rig = wire_create(delivery);
    const pred_game client_game = match_client_game(setup);
    rig->game = match_room_game(setup);
    rig->client_count = game->clients;
    rig->clients[0].config.game = &client_game;
    rig->link.max_message_size = SCRIPT_MESSAGE_SIZE;
    /* Each packet then waits 4 ms for its frame, which a script can say. */
    rig->link.conditions.round_trip_ms = 25.33F;
    rig->link.conditions.jitter_ms = game->mishap == LOSS ? 14 : 0;
    rig->link.conditions.duplicate_pct = game->mishap == LOSS ? 5 : 0;
    rig->link.conditions.down_kbps = game->mishap == NARROW_LINK ? 64 : 0;
    match_configure_room(setup, &rig->config, &rig->listen);
    for (uint32_t i = 0; i < game->clients; i++)
        match_configure_client(setup, &rig->clients[i].connect);
    /* Each side's fuzzer has the usual game, so the second player shows the room a mismatch. */
    if (game->mishap == MISMATCH)
        rig->game.input.field_count--;
    seed client_seed = open_seed(folder, "client", number);
    seed room_seed = open_seed(folder, "room", number);
    record(&client_seed, &rig->clients[0].tap, setup);
    record(&room_seed, &rig->tap, setup);
    rig_open(rig);
    for (uint32_t frame = 0; frame < game->frames; frame++) {
        match_stir(setup, rig->room, frame);
        for (uint32_t i = 0; i < game->clients; i++)
            match_steer(rig->clients[i].handle, frame);
        if (setup & MATCH_BUSY)
            make_command(&rig->clients[0], &client_seed, frame);
        bring_mishap(rig, &client_seed, game->mishap, frame);
        rig_run_once(rig);
        end_update(&client_seed); /* Before any call of the next frame. */
    }
    rig_destroy(rig);
    if (fclose(client_seed.file) || fclose(room_seed.file))
        abort();
}

static void write_sample(const char *folder, const char *fuzzer, uint32_t number, const char *bytes,
                         size_t size)
{
    seed sample = open_seed(folder, fuzzer, number);
    if (fwrite(bytes, 1, size, sample.file) != size || fclose(sample.file))
        abort();
}

static void write_quic_samples(const char *folder)
{
    static const char request[] = "\3\x21\1?\1\x1B\0\0\xCF\x27\2:protocol\x0Cwebtransport";
    static const char first_packet[] = "\xC0\0\0\0\1\10"
                                       "12345678\0\3\xB6??\x44\0";
    static const char url[] = "quic://[::1]:1#00:11";
    write_sample(folder, "h3", 0, request, sizeof request - 1);
    write_sample(folder, "quic", 0, first_packet, sizeof first_packet - 1);
    write_sample(folder, "quic", 1, url, sizeof url - 1);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: seeds FOLDER\n", stderr);
        return 2;
    }
    for (const seed_game *game = games; game < games + PRED_COUNT(games); game++) {
        play(argv[1], game, PRED_ORDERED);
        play(argv[1], game, PRED_DATAGRAM);
    }
    write_tapes(argv[1], "plain_client", CLIENT_TAPES);
    write_tapes(argv[1], "plain_room", ROOM_TAPES);
    write_quic_samples(argv[1]);
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/record/courier", argv[1]);
    courier_write(path);
    return 0;
}
