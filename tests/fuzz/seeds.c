/* Writes the fuzzers' starting inputs: what each side receives in some short games, and tapes of
 * seeded noise. */
#include "host.h"
#include "scenario/wire/wire.h"
#include "script.h"
#include "soak/dice.h"
#include "support/courier.h"

#include <stdio.h>
#include <stdlib.h>

enum { PLAIN, BUSY, PIECES, MISMATCH, KICK, SEED_GAMES };

/* Enough that these alone reach every case, so that reach does not depend on a machine's speed. */
enum { CLIENT_TAPES = 768, ROOM_TAPES = 64, TAPE_SIZE = 2048 };

typedef struct seed {
    FILE *file;
    uint32_t polls;
} seed;

static void put(const seed *it, const void *data, size_t size)
{
    if (fwrite(data, 1, size, it->file) != size)
        abort();
}

static void write_entry(const pred_packet *packet, void *user)
{
    seed *it = user;
    if (!packet) {
        put(it, &(uint8_t){SCRIPT_FRAME}, it->polls++ > 0);
        return;
    }
    const uint8_t head[] = {(uint8_t)(packet->kind | packet->peer << SCRIPT_PEER_SHIFT),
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

static void record(seed *it, test_tap *tapped, const char *folder, const char *side,
                   uint32_t number)
{
    *it = open_seed(folder, side, number);
    put(it, &(uint8_t){(uint8_t)number}, 1);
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

static void stir(test_rig *rig, const seed *client_seed, uint32_t frame)
{
    rig_client *me = &rig->clients[0];
    const Letter written = wire_letter(frame);
    const Sampler sampler = {.turn.w = 1, .rounded = frame, .name = "crate", .friend = 1};
    hold(me, (Input){.move = (float)frame / 30, .aim = (int16_t)frame, .jump = frame % 5 == 0});
    uint8_t type = (uint8_t)(frame / 4 % 3);
    if (frame % 4 == 0 && pred_client_command(me->handle, type, 1, &written, NULL) == PRED_OK)
        write_command(client_seed, type);
    rig->tap.deaf = frame >= 14 && frame < 20;
    pred_room_spawn(rig->room,
                    &(pred_role){CRATE + frame % 4, 0, frame % 3 ? 0 : PRED_ROLE_PREDICTED});
    pred_room_set(rig->room, CRATE + frame % 4, SAMPLER, &sampler);
    pred_room_set(rig->room, CRATE + frame % 3, BODY, &(Body){.velocity.x = 1});
    if (frame % 7 == 0) {
        pred_room_despawn(rig->room, CRATE + frame % 4);
        pred_room_remove(rig->room, CRATE + frame % 3, SAMPLER);
        pred_room_mark(rig->room, 1, BODY, PRED_MARK_SHOVE);
    }
}

static void play(const char *folder, uint32_t game, pred_delivery delivery)
{
    test_rig *rig = wire_create(delivery);
    pred_game other = rig->game;
    other.input.field_count--;
    rig->link.max_message_size = SCRIPT_MESSAGE_SIZE;
    rig->link.conditions.round_trip_ms = 30;
    rig->client_count = game == BUSY ? 2 : 1;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    /* Each side's fuzzer has the usual game, so the second player shows the room a mismatch. */
    if (game == MISMATCH) {
        rig->client_count = 2;
        rig->config.game = &other;
        rig->clients[1].config.game = &other;
    }
    seed seeds[2];
    record(&seeds[0], &rig->clients[0].tap, folder, "client", game * 2 + delivery);
    record(&seeds[1], &rig->tap, folder, "room", game * 2 + delivery);
    rig_open(rig);
    static Bulk bulk;
    memset(&bulk, 1, sizeof bulk / 4);
    for (uint32_t frame = 0; frame < 30; frame++) {
        if (game == BUSY)
            stir(rig, &seeds[0], frame);
        if (game == PIECES && frame == 26)
            pred_room_set(rig->room, 1, BULK, &bulk);
        if (game == KICK && frame == 10)
            pred_room_leave(rig->room, 1, PRED_LEAVE_KICKED);
        if (game == KICK && frame == 11)
            pred_client_rejoin(rig->clients[0].handle);
        rig_run_once(rig);
    }
    rig_destroy(rig);
    if (fclose(seeds[0].file) || fclose(seeds[1].file))
        abort();
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: seeds FOLDER\n", stderr);
        return 2;
    }
    for (uint32_t game = 0; game < SEED_GAMES; game++) {
        play(argv[1], game, PRED_ORDERED);
        play(argv[1], game, PRED_DATAGRAM);
    }
    write_tapes(argv[1], "plain_client", CLIENT_TAPES);
    write_tapes(argv[1], "plain_room", ROOM_TAPES);
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/record/courier", argv[1]);
    courier_write(path);
    return 0;
}
