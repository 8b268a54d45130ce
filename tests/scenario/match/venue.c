#include "venue.h"

#include <stddef.h>
#include <string.h>

test_venue venue;

void venue_require(bool holds, const char *rule)
{
    if (!holds && !venue.broken)
        venue.broken = rule;
}

/* --- Messages --- */

static const uint8_t *fill(const life *it, uint32_t number, uint32_t size)
{
    static uint8_t bytes[PRED_MAX_MESSAGE_SIZE + 1];
    uint32_t word = ((uint32_t)(it - venue.lives) * 7919 + number + 1) * 2654435761U;
    for (uint32_t i = 0; i < size; i++, word = word * 1664525 + 1013904223)
        bytes[i] = (uint8_t)(word >> 24);
    return bytes;
}

static pred_result note_sent(tally *way, uint32_t size, pred_result result)
{
    if (result == PRED_OK)
        way->sizes[way->sent++ % PRED_COUNT(way->sizes)] = size;
    return result;
}

static void note_got(const life *it, tally *way, const void *data, uint32_t size)
{
    venue_require(way->got < way->sent && size == way->sizes[way->got % PRED_COUNT(way->sizes)] &&
                      !memcmp(data, fill(it, way->got, size), size),
                  "each message arrives once, whole and in order");
    way->got++;
    way->bytes_got += size;
}

static void check_pending(const tally *way, uint32_t pending)
{
    venue_require(venue.unmodelled || (pending <= way->sent && way->sent - pending <= way->got),
                  "a message that is no longer pending has arrived");
}

pred_result visitor_say(visitor *it, uint32_t size)
{
    life *own = it->life ? it->life : venue.lives;
    const uint8_t *bytes = fill(own, own->up.sent, size);
    return note_sent(&own->up, size, pred_client_send_message(it->client, bytes, size));
}

pred_result venue_tell(life *it, uint32_t size)
{
    const uint8_t *bytes = fill(it, it->down.sent, size);
    pred_room *room = venue.halls[it->room].room;
    return note_sent(&it->down, size, pred_room_send_message(room, it->player, bytes, size));
}

/* --- Rooms --- */

static hall *hall_of(void *user)
{
    return (hall *)(void *)((char *)user - offsetof(hall, witness));
}

static void admit(pred_gate *gate, pred_ticket ticket, const void *token, uint32_t size, void *user)
{
    (void)gate, (void)user;
    visitor *it = &venue.visitors[*(const uint8_t *)token];
    venue_require(size == it->connect.token_size && !memcmp(token, it->token, size),
                  "the host gets the whole token");
    it->ticket = ticket;
    it->asked++;
    if (!venue.hesitates)
        pred_room_admit(venue.halls[it->token[1]].room, ticket, NULL, 0);
    if (venue.on_admit)
        venue.on_admit(it);
}

static bool join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    hall *at = hall_of(user);
    life *it = venue.moving;
    venue_require(it || (size >= 2 && venue.life_count < VENUE_LIVES), "a token is passed on");
    if (!it)
        it = venue.visitors[*(const uint8_t *)token].admitted = &venue.lives[venue.life_count++];
    const pred_player was = it->player;
    const uint32_t was_in = it->room;
    at->seats[player] = it;
    it->room = at->number;
    it->player = player;
    pred_room_spawn(room, &(pred_role){.entity = FIRST_BODY + player, .owner = player});
    pred_room_set(room, FIRST_BODY + player, BODY, &(Body){0});
    if (!venue.on_join || venue.on_join(at, player))
        return true;
    it->room = was_in;
    it->player = was;
    return false;
}

static void leave(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    life *it = hall_of(user)->seats[player];
    if (reason == PRED_LEAVE_MOVED)
        return;
    check_pending(&it->down, pred_room_pending_messages(room, player));
    it->player = 0;
    it->end = reason;
}

static void hear_player(pred_room *room, pred_player player, const void *data, uint32_t size,
                        void *user)
{
    (void)room;
    life *it = hall_of(user)->seats[player];
    note_got(it, &it->up, data, size);
    if (venue.on_message)
        venue.on_message(hall_of(user), player);
}

static void note_presence(pred_room *room, pred_player player, pred_player_presence presence,
                          void *user)
{
    (void)room;
    life *it = hall_of(user)->seats[player];
    it->loads += presence == PRED_PLAYER_LOADED;
    it->absences += presence == PRED_PLAYER_AWAY;
}

pred_result venue_move(life *it, uint32_t to)
{
    venue.moving = it;
    pred_result result =
        pred_room_move(venue.halls[it->room].room, it->player, venue.halls[to].room, NULL, 0);
    venue.moving = NULL;
    return result;
}

const Body *venue_body(const life *it)
{
    return pred_room_get(venue.halls[it->room].room, FIRST_BODY + it->player, BODY);
}

void venue_open_hall(hall *it)
{
    it->listen.gate = venue.gate;
    venue_require(pred_room_listen(&it->config, &it->listen, &it->room, NULL) == PRED_OK,
                  "a room is made");
}

/* --- Visitors --- */

/* Each has a witness of its own as its `user`. */
static wire_witness witnesses[VENUE_VISITORS];

static visitor *visitor_of(const void *user)
{
    return &venue.visitors[(const wire_witness *)user - witnesses];
}

/* No message comes before this hook, and so it is what tells one life from the next. */
static void build_level(const pred_session *session, void *user)
{
    visitor *it = visitor_of(user);
    it->level = *(const uint8_t *)session->level;
    it->life = it->admitted;
}

static void hear_room(pred_client *client, const void *data, uint32_t size, void *user)
{
    (void)client;
    life *it = visitor_of(user)->life;
    note_got(it, &it->down, data, size);
}

void venue_connect(visitor *it)
{
    uint32_t number = (uint32_t)(it - venue.visitors);
    it->connect.transport = tap_wrap(&it->tap, pred_sim_client(venue.sims[it->delivery], number));
    it->life = NULL;
    venue_require(pred_client_connect(&it->config, &it->connect, &it->client, NULL) == PRED_OK,
                  "a client is made");
}

void visitor_set_link(const visitor *it, pred_sim_conditions conditions)
{
    pred_sim_set_conditions(venue.sims[it->delivery], (uint32_t)(it - venue.visitors), &conditions,
                            NULL);
}

void visitor_break(visitor *it)
{
    it->tap.fail_call = it->tap.calls + 1;
    it->tap.fail_count = 1;
    it->tap.failure = PRED_ERROR_TRANSPORT;
}

static void play_frame(visitor *it)
{
    const life *before = it->life;
    venue_require(pred_client_update(it->client, venue.now_ns) == PRED_OK, "a client updates");
    bool afresh = false;
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(it->client, &event);) {
        if (event.kind == PRED_EVENT_JOINED) {
            it->joined = event;
            it->joins++;
            it->resumes += event.flags & PRED_RESUMING && it->left.detail != PRED_LEAVE_MOVED;
            afresh |= !(event.flags & PRED_RESUMING);
        } else if (event.kind == PRED_EVENT_LEFT) {
            it->left = event;
            it->leaves++;
        }
        it->accepted += event.kind == PRED_EVENT_VERDICT && event.verdict.outcome <= PRED_MOVED;
    }
    venue_require(afresh || it->life == before, "a client that resumes is the same player");
    if (it->life)
        check_pending(&it->life->up, pred_client_pending_messages(it->client));
}

/* --- The whole --- */

static void init_hall(hall *it, uint8_t number)
{
    it->number = number;
    pred_room_config_init(&it->config, sizeof it->config, &venue.game);
    it->config.user = &it->witness;
    it->config.hooks = (pred_room_hooks){.join = join, .leave = leave};
    it->config.level = &it->number;
    it->config.level_size = 1;
    it->config.max_players = VENUE_SEATS;
    it->config.start_tick = UINT64_C(100000) * (number % 2);
    it->config.secret[0] = 77;
    pred_listen_config_init(&it->listen, sizeof it->listen, (pred_transport){0});
    it->listen.message = hear_player;
    it->listen.presence = note_presence;
    it->listen.hold_s = 20;
}

static void init_visitor(visitor *it, uint8_t number, pred_delivery delivery)
{
    pred_client_config_init(&it->config, sizeof it->config, &venue.game);
    it->config.user = &witnesses[number];
    it->config.hooks.join = build_level;
    pred_connect_config_init(&it->connect, sizeof it->connect, (pred_transport){0});
    it->connect.token = it->token;
    it->connect.token_size = 2;
    it->connect.message = hear_room;
    it->token[0] = number;
    it->delivery = delivery;
}

void venue_init(pred_delivery delivery)
{
    memset(venue.lives, 0, venue.life_count * sizeof *venue.lives);
    memset(&venue, 0, offsetof(test_venue, lives));
    venue.life_count = 0;
    venue.now_ns = 0;
    venue.broken = NULL;
    venue.game = wire_game();
    venue.visitor_count = 1;
    pred_gate_config_init(&venue.config, sizeof venue.config);
    venue.config.admit = admit;
    for (uint32_t i = 0; i < PRED_COUNT(venue.links); i++) {
        pred_sim_config_init(&venue.links[i], sizeof venue.links[i]);
        venue.links[i].delivery = i;
        venue.links[i].max_clients = 2 * VENUE_VISITORS; /* The second half are other addresses. */
        venue.links[i].queue_bytes = 1 << 18;
        venue.links[i].queue_packets = 1024;
        venue.links[i].conditions.round_trip_ms = 100;
    }
    for (uint32_t i = 0; i < VENUE_ROOMS; i++)
        init_hall(&venue.halls[i], (uint8_t)i);
    for (uint32_t i = 0; i < VENUE_VISITORS; i++)
        init_visitor(&venue.visitors[i], (uint8_t)i, delivery);
}

void venue_open(void)
{
    pred_transport ends[PRED_COUNT(venue.links)];
    for (uint32_t i = 0; i < PRED_COUNT(ends); i++) {
        pred_sim_create(&venue.links[i], &venue.sims[i], NULL);
        ends[i] = pred_sim_server(venue.sims[i]);
    }
    pred_gate_config config = venue.config;
    config.transports = ends;
    config.transport_count = PRED_COUNT(ends);
    venue_require(pred_gate_create(&config, &venue.gate, NULL) == PRED_OK, "a gate is made");
    for (uint32_t i = 0; i < VENUE_ROOMS; i++)
        venue_open_hall(&venue.halls[i]);
    for (uint32_t i = 0; i < venue.visitor_count; i++)
        venue_connect(&venue.visitors[i]);
}

void venue_close(void)
{
    for (uint32_t i = 0; i < VENUE_VISITORS; i++)
        pred_client_destroy(venue.visitors[i].client);
    pred_gate_destroy(venue.gate);
    for (uint32_t i = 0; i < VENUE_ROOMS; i++)
        pred_room_destroy(venue.halls[i].room);
    for (uint32_t i = 0; i < PRED_COUNT(venue.sims); i++)
        pred_sim_destroy(venue.sims[i]);
}

void venue_run(int64_t duration_ns)
{
    for (int64_t end_ns = venue.now_ns + duration_ns; venue.now_ns < end_ns;) {
        venue.now_ns += VENUE_FRAME_NS;
        if (venue.gate)
            venue_require(pred_gate_update(venue.gate, venue.now_ns) == PRED_OK, "a gate updates");
        for (visitor *it = venue.visitors; it < venue.visitors + VENUE_VISITORS; it++)
            if (it->client && !it->asleep)
                play_frame(it);
    }
}
