/* Joining, rejoining, and passing messages to and from the core. */
#include "wire/client/connection.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "client/link.h"

/* In one update, which bounds its time under a flood. */
enum { MOST_PACKETS = 8192 };

/* On datagrams. Longer than most round trips, and a hello with a long token waits as if at this
 * many bytes a second. */
#define HELLO_INTERVAL_S 0.2
#define HELLO_RATE 8e3
#define RESTATE_INTERVAL_S 1.0  /* Time for the answer, which is the whole world, to arrive. */
#define RECEIPT_DELAY_TICKS 1.5 /* How long a receipt waits for input to travel with. */
/* The wait between attempts doubles, so that a room that is down is not flooded. It stays short,
 * so that one that comes back is soon found. */
#define FIRST_BACKOFF_S 0.1
#define LAST_BACKOFF_S 1.0

/* Closes our end, telling the room why if it may be listening. */
static void hang_up(pd_connection *self, pred_leave_reason reason)
{
    const pred_transport *transport = &self->config.transport;
    self->known &= pd_is_failure(reason) && pd_secret_is_set(self->key.secret) &&
                   !(self->config.flags & PRED_CONNECT_NO_REJOIN);
    if (self->phase == PD_PHASE_GREETING || self->phase == PD_PHASE_PLAYING)
        pd_channel_end(&self->channel, (pd_bye){.reason = reason, .held = self->known});
    else if (self->phase == PD_PHASE_OPENING)
        transport->close(0, transport->user);
    self->phase = PD_PHASE_OUT;
}

static void heed_host_leaving(pd_connection *self)
{
    if (pd_client_take_host_left(self->client))
        hang_up(self, PRED_LEAVE_CLOSED);
}

static void tell_of_leaving(const pd_connection *self, const pd_bye *bye)
{
    const pd_link_news news = {(self->phase != PD_PHASE_OUT ? PRED_RETRYING : 0U) |
                                   (self->known ? PRED_RESUMING : 0U),
                               bye->code};
    pd_client_tally(self->client)->link_limit_kbps = 0;
    pd_client_leave(self->client, bye->reason, *bye->text ? bye->text : NULL, news);
}

static void end_connection(pd_connection *self, const pd_bye *bye)
{
    hang_up(self, bye->reason);
    bool passes = pd_is_failure(bye->reason) || bye->reason == PRED_LEAVE_RESTART || bye->full;
    if (passes && !(self->config.flags & PRED_CONNECT_NO_REJOIN))
        self->phase = PD_PHASE_WAITING;
    self->attempt_s = self->now_s + self->backoff_s;
    self->backoff_s = pd_clamp(self->backoff_s * 2, FIRST_BACKOFF_S, LAST_BACKOFF_S);
    tell_of_leaving(self, bye);
}

static void lose_connection(pd_connection *self, pred_leave_reason reason, const char *text)
{
    const pd_bye bye = pd_bye_make(reason, text);
    end_connection(self, &bye);
}

/* Settles what the next hello says, and starts a channel for it in a new epoch. */
static void prepare_hello(pd_connection *self)
{
    self->channel = pd_channel_start(&self->config.transport, &self->traffic, 0);
    self->channel.epoch =
        (uint32_t)pd_low_bits(self->first_epoch + self->attempts++, PD_EPOCH_BITS);
    self->hello.message_size = self->channel.message_size;
    self->channel.message_size = PD_SMALLEST_MESSAGE; /* Until the room has said what it takes. */
    self->pieces.header = 0;
    self->turn = self->known ? self->turn + 1 : 0;
    self->hello.resume = pd_resume_make(&self->key, self->turn, self->mail.in.letters.end);
    self->hello.token_size = self->known ? 0 : self->token_size;
    memcpy(self->hello.token, self->token, self->hello.token_size);
}

static void attempt_connection(pd_connection *self)
{
    const pred_transport *transport = &self->config.transport;
    prepare_hello(self);
    if (transport->open(transport->user) == PRED_OK)
        self->phase = PD_PHASE_OPENING;
    else
        lose_connection(self, PRED_LEAVE_TRANSPORT, "the connection could not be started");
}

/* Whether the transport took the message. If it broke instead, the connection is over. */
static bool send_buffer(pd_connection *self, uint32_t size)
{
    pred_result result = pd_channel_send(&self->channel, self->buffer, size);
    self->sent_s = self->now_s;
    if (result != PRED_OK && result != PRED_ERROR_FULL)
        lose_connection(self, PRED_LEAVE_TRANSPORT, "sending failed");
    return result == PRED_OK;
}

/* Wraps; only differences are used. */
static uint32_t now_us(const pd_connection *self)
{
    return (uint32_t)fmod(self->now_s * 1e6, UINT32_MAX + 1.0);
}

static void send_hello(pd_connection *self)
{
    pd_bits bits = pd_channel_begin(&self->channel, PD_HELLO, self->buffer, PD_ACTIONS_CAPACITY);
    self->channel.cut_count = 0; /* So that the pieces of its repeats add up. */
    self->hello.sent_us = now_us(self);
    self->hello.baseline_words = self->receiver.replica.baseline_words;
    self->hello.longest_wait = (float)pd_client_longest_wait(self->client);
    pd_hello_pass(&bits, &self->hello);
    self->unsent_size = pd_bits_finish(&bits);
    if (send_buffer(self, self->unsent_size))
        self->unsent_size = 0;
}

static uint32_t take_welcome(pd_connection *self, pd_message *message)
{
    pd_welcome welcome = {0};
    pd_welcome_pass(&message->bits, &welcome);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    if (self->phase != PD_PHASE_GREETING)
        return PRED_DROP_OLD;
    /* Signed, since the waits that both sides take off may come to more than our clock saw. */
    int64_t round_trip_ns =
        (int32_t)(now_us(self) - welcome.sent_us) * INT64_C(1000) - message->waited_ns;
    welcome.session.round_trip_ns = PD_MAX(round_trip_ns, 0);
    if (!self->known)
        pd_mail_clear(&self->mail);
    if (!pd_mail_connect(&self->mail, welcome.mail, self->now_s))
        return PRED_DROP_MALFORMED;
    const pd_link_news news = {.flags = self->known ? PRED_RESUMING : 0};
    self->known = true;
    self->loaded = !(self->config.flags & PRED_CONNECT_SLOW_LOAD);
    self->loaded_told = false;
    self->key = welcome.key;
    self->room_takes_messages = welcome.takes_messages;
    self->phase = PD_PHASE_PLAYING;
    self->channel.message_size = PD_MIN(self->hello.message_size, welcome.message_size);
    self->unsent_size = 0;
    pd_action_log_start(&self->log, welcome.tick);
    pd_receiver_start(&self->receiver, &welcome, self->now_s - (double)message->waited_ns * 1e-9);
    pd_client_join(self->client, &welcome.session, news);
    return PD_INTACT;
}

/* A bye, or an outline, which is a bye that leaves it to the client to name a mismatch. */
static uint32_t take_bye(pd_connection *self, pd_message *message)
{
    pd_bye bye = {.reason = PRED_LEAVE_MISMATCH};
    if (message->kind == PD_OUTLINE)
        pd_outline_read(&message->bits, &self->format.schema, bye.text);
    else
        pd_bye_pass(&message->bits, &bye);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    bool played = self->phase == PD_PHASE_PLAYING;
    self->phase = PD_PHASE_OPENING; /* So that we close without a bye of our own. */
    /* A room that never heard our hello does not know whose seat is in question. */
    self->known &= bye.held || !played;
    end_connection(self, &bye);
    return PD_INTACT;
}

/* What the next room has sent already is taken again once it has welcomed us. */
static void follow_move(pd_connection *self)
{
    pd_intray_drop_unread(&self->mail.in);
    prepare_hello(self);
    self->phase = PD_PHASE_GREETING;
    tell_of_leaving(self, &(pd_bye){.reason = PRED_LEAVE_MOVED});
    send_hello(self);
}

static uint32_t take_mail(pd_connection *self, pd_message *message)
{
    uint32_t drop = pd_mail_take(&self->mail, message, true, self->now_s);
    self->channel.heard |= drop == PD_INTACT;
    pd_letter letter;
    while (self->phase == PD_PHASE_PLAYING && pd_intray_take(&self->mail.in, &letter)) {
        if (letter.kind == PD_LETTER_MESSAGE && self->config.message)
            self->config.message(self->client, letter.data, letter.size,
                                 pd_client_config(self->client)->user);
        else if (letter.kind == PD_LETTER_MOVE && letter.turn == self->turn)
            follow_move(self);
        heed_host_leaving(self);
    }
    if (self->phase != PD_PHASE_PLAYING || !pd_intray_is_jammed(&self->mail.in))
        return drop;
    lose_connection(self, PRED_LEAVE_ABUSE, "a message is too long");
    return PRED_DROP_OVERSIZED;
}

static uint32_t take_message(pd_connection *self, const pred_packet *packet)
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
    uint32_t envelope_drop = pd_channel_check(&self->channel, &message);
    if (envelope_drop == PRED_DROP_EPOCH ||
        (self->phase != PD_PHASE_GREETING && self->phase != PD_PHASE_PLAYING))
        return PRED_DROP_EPOCH;
    if (message.kind == PD_WELCOME)
        return take_welcome(self, &message);
    if (message.kind == PD_BYE || message.kind == PD_OUTLINE)
        return take_bye(self, &message);
    if (message.kind == PD_WAIT && self->phase == PD_PHASE_GREETING) {
        self->channel.heard = true;
        return PD_INTACT;
    }
    if (self->phase != PD_PHASE_PLAYING)
        return PRED_DROP_EPOCH;
    if (message.kind == PD_MAIL)
        return take_mail(self, &message);
    if (message.kind == PD_NOTICES)
        return pd_receiver_take_notices(&self->receiver, &message);
    if (message.kind != PD_PLAY)
        return PRED_DROP_MALFORMED;
    drop = pd_receiver_take_part(&self->receiver, &message, envelope_drop, self->now_s);
    if (self->receiver.now.receipt_count > 1)
        self->backoff_s = 0; /* A state has been taken, so the room works. */
    return drop;
}

static void greet(pd_connection *self)
{
    pred_transport *transport = &self->config.transport;
    if (transport->delivery_now)
        transport->delivery = transport->delivery_now(transport->user);
    self->channel.ordered = transport->delivery == PRED_ORDERED;
    self->channel.heard = true;
    self->phase = PD_PHASE_GREETING;
    send_hello(self);
}

static void take_packet(pd_connection *self, const pred_packet *packet)
{
    if (packet->kind == PRED_PACKET_MESSAGE) {
        uint32_t drop =
            packet->size > PD_LARGEST_MESSAGE ? PRED_DROP_OVERSIZED : take_message(self, packet);
        self->traffic.bytes_received += packet->size;
        if (drop != PD_INTACT)
            self->traffic.drops[drop]++;
    } else if (packet->kind == PRED_PACKET_OPENED && self->phase == PD_PHASE_OPENING) {
        greet(self);
    } else if (packet->kind == PRED_PACKET_CLOSED && self->phase != PD_PHASE_WAITING &&
               self->phase != PD_PHASE_OUT) {
        char text[PD_LINE_SIZE];
        pd_text_copy(text, sizeof text, packet->data, packet->size);
        self->phase = PD_PHASE_OUT;
        lose_connection(self, PRED_LEAVE_TRANSPORT, text);
    }
}

static void count_client_traffic(pd_connection *self)
{
    pred_client_count_traffic(self->client, &self->traffic);
    self->traffic = (pred_traffic){0};
}

static void connection_receive(pred_client *client, int64_t now_ns, void *user)
{
    pd_connection *self = user;
    const pred_transport *transport = &self->config.transport;
    if (!self->watch.started)
        self->first_epoch = (uint32_t)pd_hash(self->hello.hash, (uint64_t)now_ns);
    double frame_s = pd_stopwatch_lap(&self->watch, now_ns);
    self->now_s += frame_s;
    pred_clock clock = {.size = sizeof clock};
    heed_host_leaving(self);
    if (self->phase == PD_PHASE_PLAYING)
        pred_client_clock(client, &clock);

    transport->poll(now_ns, transport->user);
    pred_packet packet;
    for (uint32_t i = 0; i < MOST_PACKETS && transport->receive(&packet, transport->user); i++)
        take_packet(self, &packet);
    /* A client that started over from a far-off state has forgotten all that rests. An ordered
     * stream has restated it by then, but on datagrams only a new session sends it again. */
    bool was_running = clock.tick != 0;
    if (was_running && self->phase == PD_PHASE_PLAYING && !self->channel.ordered &&
        pred_client_clock(client, &clock) == PRED_OK && clock.player && !clock.tick)
        lose_connection(self, PRED_LEAVE_TIMEOUT, "the client has lost track of the room's time");
    if (self->phase != PD_PHASE_WAITING && self->phase != PD_PHASE_OUT &&
        pd_channel_timed_out(&self->channel, frame_s, self->config.timeout_s))
        lose_connection(self, PRED_LEAVE_TIMEOUT, "the room does not answer");
    if (self->phase == PD_PHASE_WAITING && self->now_s >= self->attempt_s)
        attempt_connection(self);
    count_client_traffic(self);
}

static void send_actions(pd_connection *self, pred_actions rest)
{
    bool ordered = self->channel.ordered;
    do {
        pd_action_message message = {.actions = rest};
        pd_receiver_give_feedback(&self->receiver, self->now_s, &message.feedback);
        pd_bits bits = pd_channel_begin(&self->channel, PD_PLAY, self->buffer, PD_ACTIONS_CAPACITY);
        pd_actions_write(&bits, self->channel.message_size, &self->format, &self->log, ordered,
                         &message);
        pd_action_log_keep(&self->log, &self->format, &message, ordered);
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
        self->unsent_size = ordered ? size : 0;
        if (ordered && self->phase == PD_PHASE_PLAYING && rest.input_count + rest.command_count)
            lose_connection(self, PRED_LEAVE_TRANSPORT, "the transport takes no more");
        return;
    } while (rest.input_count + rest.command_count);
}

static void send_play(pd_connection *self)
{
    pd_reception *reception = &self->receiver.now;
    if (self->unsent_size && !send_buffer(self, self->unsent_size))
        return;
    self->unsent_size = 0;
    pred_actions actions = {0};
    double longest_wait_s =
        reception->receipt_due ? RECEIPT_DELAY_TICKS * self->format.schema.tick_s : PD_KEEP_ALIVE_S;
    if (pred_client_take_actions(self->client, self->config.transport.delivery, &actions))
        send_actions(self, actions);
    else if (self->now_s - self->sent_s >= longest_wait_s)
        send_actions(self, (pred_actions){0});
    if (reception->needs_restate && self->now_s >= reception->restate_s && !self->unsent_size &&
        self->phase == PD_PHASE_PLAYING) {
        pd_bits bits =
            pd_channel_begin(&self->channel, PD_RESTATE, self->buffer, PD_ACTIONS_CAPACITY);
        if (send_buffer(self, pd_bits_finish(&bits)))
            reception->restate_s = self->now_s + RESTATE_INTERVAL_S;
    }
}

static void send_mail(pd_connection *self)
{
    if (self->loaded && !self->loaded_told)
        self->loaded_told = pd_outtray_add_own(&self->mail.out, PD_LETTER_LOADED, self->turn);
    pd_mail_send(&self->mail, &self->channel, self->now_s);
    if (self->channel.broken)
        lose_connection(self, PRED_LEAVE_TRANSPORT, "sending failed");
}

static void connection_send(pred_client *client, void *user)
{
    (void)client;
    pd_connection *self = user;
    double interval_s = fmax(HELLO_INTERVAL_S, self->hello.token_size / HELLO_RATE);
    bool hello_lost =
        self->unsent_size || (!self->channel.ordered && self->now_s - self->sent_s >= interval_s);
    if (self->phase == PD_PHASE_GREETING && hello_lost)
        send_hello(self);
    else if (self->phase == PD_PHASE_PLAYING)
        send_play(self);
    if (self->phase == PD_PHASE_PLAYING && !self->unsent_size)
        send_mail(self);
    self->config.transport.flush(self->config.transport.user);
    count_client_traffic(self);
}

static void connection_destroy(void *user)
{
    pd_connection *self = user;
    hang_up(self, PRED_LEAVE_CLOSED);
    if (self->attempts)
        self->config.transport.flush(self->config.transport.user);
    pd_arena_close(&self->arena);
}

pred_client_link pd_connection_link(pd_connection *self)
{
    return (pred_client_link){connection_receive, connection_send, connection_destroy, self};
}

pd_connection *pd_connection_of(const pred_client *client)
{
    const pred_client_link *link = client ? &pd_client_config(client)->link : NULL;
    return link && link->destroy == connection_destroy ? link->user : NULL;
}

pred_result pd_connection_start_over(pd_connection *self)
{
    const pd_link_news news = {.flags = PRED_RETRYING};
    heed_host_leaving(self);
    if (self->phase == PD_PHASE_PLAYING &&
        pd_client_leave(self->client, PRED_LEAVE_CLOSED, NULL, news) == PRED_ERROR_BUSY)
        return PRED_ERROR_BUSY;
    hang_up(self, PRED_LEAVE_CLOSED);
    self->config.transport.flush(self->config.transport.user);
    self->phase = PD_PHASE_WAITING;
    self->attempt_s = self->now_s;
    return PRED_OK;
}
