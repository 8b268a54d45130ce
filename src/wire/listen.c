/* The room's end of the wire: admitting peers, holding them to their limits, and sending state. */
#include "base/error.h"
#include "base/maths.h"
#include "base/tick.h"
#include "wire/handshake.h"
#include "wire/viewer.h"

#include <stdio.h>

enum {
    MESSAGES_PER_TICK = 4, /* With the next, how many a peer may send in the long run. */
    MESSAGES_PER_SECOND = 100,
    UNJOINED_BURST = 64, /* Messages that a peer may send at once before it has joined. */
    CONGESTED_PARTS = 8
};

#define BURST_S 10.0 /* A player may send this long's messages at once, as after a stall. */
#define WINDOW_S 1.0 /* State in flight on an ordered stream, beyond the last round trip. */
#define LONGEST_WINDOW_S 4.0

typedef struct wire_peer {
    pd_channel channel;
    double allowance; /* Messages. */
    pred_player player;
    bool open;
} wire_peer;

/* What starts over with each session. */
typedef struct seat_session {
    wire_peer *peer; /* Null if the seat is free. */
    pred_session given;
    pred_tick welcome_tick;
    pred_tick sent_tick;
    pred_tick input_tick;    /* The newest that the core took. */
    pred_tick seen_tick;     /* The newest state that was acknowledged. */
    pred_tick reported_tick; /* The newest whose report the player has. */
    pred_tick flight_tick;   /* Unacknowledged state has been in flight since this one, or 0. */
    pred_tick lag_ticks;     /* How long the last acknowledgement took. */
    uint32_t hello_us;
    bool welcome_due;
    bool restate_due;
} seat_session;

typedef struct wire_seat {
    seat_session session;
    pd_viewer viewer;
    pd_action_log log;
} wire_seat;

typedef struct listener {
    pd_arena arena;
    pred_room *room;
    pred_room_config room_config;
    pred_listen_config config;
    pred_traffic traffic; /* Since it was last added to the stats. */
    pd_stopwatch watch;
    double message_rate_hz;
    pd_hello hello; /* What a client of this game says. */
    pd_format format;
    pd_snapshots snapshots;
    pd_parcel parcel;
    pd_action_store *action_store;
    wire_peer *peers;
    wire_seat *seats; /* By player, from 1. */
} listener;

static wire_seat *seat_of(const listener *self, pred_player player)
{
    return &self->seats[player - 1];
}

/* For a connection that is already closed. */
static void release_peer(listener *self, wire_peer *peer, pred_leave_reason reason)
{
    pred_player player = peer->player;
    peer->open = false;
    peer->player = 0;
    if (!player)
        return;
    seat_of(self, player)->session.peer = NULL;
    pred_room_leave(self->room, player, reason);
}

static void end_peer(listener *self, wire_peer *peer, pred_leave_reason reason, const char *text)
{
    pd_channel_end(&peer->channel, reason, text);
    release_peer(self, peer, reason);
}

static void open_peer(listener *self, uint32_t number)
{
    wire_peer *peer = &self->peers[number];
    release_peer(self, peer, PRED_LEAVE_TRANSPORT);
    *peer =
        (wire_peer){.channel = pd_channel_start(&self->config.transport, &self->traffic, number),
                    .allowance = UNJOINED_BURST,
                    .open = true};
}

/* Whether the transport took the message. If it broke instead, the peer is gone. */
static bool send_to_peer(listener *self, wire_peer *peer, uint8_t *data, uint32_t size)
{
    pred_result result = pd_channel_send(&peer->channel, data, size);
    if (result != PRED_OK && result != PRED_ERROR_FULL)
        end_peer(self, peer, PRED_LEAVE_TRANSPORT, "sending failed");
    return result == PRED_OK;
}

static void send_welcome(listener *self, seat_session *session)
{
    uint8_t buffer[PD_HANDSHAKE_SIZE + PD_BITS_SLACK];
    const pd_channel *channel = &session->peer->channel;
    pd_welcome welcome = {.session = session->given,
                          .tick = session->welcome_tick,
                          .message_size = channel->message_size,
                          .sent_us = session->hello_us};
    if (welcome.session.level_size)
        memcpy(welcome.level, welcome.session.level, welcome.session.level_size);
    pd_bits bits = pd_channel_begin(channel, PD_WELCOME, buffer, PD_HANDSHAKE_SIZE);
    pd_welcome_pass(&bits, &welcome);
    session->welcome_due = !send_to_peer(self, session->peer, buffer, pd_bits_finish(&bits));
}

/* Turns the peer away, with the reason, unless it plays the same game. */
static bool check_hello(listener *self, wire_peer *peer, const pd_hello *hello)
{
    const pd_hello *own = &self->hello;
    char text[PD_LINE_SIZE];
    if (hello->version != own->version) {
        (void)snprintf(text, sizeof text, "protocol version: the room has %u, this client has %u",
                       (unsigned)own->version, (unsigned)hello->version);
    } else if (hello->tick_rate_hz != own->tick_rate_hz) {
        (void)snprintf(text, sizeof text, "tick rate: the room has %u Hz, this client has %u Hz",
                       (unsigned)own->tick_rate_hz, (unsigned)hello->tick_rate_hz);
    } else if (hello->hash != own->hash) {
        uint8_t buffer[PD_SMALLEST_MESSAGE + PD_BITS_SLACK];
        pd_bits bits = pd_channel_begin(&peer->channel, PD_OUTLINE, buffer, PD_SMALLEST_MESSAGE);
        pd_outline_write(&bits, &self->format.schema, own, hello);
        pd_channel_close(&peer->channel, buffer, pd_bits_finish(&bits));
        release_peer(self, peer, PRED_LEAVE_MISMATCH);
        return false;
    } else {
        return true;
    }
    end_peer(self, peer, PRED_LEAVE_MISMATCH, text);
    return false;
}

static void admit_peer(listener *self, wire_peer *peer, const pd_hello *hello)
{
    pred_session given;
    pred_result result = pred_room_join(self->room, hello->token, hello->token_size, &given);
    if (result != PRED_OK) {
        end_peer(self, peer, PRED_LEAVE_REFUSED,
                 result == PRED_ERROR_FULL ? "the room is full" : "");
        return;
    }
    pred_tick tick = pred_room_tick(self->room);
    wire_seat *seat = seat_of(self, given.player);
    peer->player = given.player;
    peer->allowance = self->message_rate_hz * BURST_S;
    peer->channel.message_size = PD_MIN(peer->channel.message_size, hello->message_size);
    peer->channel.heard = true;
    seat->session = (seat_session){.peer = peer,
                                   .given = given,
                                   .welcome_tick = tick,
                                   .sent_tick = tick,
                                   .seen_tick = tick,
                                   .reported_tick = tick};
    pd_viewer_start(&seat->viewer, &self->format);
    pd_action_log_start(&seat->log, tick);
}

static uint32_t take_hello(listener *self, wire_peer *peer, pd_message *message)
{
    pd_hello hello = {0};
    pd_hello_pass(&message->bits, &hello);
    if (hello.version == PD_WIRE_VERSION ? !pd_bits_complete(&message->bits) : message->bits.failed)
        return PRED_DROP_MALFORMED;
    if (peer->player && (peer->channel.ordered || seat_of(self, peer->player)->session.lag_ticks))
        return PRED_DROP_OLD;
    if (!peer->player && check_hello(self, peer, &hello))
        admit_peer(self, peer, &hello);
    if (peer->player) {
        seat_session *session = &seat_of(self, peer->player)->session;
        /* Leave our own delay out of the client's round trip. */
        session->hello_us = hello.sent_us + (uint32_t)(message->waited_ns / 1000);
        send_welcome(self, session);
    }
    return PD_INTACT;
}

static void take_receipt(listener *self, wire_seat *seat, pd_receipt receipt)
{
    seat_session *session = &seat->session;
    if (receipt.tick > session->sent_tick)
        return;
    if (!session->peer->channel.ordered) {
        pd_viewer_confirm(&seat->viewer, &self->snapshots, receipt);
        if (receipt.parts & 1)
            session->reported_tick = PD_MAX(session->reported_tick, receipt.tick);
    }
    if (receipt.tick <= session->seen_tick)
        return;
    /* Only a player who reads counts as heard, so one that never does times out. */
    session->peer->channel.heard = true;
    session->seen_tick = receipt.tick;
    session->lag_ticks = pred_room_tick(self->room) - receipt.tick + 1;
    session->flight_tick = receipt.tick < session->sent_tick ? receipt.tick : 0;
}

static uint32_t take_actions(listener *self, wire_peer *peer, pd_message *message, uint32_t turn)
{
    wire_seat *seat = seat_of(self, peer->player);
    bool ordered = peer->channel.ordered;
    pd_action_message it;
    uint32_t drop = pd_actions_read(&message->bits, &self->format, &seat->log, ordered,
                                    pred_room_tick(self->room), self->action_store, &it);
    if (drop == PD_INTACT && turn == PRED_DROP_BASELINE)
        end_peer(self, peer, PRED_LEAVE_TRANSPORT, "the stream lost a message");
    if (drop != PD_INTACT || turn != PD_INTACT)
        return drop != PD_INTACT ? drop : turn;
    peer->channel.taken++;
    pred_tick seen = PD_MIN(it.receipts[0].tick, seat->session.sent_tick);
    it.actions.state_tick = seen > seat->session.welcome_tick ? seen : 0;
    it.actions.waited_ns = message->waited_ns;
    /* What the core drops, the core counts. An ordered stream's next message rests on it even so.
     */
    bool taken = pred_room_receive(self->room, peer->player, &it.actions) == PRED_OK;
    if (taken || ordered)
        pd_action_log_keep(&seat->log, &self->format, &it, ordered);
    for (uint32_t i = 0; taken && i < it.actions.input_count; i++)
        seat->session.input_tick = PD_MAX(seat->session.input_tick, it.actions.inputs[i].tick);
    take_receipt(self, seat, it.receipts[1]);
    take_receipt(self, seat, it.receipts[0]);
    return PD_INTACT;
}

static uint32_t take_control(listener *self, wire_peer *peer, pd_message *message)
{
    pd_bye bye = {0};
    if (message->kind == PD_BYE)
        pd_bye_pass(&message->bits, &bye);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    if (message->kind == PD_BYE) {
        /* A client cannot have itself logged as kicked, or as anything else that is ours to say. */
        bool mishap = bye.reason == PRED_LEAVE_TIMEOUT || bye.reason == PRED_LEAVE_TRANSPORT;
        self->config.transport.close(peer->channel.peer, self->config.transport.user);
        release_peer(self, peer, mishap ? bye.reason : PRED_LEAVE_CLOSED);
    } else if (message->kind == PD_RESTATE && peer->channel.ordered) {
        seat_of(self, peer->player)->session.restate_due = true;
    } else {
        return PRED_DROP_MALFORMED;
    }
    return PD_INTACT;
}

static uint32_t take_peer_message(listener *self, const pred_packet *packet)
{
    wire_peer *peer = &self->peers[packet->peer];
    /* A transport may have outlived the room that this peer joined. */
    bool stranger = !peer->open;
    if (stranger)
        open_peer(self, packet->peer);
    if (--peer->allowance < 0) {
        end_peer(self, peer, PRED_LEAVE_ABUSE, "too many messages");
        return PRED_DROP_FLOOD;
    }
    if (packet->size > peer->channel.message_size)
        return PRED_DROP_OVERSIZED;
    pd_message message = {.waited_ns = PD_MAX(packet->waited_ns, 0)};
    uint32_t drop = pd_channel_read(&peer->channel, packet->data, packet->size, &message);
    if (drop != PD_INTACT)
        return drop;
    if (!peer->player && !peer->channel.ordered)
        peer->channel.epoch = message.stamp;
    uint32_t turn = pd_channel_check(&peer->channel, &message);
    if (turn != PRED_DROP_EPOCH && message.kind == PD_HELLO)
        return take_hello(self, peer, &message);
    if (stranger)
        end_peer(self, peer, PRED_LEAVE_RESTART, "");
    if (turn == PRED_DROP_EPOCH || !peer->player)
        return PRED_DROP_EPOCH;
    return message.kind == PD_PLAY ? take_actions(self, peer, &message, turn)
                                   : take_control(self, peer, &message);
}

static void take_peer_packet(listener *self, const pred_packet *packet)
{
    if (packet->peer >= self->config.transport.max_peers) {
        self->traffic.drops[PRED_DROP_MALFORMED]++;
    } else if (packet->kind == PRED_PACKET_OPENED) {
        open_peer(self, packet->peer);
    } else if (packet->kind == PRED_PACKET_CLOSED) {
        release_peer(self, &self->peers[packet->peer], PRED_LEAVE_TRANSPORT);
    } else {
        uint32_t drop = take_peer_message(self, packet);
        self->traffic.bytes_received += packet->size;
        if (drop != PD_INTACT)
            self->traffic.drops[drop]++;
    }
}

static void count_room_traffic(listener *self)
{
    pred_room_count_traffic(self->room, &self->traffic);
    self->traffic = (pred_traffic){0};
}

static void listener_receive(pred_room *room, int64_t now_ns, void *user)
{
    (void)room;
    listener *self = user;
    const pred_transport *transport = &self->config.transport;
    double frame_s = pd_stopwatch_lap(&self->watch, now_ns);
    wire_peer *end = self->peers + transport->max_peers;
    /* What waited through a long frame of ours is no flood, however much it is. */
    for (wire_peer *peer = self->peers; peer < end; peer++)
        peer->allowance = PD_MIN(peer->allowance, self->message_rate_hz * BURST_S) +
                          self->message_rate_hz * frame_s;
    transport->poll(now_ns, transport->user);
    for (pred_packet packet; transport->receive(&packet, transport->user);)
        take_peer_packet(self, &packet);
    for (wire_peer *peer = self->peers; peer < end; peer++) {
        double timeout_s = peer->player ? self->config.timeout_s : self->config.join_timeout_s;
        if (peer->open && pd_channel_timed_out(&peer->channel, frame_s, timeout_s))
            end_peer(self, peer, PRED_LEAVE_TIMEOUT, "the room heard nothing");
    }
    count_room_traffic(self);
}

/* An ordered stream never drops anything, so a player who does not read must not be sent more. */
static bool has_window(const listener *self, const seat_session *session, pred_tick tick)
{
    double tick_s = self->format.schema.tick_s;
    double window_s = PD_MIN(WINDOW_S + (double)session->lag_ticks * tick_s, LONGEST_WINDOW_S);
    return !session->peer->channel.ordered || !session->flight_tick ||
           pd_tick_gap(tick, session->flight_tick) * tick_s <= window_s;
}

static void write_state(listener *self, wire_seat *seat, pred_tick tick)
{
    const seat_session *session = &seat->session;
    const pd_channel *channel = &session->peer->channel;
    pred_player player = session->given.player;
    pred_report report = {0};
    pred_room_report(self->room, player, session->reported_tick, &report);
    if (report.missed_tick <= session->reported_tick)
        report.missed_tick = 0;
    /* Past the depth, nothing is ever confirmed and all is sent in full. That must not make a slow
     * link slower. */
    bool congested =
        !channel->ordered && self->snapshots.sends >= PD_DATAGRAM_DEPTH &&
        pd_snapshots_tick(&self->snapshots, PD_DATAGRAM_DEPTH - 1) > session->seen_tick;
    pd_send_plan plan = {
        .header = {.tick = tick,
                   .input_tick = session->input_tick,
                   .restated = session->restate_due},
        .audience = {.player = player, .spare_bytes = channel->message_size / 4 * 3},
        .report = &report,
        /* A client takes nothing later until it has taken a restatement, so that cannot take turns.
         */
        .budget_bytes = session->restate_due ? 0 : self->config.state_budget_bytes,
        .most_parts = congested ? CONGESTED_PARTS : PRED_MAX_PARTS};
    plan.audience.roles = pred_room_roles(self->room, &plan.audience.role_count);
    pd_viewer_write(&seat->viewer, &self->snapshots, &self->parcel, channel, &plan);
}

static void send_state(listener *self, wire_seat *seat, pred_tick tick)
{
    seat_session *session = &seat->session;
    if (session->restate_due) {
        pd_viewer_forget(&seat->viewer, &self->snapshots);
        session->reported_tick = session->seen_tick;
        session->flight_tick = 0;
    }
    pd_viewer_survey(&seat->viewer, &self->snapshots, &self->parcel, self->room,
                     session->given.player, &self->room_config);
    wire_peer *peer = session->peer; /* The relevance hook may have removed the player. */
    if (!peer || session->welcome_due || !has_window(self, session, tick))
        return;
    write_state(self, seat, tick);
    const pd_parcel *parcel = &self->parcel;
    pd_receipt sent = {.tick = tick};
    for (uint32_t part = 0; part < parcel->part_count; part++) {
        uint32_t start = parcel->starts[part];
        if (!send_to_peer(self, peer, parcel->data + start, parcel->starts[part + 1] - start))
            break;
        sent.parts |= pd_bit(part);
    }
    if (!sent.parts || !session->peer)
        return;
    session->sent_tick = tick;
    session->restate_due = false;
    if (peer->channel.ordered) {
        pd_viewer_confirm(&seat->viewer, &self->snapshots, sent);
        session->reported_tick = tick;
        session->flight_tick = session->flight_tick ? session->flight_tick : tick;
    }
}

static void listener_send(pred_room *room, bool state_due, void *user)
{
    listener *self = user;
    pred_tick tick = pred_room_tick(room);
    state_due = state_due && tick != pd_snapshots_tick(&self->snapshots, 0);
    if (state_due)
        pd_snapshots_capture(&self->snapshots, room);
    for (wire_seat *seat = self->seats; seat < self->seats + self->room_config.max_players;
         seat++) {
        if (seat->session.peer && seat->session.welcome_due)
            send_welcome(self, &seat->session);
        if (seat->session.peer && state_due)
            send_state(self, seat, tick);
    }
    self->config.transport.flush(self->config.transport.user);
    count_room_traffic(self);
}

static void listener_left(pred_player player, pred_leave_reason reason, void *user)
{
    listener *self = user;
    wire_peer *peer = seat_of(self, player)->session.peer;
    if (!peer)
        return;
    seat_of(self, player)->session.peer = NULL;
    peer->player = 0;
    end_peer(self, peer, reason, "");
}

/* Clients keep trying, in case another room takes this one's place. */
static void listener_destroy(void *user)
{
    listener *self = user;
    const pred_transport *transport = &self->config.transport;
    for (wire_peer *peer = self->peers; peer < self->peers + transport->max_peers; peer++)
        if (peer->open)
            pd_channel_end(&peer->channel, PRED_LEAVE_RESTART, "the room has closed");
    transport->flush(transport->user);
    pd_arena_close(&self->arena);
}

void pred_listen_config_init(pred_listen_config *config, size_t size, pred_transport transport)
{
    const pred_listen_config defaults = {
        .transport = transport, .timeout_s = 10, .join_timeout_s = 5};
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static void lay_out_listener(listener *self, pd_arena *arena)
{
    const pd_channel channel = pd_channel_start(&self->config.transport, NULL, 0);
    const pd_format *format = &self->format;
    pd_format_lay_out(&self->format, arena);
    pd_snapshots_lay_out(&self->snapshots, format, &self->room_config, channel.ordered, arena);
    pd_parcel_lay_out(&self->parcel, format, channel.message_size, arena);
    self->action_store = PD_TAKE(arena, 1, pd_action_store);
    self->peers = PD_TAKE(arena, self->config.transport.max_peers, wire_peer);
    self->seats = PD_TAKE(arena, self->room_config.max_players, wire_seat);
    for (uint32_t i = 0; i < self->room_config.max_players; i++) {
        wire_seat measured;
        wire_seat *seat = self->seats ? &self->seats[i] : &measured;
        pd_viewer_lay_out(&seat->viewer, format, channel.ordered, arena);
        seat->log.lanes = PD_TAKE(arena, (size_t)PD_INPUT_LOG * format->input.count, uint32_t);
    }
}

/* The core's own refusal comes first, so that nothing is measured from a setting that is wrong. */
static pred_result check_room_config(const pred_room_config *config, pred_error *error)
{
    if (config->link.receive || config->link.send || config->link.left || config->link.destroy)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "link: must be empty, as the wire format is the link");
    pred_room *refused = NULL;
    return pred_room_memory(config) ? PRED_OK : pred_room_create(config, &refused, error);
}

static pred_result check_listen_config(const listener *plan, pred_error *error)
{
    const pred_listen_config *config = &plan->config;
    uint32_t size = pd_channel_start(&config->transport, NULL, 0).message_size;
    const pd_setting settings[] = {
        PD_SETTING(config, timeout_s, PD_SHORTEST_TIMEOUT_S, PD_LONGEST_TIMEOUT_S),
        PD_SETTING(config, join_timeout_s, PD_SHORTEST_TIMEOUT_S, PD_LONGEST_TIMEOUT_S),
    };
    uint32_t most = PD_MOST_PIECES * (size - PD_PIECE_HEADER);
    if (pd_part_limit(&plan->format) > most)
        return pd_fail(
            error, PRED_ERROR_SETTING,
            "transport.max_message_size: %u messages of %u bytes may not hold one entity "
            "with every trait",
            (unsigned)PD_MOST_PIECES, (unsigned)size);
    return pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
}

/* Checks both configs, fills `plan` from them, and measures its arena. */
static pred_result plan_listener(const pred_room_config *config, const pred_listen_config *listen,
                                 listener *plan, pred_error *error)
{
    if (!pd_sized_ready(config) || !listen)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "a config is null, or not from its init function");
    *plan = (listener){0};
    pred_room_config_init(&plan->room_config, sizeof plan->room_config, config->game);
    pred_listen_config_init(&plan->config, sizeof plan->config, (pred_transport){0});
    if (!pd_sized_take(&plan->room_config, sizeof plan->room_config, config) ||
        !pd_sized_take(&plan->config, sizeof plan->config, listen))
        return pd_fail(error, PRED_ERROR_SETTING, "size: start each config with its init function");
    pred_result result = check_room_config(&plan->room_config, error);
    if (result == PRED_OK)
        result = pd_transport_take(&plan->config.transport, &listen->transport, false, error);
    if (result == PRED_OK)
        result = pd_schema_init(&plan->format.schema, plan->room_config.game, error);
    if (result != PRED_OK)
        return result;
    pd_hello_init(&plan->hello, &plan->format.schema);
    plan->message_rate_hz = MESSAGES_PER_TICK * plan->hello.tick_rate_hz + MESSAGES_PER_SECOND;
    PD_TAKE(&plan->arena, 1, listener);
    lay_out_listener(plan, &plan->arena);
    return check_listen_config(plan, error);
}

size_t pred_room_listen_memory(const pred_room_config *config, const pred_listen_config *listen)
{
    listener plan;
    if (plan_listener(config, listen, &plan, NULL) != PRED_OK)
        return 0;
    return pred_room_memory(&plan.room_config) + pd_arena_size(&plan.arena);
}

pred_result pred_room_listen(const pred_room_config *config, const pred_listen_config *listen,
                             pred_room **room, pred_error *error)
{
    if (!room)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "room is null");
    *room = NULL;
    listener plan;
    pred_result result = plan_listener(config, listen, &plan, error);
    if (result == PRED_OK)
        result = pd_arena_open(&plan.arena, &plan.room_config.allocator, error);
    if (result != PRED_OK)
        return result;
    listener *self = PD_TAKE(&plan.arena, 1, listener);
    *self = plan;
    lay_out_listener(self, &self->arena);
    plan.room_config.link =
        (pred_room_link){listener_receive, listener_send, listener_left, listener_destroy, self};
    result = pred_room_create(&plan.room_config, room, error);
    if (result == PRED_OK)
        self->room = *room;
    else
        pd_arena_close(&plan.arena);
    return result;
}
