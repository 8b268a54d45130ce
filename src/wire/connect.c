/* The client's end of the wire: joining, rejoining, and passing messages to and from the core. */
#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/tick.h"
#include "client/link.h"
#include "wire/actions.h"
#include "wire/handshake.h"
#include "wire/replica.h"
#include "wire/report.h"

enum { MOST_PACKETS = 8192, ACTIONS_CAPACITY = 2 * PD_LARGEST_MESSAGE };

#define HELLO_INTERVAL_S 0.2
#define KEEP_ALIVE_S 0.25
#define RESTATE_INTERVAL_S 1.0
#define RECEIPT_DELAY_TICKS 1.5 /* How long a receipt waits for input to travel with. */
#define FIRST_BACKOFF_S 0.1
#define LAST_BACKOFF_S 1.0

typedef enum connection_phase {
    PHASE_WAITING, /* For the next attempt. */
    PHASE_OPENING,
    PHASE_GREETING,
    PHASE_PLAYING,
    PHASE_OUT /* Until the host asks to rejoin. */
} connection_phase;

/* What starts over with each session. */
typedef struct connection_session {
    pd_receipt receipts[2];
    pred_tick missed_tick;
    /* If stranded: a tick whose other parts can still be taken. One of them may free the room that
     * a partial one lacked. */
    pred_tick sound_tick;
    double restate_s;   /* When to ask for all state again, if stranded. */
    uint32_t held_size; /* Of a message in the buffer that an ordered stream has yet to take. */
    bool receipt_due;
    bool stranded; /* A state of an ordered stream was not taken, and later ones rest on it. */
} connection_session;

typedef struct connection {
    pd_arena arena;
    pred_client *client;
    pred_connect_config config;
    pd_channel channel;
    pred_traffic traffic; /* Since it was last added to the stats. */
    connection_phase phase;
    connection_session session;
    pd_stopwatch watch;
    double now_s;
    double sent_s;
    double attempt_s; /* When to try next. */
    double backoff_s;
    uint32_t attempts;
    uint32_t first_epoch;
    pd_hello hello;
    pd_format format;
    pd_replica replica;
    pd_action_log log;
    pd_pieces pieces;
    pd_report_store *report_store;
    uint8_t *buffer;
} connection;

static void wait_to_rejoin(connection *self, pred_leave_reason reason)
{
    bool mishap = reason == PRED_LEAVE_TIMEOUT || reason == PRED_LEAVE_TRANSPORT ||
                  reason == PRED_LEAVE_RESTART;
    self->phase =
        mishap && !(self->config.flags & PRED_CONNECT_NO_REJOIN) ? PHASE_WAITING : PHASE_OUT;
    self->attempt_s = self->now_s + self->backoff_s;
    self->backoff_s = pd_clamp(self->backoff_s * 2, FIRST_BACKOFF_S, LAST_BACKOFF_S);
}

/* Closes our end, telling the room why if it may be listening. */
static void hang_up(connection *self, pred_leave_reason reason)
{
    const pred_transport *transport = &self->config.transport;
    if (self->phase == PHASE_GREETING || self->phase == PHASE_PLAYING)
        pd_channel_end(&self->channel, reason, "");
    else if (self->phase == PHASE_OPENING)
        transport->close(0, transport->user);
    self->phase = PHASE_OUT;
}

static void lose_connection(connection *self, pred_leave_reason reason, const char *text)
{
    hang_up(self, reason);
    wait_to_rejoin(self, reason);
    pred_client_leave(self->client, reason, text && *text ? text : NULL);
}

static void attempt_connection(connection *self)
{
    const pred_transport *transport = &self->config.transport;
    self->channel = pd_channel_start(transport, &self->traffic, 0);
    self->channel.epoch =
        (uint32_t)pd_low_bits(self->first_epoch + self->attempts++, PD_EPOCH_BITS);
    self->pieces.name = 0;
    if (transport->open(transport->user) == PRED_OK)
        self->phase = PHASE_OPENING;
    else
        lose_connection(self, PRED_LEAVE_TRANSPORT, "the connection could not be started");
}

/* Whether the transport took the message. If it broke instead, the connection is over. */
static bool send_buffer(connection *self, uint32_t size)
{
    pred_result result = pd_channel_send(&self->channel, self->buffer, size);
    self->sent_s = self->now_s;
    if (result != PRED_OK && result != PRED_ERROR_FULL)
        lose_connection(self, PRED_LEAVE_TRANSPORT, "sending failed");
    return result == PRED_OK;
}

static uint32_t now_us(const connection *self)
{
    return (uint32_t)fmod(self->now_s * 1e6, 4294967296.0);
}

static void send_hello(connection *self)
{
    pd_bits bits = pd_channel_begin(&self->channel, PD_HELLO, self->buffer, ACTIONS_CAPACITY);
    self->hello.message_size = self->channel.message_size;
    self->hello.sent_us = now_us(self);
    pd_hello_pass(&bits, &self->hello);
    self->session.held_size = pd_bits_finish(&bits);
    if (send_buffer(self, self->session.held_size))
        self->session.held_size = 0;
}

static uint32_t take_welcome(connection *self, pd_message *message)
{
    pd_welcome welcome = {0};
    pd_welcome_pass(&message->bits, &welcome);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    if (self->phase != PHASE_GREETING)
        return PRED_DROP_OLD;
    int64_t round_trip_ns = (int64_t)(now_us(self) - welcome.sent_us) * 1000 - message->waited_ns;
    welcome.session.round_trip_ns = PD_MAX(round_trip_ns, 0);
    self->phase = PHASE_PLAYING;
    self->channel.message_size = PD_MIN(self->channel.message_size, welcome.message_size);
    self->session = (connection_session){.receipts = {{.tick = welcome.tick}}};
    pd_action_log_start(&self->log, welcome.tick);
    pd_replica_clear(&self->replica);
    pred_client_join(self->client, &welcome.session);
    return PD_INTACT;
}

/* A bye, or an outline, which is a bye that leaves it to the client to name a mismatch. */
static uint32_t take_bye(connection *self, pd_message *message)
{
    pd_bye bye = {.reason = PRED_LEAVE_MISMATCH};
    if (message->kind == PD_OUTLINE)
        pd_outline_read(&message->bits, &self->format.schema, bye.text);
    else
        pd_bye_pass(&message->bits, &bye);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    self->phase = PHASE_OPENING; /* So that we close without a bye of our own. */
    lose_connection(self, bye.reason, bye.text);
    return PD_INTACT;
}

static void note_part(connection *self, const pd_part_header *header)
{
    connection_session *session = &self->session;
    if (header->tick != session->receipts[0].tick) {
        session->receipts[1] = session->receipt_due ? session->receipts[0] : (pd_receipt){0};
        session->receipts[0] = (pd_receipt){.tick = header->tick};
    }
    if (!self->replica.partial)
        session->receipts[0].parts |= pd_bit(header->index);
    session->receipt_due = true;

    self->backoff_s = 0;
    self->channel.heard = true;
    pd_replica_commit(&self->replica, header->tick);
    if (!self->channel.ordered)
        pd_action_log_confirm(&self->log, header->input_tick);
}

static bool give_report(connection *self, pred_report *report)
{
    report->missed_tick = PD_MAX(report->missed_tick, self->session.missed_tick);
    if (pred_client_receive_report(self->client, report) != PRED_OK)
        return false;
    self->session.missed_tick = report->missed_tick;
    return true;
}

/* Reads a part's records and hands all of it to the core. What the core drops, the core counts.
 * `turn` is what pd_channel_check made of it. */
static uint32_t give_part(connection *self, pd_message *message, const pd_part_header *header,
                          pred_report *report, uint32_t turn)
{
    connection_session *session = &self->session;
    pred_state state = {.tick = header->tick,
                        .input_tick = header->input_tick,
                        .waited_ns = message->waited_ns,
                        .omitted = header->whole ? PRED_OMITTED_UNCHANGED : PRED_OMITTED_UNKNOWN,
                        .part = header->index,
                        .part_count = header->last + 1};
    uint32_t drop = pd_replica_read(&self->replica, &message->bits, &state);
    if (drop == PRED_DROP_MALFORMED)
        return drop;
    drop = turn == PD_INTACT ? drop : turn;
    bool taken = drop == PD_INTACT && (header->index > 0 || give_report(self, report)) &&
                 pred_client_receive_state(self->client, &state) == PRED_OK;
    if (taken) {
        self->channel.taken = message->stamp + 1;
        session->stranded &= !header->restated;
        note_part(self, header);
    }
    if (taken && !self->replica.partial)
        return PD_INTACT;
    session->stranded = self->channel.ordered;
    session->sound_tick = taken ? header->tick : 0;
    session->restate_s = self->now_s;
    return taken ? PRED_DROP_OVERSIZED : drop;
}

static uint32_t take_part(connection *self, pd_message *message, uint32_t turn)
{
    const connection_session *session = &self->session;
    const pd_receipt *newest = &session->receipts[0];
    pd_part_header header = {0};
    pred_report report = {0};
    pd_part_header_pass(&message->bits, &header, newest->tick);
    if (header.index == 0)
        pd_report_read(&message->bits, &self->format, header.tick, self->report_store, &report);
    report.waited_ns = message->waited_ns;
    if (message->bits.failed)
        return PRED_DROP_MALFORMED;
    if (header.tick == newest->tick && newest->parts & pd_bit(header.index))
        return PRED_DROP_OLD;
    /* The state is overtaken, but how its input arrived is still news. */
    if (header.tick < newest->tick)
        return header.index > 0 || give_report(self, &report) ? PRED_DROP_OLD : PD_INTACT;
    if (session->stranded && !header.restated && header.tick != session->sound_tick)
        return PRED_DROP_BASELINE;
    return give_part(self, message, &header, &report, session->stranded ? PD_INTACT : turn);
}

static uint32_t take_message(connection *self, const pred_packet *packet)
{
    pd_message message = {.waited_ns = PD_MAX(packet->waited_ns, 0)};
    uint32_t drop = pd_channel_read(&self->channel, packet->data, packet->size, &message);
    if (drop == PD_INTACT && message.kind == PD_PIECE &&
        pd_channel_check(&self->channel, &message) == PD_INTACT) {
        uint32_t size = 0;
        drop = pd_pieces_add(&self->pieces, &message.bits, &size);
        if (!size)
            return drop;
        drop = pd_channel_read(&self->channel, self->pieces.data, size, &message);
    }
    if (drop != PD_INTACT)
        return drop;
    uint32_t turn = pd_channel_check(&self->channel, &message);
    if (turn == PRED_DROP_EPOCH || (self->phase != PHASE_GREETING && self->phase != PHASE_PLAYING))
        return PRED_DROP_EPOCH;
    if (message.kind == PD_WELCOME)
        return take_welcome(self, &message);
    if (message.kind == PD_BYE || message.kind == PD_OUTLINE)
        return take_bye(self, &message);
    if (self->phase != PHASE_PLAYING)
        return PRED_DROP_EPOCH;
    return message.kind == PD_PLAY ? take_part(self, &message, turn) : PRED_DROP_MALFORMED;
}

static void take_packet(connection *self, const pred_packet *packet)
{
    if (packet->kind == PRED_PACKET_MESSAGE) {
        uint32_t drop =
            packet->size > PD_LARGEST_MESSAGE ? PRED_DROP_OVERSIZED : take_message(self, packet);
        self->traffic.bytes_received += packet->size;
        if (drop != PD_INTACT)
            self->traffic.drops[drop]++;
    } else if (packet->kind == PRED_PACKET_OPENED && self->phase == PHASE_OPENING) {
        self->phase = PHASE_GREETING;
        self->channel.heard = true;
        send_hello(self);
    } else if (packet->kind == PRED_PACKET_CLOSED && self->phase != PHASE_WAITING &&
               self->phase != PHASE_OUT) {
        char text[PD_LINE_SIZE];
        pd_text_copy(text, sizeof text, packet->data, packet->size);
        self->phase = PHASE_OUT;
        lose_connection(self, PRED_LEAVE_TRANSPORT, text);
    }
}

static void count_client_traffic(connection *self)
{
    pred_client_count_traffic(self->client, &self->traffic);
    self->traffic = (pred_traffic){0};
}

static void connection_receive(pred_client *client, int64_t now_ns, void *user)
{
    connection *self = user;
    const pred_transport *transport = &self->config.transport;
    if (!self->watch.started)
        self->first_epoch = (uint32_t)pd_hash(self->hello.hash, (uint64_t)now_ns);
    double frame_s = pd_stopwatch_lap(&self->watch, now_ns);
    self->now_s += frame_s;
    pred_clock clock = {.size = sizeof clock};
    if (self->phase == PHASE_PLAYING && pred_client_clock(client, &clock) == PRED_OK &&
        !clock.player)
        hang_up(self, PRED_LEAVE_CLOSED); /* The host has left. */

    transport->poll(now_ns, transport->user);
    pred_packet packet;
    for (uint32_t i = 0; i < MOST_PACKETS && transport->receive(&packet, transport->user); i++)
        take_packet(self, &packet);
    if (self->phase != PHASE_WAITING && self->phase != PHASE_OUT &&
        pd_channel_timed_out(&self->channel, frame_s, self->config.timeout_s))
        lose_connection(self, PRED_LEAVE_TIMEOUT, "the room does not answer");
    if (self->phase == PHASE_WAITING && self->now_s >= self->attempt_s)
        attempt_connection(self);
    count_client_traffic(self);
}

static void send_actions(connection *self, pred_actions rest)
{
    connection_session *session = &self->session;
    bool ordered = self->channel.ordered;
    do {
        pd_action_message message = {{session->receipts[0], session->receipts[1]}, rest};
        pd_bits bits = pd_channel_begin(&self->channel, PD_PLAY, self->buffer, ACTIONS_CAPACITY);
        pd_actions_write(&bits, self->channel.message_size, &self->format, &self->log, ordered,
                         &message);
        pd_action_log_keep(&self->log, &self->format, &message, ordered);
        session->receipts[1].parts = 0;
        session->receipt_due = false;
        rest.input_count -= message.actions.input_count;
        if (rest.input_count)
            rest.inputs += message.actions.input_count;
        /* The room refuses a command that a later one overtakes, so on datagrams the rest wait. */
        rest.command_count = ordered ? rest.command_count - message.actions.command_count : 0;
        if (rest.command_count)
            rest.commands += message.actions.command_count;
        uint32_t size = pd_bits_finish(&bits);
        if (send_buffer(self, size))
            continue;
        /* An ordered stream carries everything once, so it cannot go on without this message. */
        session->held_size = ordered ? size : 0;
        if (ordered && self->phase == PHASE_PLAYING && rest.input_count + rest.command_count)
            lose_connection(self, PRED_LEAVE_TRANSPORT, "the transport takes no more");
        return;
    } while (rest.input_count + rest.command_count);
}

static void send_play(connection *self)
{
    connection_session *session = &self->session;
    if (session->held_size && !send_buffer(self, session->held_size))
        return;
    session->held_size = 0;
    pred_actions actions = {0};
    double patience_s =
        session->receipt_due ? RECEIPT_DELAY_TICKS * self->format.schema.tick_s : KEEP_ALIVE_S;
    if (pred_client_take_actions(self->client, self->config.transport.delivery, &actions))
        send_actions(self, actions);
    else if (self->now_s - self->sent_s >= patience_s)
        send_actions(self, (pred_actions){0});
    if (session->stranded && self->now_s >= session->restate_s && !session->held_size &&
        self->phase == PHASE_PLAYING) {
        pd_bits bits = pd_channel_begin(&self->channel, PD_RESTATE, self->buffer, ACTIONS_CAPACITY);
        if (send_buffer(self, pd_bits_finish(&bits)))
            session->restate_s = self->now_s + RESTATE_INTERVAL_S;
    }
}

static void connection_send(pred_client *client, void *user)
{
    (void)client;
    connection *self = user;
    bool hello_lost = self->session.held_size ||
                      (!self->channel.ordered && self->now_s - self->sent_s >= HELLO_INTERVAL_S);
    if (self->phase == PHASE_GREETING && hello_lost)
        send_hello(self);
    else if (self->phase == PHASE_PLAYING)
        send_play(self);
    self->config.transport.flush(self->config.transport.user);
    count_client_traffic(self);
}

static void connection_destroy(void *user)
{
    connection *self = user;
    hang_up(self, PRED_LEAVE_CLOSED);
    if (self->attempts)
        self->config.transport.flush(self->config.transport.user);
    pd_arena_close(&self->arena);
}

pred_result pred_client_rejoin(pred_client *client)
{
    const pred_client_link *link = client ? pd_client_link(client) : NULL;
    if (!link || link->destroy != connection_destroy)
        return PRED_ERROR_ARGUMENT;
    connection *self = link->user;
    if (self->phase == PHASE_PLAYING &&
        pred_client_leave(client, PRED_LEAVE_CLOSED, NULL) == PRED_ERROR_BUSY)
        return PRED_ERROR_BUSY;
    hang_up(self, PRED_LEAVE_CLOSED);
    self->config.transport.flush(self->config.transport.user);
    self->phase = PHASE_WAITING;
    self->attempt_s = self->now_s;
    return PRED_OK;
}

void pred_connect_config_init(pred_connect_config *config, size_t size, pred_transport transport)
{
    const pred_connect_config defaults = {.transport = transport, .timeout_s = 10};
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static void lay_out_connection(connection *self, pd_arena *arena)
{
    pd_format_lay_out(&self->format, arena);
    pd_replica_lay_out(&self->replica, &self->format,
                       self->config.transport.delivery == PRED_ORDERED, arena);
    self->log.lanes = PD_TAKE(arena, (size_t)PD_INPUT_LOG * self->format.input.count, uint32_t);
    self->pieces.capacity = pd_part_limit(&self->format);
    self->pieces.data = PD_TAKE(arena, self->pieces.capacity, uint8_t);
    self->report_store = PD_TAKE(arena, 1, pd_report_store);
    self->buffer = PD_TAKE(arena, ACTIONS_CAPACITY + PD_BITS_SLACK, uint8_t);
}

/* Checks both configs, fills `core` and `plan` from them, and measures the plan's arena. */
static pred_result plan_connection(const pred_client_config *config,
                                   const pred_connect_config *connect, pred_client_config *core,
                                   connection *plan, pred_error *error)
{
    if (!pd_sized_ready(config) || !connect)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "a config is null, or not from its init function");
    *plan = (connection){0};
    pred_client_config_init(core, sizeof *core, config->game);
    pred_connect_config_init(&plan->config, sizeof plan->config, (pred_transport){0});
    if (!pd_sized_take(core, sizeof *core, config) ||
        !pd_sized_take(&plan->config, sizeof plan->config, connect))
        return pd_fail(error, PRED_ERROR_SETTING, "size: start each config with its init function");
    if (core->link.receive || core->link.send || core->link.destroy)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "link: must be empty, as the wire format is the link");
    if (core->flags & PRED_CLIENT_SEQUENCE)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "flags: a room does not serve PRED_CLIENT_SEQUENCE");
    const pred_connect_config *own = &plan->config;
    const pd_setting settings[] = {
        PD_SETTING(own, flags, 0, PRED_CONNECT_NO_REJOIN),
        PD_SETTING(own, token_size, 0, own->token ? PRED_MAX_TOKEN_SIZE : 0),
        PD_SETTING(own, timeout_s, PD_SHORTEST_TIMEOUT_S, PD_LONGEST_TIMEOUT_S),
    };
    pred_result result =
        pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
    if (result == PRED_OK)
        result = pd_transport_take(&plan->config.transport, &connect->transport, true, error);
    if (result == PRED_OK)
        result = pd_schema_init(&plan->format.schema, core->game, error);
    if (result != PRED_OK)
        return result;
    pd_hello_init(&plan->hello, &plan->format.schema);
    plan->hello.token_size = own->token_size;
    if (own->token_size)
        memcpy(plan->hello.token, own->token, own->token_size);
    PD_TAKE(&plan->arena, 1, connection);
    lay_out_connection(plan, &plan->arena);
    return PRED_OK;
}

size_t pred_client_connect_memory(const pred_client_config *config,
                                  const pred_connect_config *connect)
{
    pred_client_config core;
    connection plan;
    if (plan_connection(config, connect, &core, &plan, NULL) != PRED_OK)
        return 0;
    size_t size = pred_client_memory(&core);
    return size ? size + pd_arena_size(&plan.arena) : 0;
}

pred_result pred_client_connect(const pred_client_config *config,
                                const pred_connect_config *connect, pred_client **client,
                                pred_error *error)
{
    if (!client)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "client is null");
    *client = NULL;
    pred_client_config core;
    connection plan;
    pred_result result = plan_connection(config, connect, &core, &plan, error);
    if (result == PRED_OK)
        result = pd_arena_open(&plan.arena, &core.allocator, error);
    if (result != PRED_OK)
        return result;
    connection *self = PD_TAKE(&plan.arena, 1, connection);
    *self = plan;
    lay_out_connection(self, &self->arena);
    core.link = (pred_client_link){connection_receive, connection_send, connection_destroy, self};
    result = pred_client_create(&core, client, error);
    if (result == PRED_OK)
        self->client = *client;
    else
        pd_arena_close(&plan.arena);
    return result;
}
