#include "wire/room/listener.h"

void pd_listener_lay_out(pd_listener *self, pd_arena *arena)
{
    const pd_format *format = &self->format;
    pd_format_lay_out(&self->format, arena);
    pd_streamer_lay_out(&self->streamer, format, &self->room_config, &self->config,
                        self->message_size, arena);
    pd_turn_values_lay_out(self->turn_values, &self->streamer.snapshots, arena);
    self->action_store = PD_TAKE(arena, 1, pd_action_store);
    self->seats = PD_TAKE(arena, self->room_config.max_players, pd_wire_seat);
    for (uint32_t i = 0; i < self->room_config.max_players; i++) {
        pd_wire_seat measured;
        pd_wire_seat *seat = self->seats ? &self->seats[i] : &measured;
        pd_viewer_lay_out(&seat->stream.viewer, &format->schema, &self->room_config, arena);
        seat->log.lanes =
            PD_TAKE(arena, (size_t)PD_INPUT_LOG * format->input.lanes.count, uint32_t);
    }
}

void pd_listener_start(pd_listener *self, pred_player player, pd_channel *channel,
                       const pd_hello *hello, double now_s, pd_welcome *welcome)
{
    pd_wire_seat *seat = pd_listener_seat(self, player);
    self->streamer.now_s = now_s;
    seat->welcome_tick = pred_room_tick(self->room);
    seat->welcomed = false;
    pd_stream_start(&seat->stream, &self->streamer, player, channel, hello);
    pd_action_log_start(&seat->log, seat->welcome_tick);

    *welcome = (pd_welcome){.session = pd_room_session(self->room, player),
                            .tick = seat->welcome_tick,
                            .message_size = channel->message_size,
                            .send_rate_hz = self->room_config.send_rate_hz,
                            .relays = self->streamer.snapshots.relays,
                            .takes_messages = self->config.message != NULL};
    memcpy(welcome->level, welcome->session.level, welcome->session.level_size);
}

void pd_listener_stop(pd_listener *self, pred_player player)
{
    pd_listener_seat(self, player)->stream.channel = NULL;
}

uint32_t pd_listener_take_actions(pd_listener *self, pred_player player, pd_message *message,
                                  uint32_t envelope_drop, double now_s)
{
    pd_wire_seat *seat = pd_listener_seat(self, player);
    pd_channel *channel = seat->stream.channel;
    pd_action_message it;
    uint32_t drop = pd_actions_read(&message->bits, &self->format, &seat->log, channel->ordered,
                                    pred_room_tick(self->room), self->action_store, &it);
    channel->broken |= drop == PD_INTACT && envelope_drop == PRED_DROP_BASELINE;
    if (drop != PD_INTACT || envelope_drop != PD_INTACT)
        return drop != PD_INTACT ? drop : envelope_drop;
    channel->taken++;
    const pd_sends *sends = &seat->stream.viewer.sends;
    pred_tick seen = PD_MIN(it.feedback.receipts[0].tick, pd_sends_at(sends, sends->newest)->tick);
    it.actions.state_tick = seen > seat->welcome_tick ? seen : 0;
    it.actions.waited_ns = message->waited_ns;
    /* What the core drops, the core counts. An ordered stream's next message rests on it even so.
     */
    bool taken = pred_room_receive(self->room, player, &it.actions) == PRED_OK;
    if (taken || channel->ordered)
        pd_action_log_keep(&seat->log, &self->format, &it, channel->ordered);
    for (uint32_t i = 0; taken && i < it.actions.input_count; i++)
        seat->stream.input_tick = PD_MAX(seat->stream.input_tick, it.actions.inputs[i].tick);
    /* Only a player who reads counts as heard, so one that never does times out. */
    self->streamer.now_s = now_s;
    double heard_s = now_s - (double)message->waited_ns * 1e-9;
    channel->heard |= pd_stream_hear(&seat->stream, &self->streamer, &it.feedback, heard_s);
    return PD_INTACT;
}

void pd_listener_send_states(pd_listener *self, double now_s)
{
    if (pred_room_tick(self->room) == self->streamer.snapshots.tick)
        return;
    self->streamer.now_s = now_s;
    pd_streamer_capture(&self->streamer);
    pd_wire_seat *end = self->seats + self->room_config.max_players;
    for (pd_wire_seat *seat = self->seats; seat < end; seat++) {
        if (seat + 1 < end && seat[1].stream.channel)
            pd_stream_prefetch(&seat[1].stream, &self->streamer);
        if (seat->stream.channel)
            pd_stream_send(&seat->stream, &self->streamer, seat->welcomed);
    }
}

bool pd_listener_find_turn(void *user, const pred_command *command, pred_entity entity,
                           uint32_t trait, pd_drawn_between *drawn)
{
    pd_listener *self = user;
    const pd_wire_seat *seat = pd_listener_seat(self, command->player);
    /* The host may have seated a player of its own. */
    return seat->stream.channel &&
           pd_find_turn(&seat->stream.viewer, seat->stream.longest_wait, &command->seen, entity,
                        trait, self->turn_values, drawn);
}
