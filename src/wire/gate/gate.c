#include "wire/gate/gate.h"

#include "wire/gate/guests.h"
#include "wire/gate/peers.h"

enum {
    MOST_GUESTS = 1 << 20, /* Far more than a process serves; it only bounds the memory. */
    LONGEST_MAIL_QUEUE = 1 << 30
};

void pred_gate_config_init(pred_gate_config *config, size_t size)
{
    const pred_gate_config defaults = {.queue_bytes = PD_MAIL_QUEUE,
                                       .join_timeout_s = PD_DEFAULT_JOIN_TIMEOUT_S};
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static void lay_out_gate(void *handle, pd_arena *arena)
{
    pred_gate *gate = handle;
    gate->peers = PD_TAKE(arena, gate->peer_count, pd_wire_peer);
    uint8_t *hellos = pd_arena_take(arena, gate->peer_count, PD_HELLO_SIZE);
    for (size_t i = 0; hellos && i < gate->peer_count; i++)
        gate->peers[i].pieces.data = hellos + i * PD_HELLO_SIZE;
    gate->guests = PD_TAKE(arena, gate->config.max_players, pd_guest);
    for (uint32_t i = 0; i < gate->config.max_players; i++) {
        pd_mail measured;
        pd_mail_lay_out(gate->guests ? &gate->guests[i].mail : &measured, gate->config.queue_bytes,
                        arena);
    }
}

static const pd_blueprint gate_blueprint = PD_BLUEPRINT(pred_gate, lay_out_gate);

pred_result pd_gate_plan(const pred_gate_config *config, pred_gate *plan, pred_error *error)
{
    *plan = (pred_gate){0};
    pred_gate_config *own = &plan->config;
    if (!pd_sized_take(own, sizeof *own, config))
        return pd_fail(error, PRED_ERROR_SETTING,
                       "config is null, or not from pred_gate_config_init");
    const pd_setting settings[] = {
        PD_SETTING(own, transport_count, 1, PD_MOST_TRANSPORTS),
        PD_SETTING(own, max_players, 0, MOST_GUESTS),
        PD_SETTING(own, queue_bytes, own->queue_bytes ? PRED_MAX_MESSAGE_SIZE + PD_LETTER_HEAD : 0,
                   LONGEST_MAIL_QUEUE),
        PD_SETTING(own, join_timeout_s, PD_SHORTEST_TIMEOUT_S, PD_LONGEST_TIMEOUT_S),
    };
    pred_result result =
        pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
    for (uint32_t i = 0; result == PRED_OK && i < own->transport_count; i++) {
        pd_gate_transport *transport = &plan->transports[i];
        result = pd_transport_take(&transport->end, own->transports ? &own->transports[i] : NULL,
                                   false, error);
        transport->first_peer = plan->peer_count;
        plan->peer_count += transport->end.max_peers;
    }
    own->transports = NULL;
    own->max_players = own->max_players ? own->max_players : plan->peer_count;
    return result;
}

size_t pd_gate_size(pred_gate *plan)
{
    return pd_handle_size(&gate_blueprint, plan);
}

pred_gate *pd_gate_make(pred_gate *plan, pred_result *result, pred_error *error)
{
    return pd_handle_create(&gate_blueprint, plan, &plan->config.allocator, result, error);
}

pred_result pred_gate_create(const pred_gate_config *config, pred_gate **gate, pred_error *error)
{
    if (!gate)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "gate is null");
    pred_gate plan;
    pred_result result = pd_gate_plan(config, &plan, error);
    *gate = pd_gate_make(&plan, &result, error);
    return result;
}

static void flush_transports(const pred_gate *gate)
{
    for (uint32_t i = 0; i < gate->config.transport_count; i++)
        gate->transports[i].end.flush(gate->transports[i].end.user);
}

/* Ends every connection and lets go of the transports. The players stay in their rooms. */
static void close_gate(pred_gate *gate)
{
    const pd_bye bye = pd_bye_make(PRED_LEAVE_RESTART, "the room has closed");
    for (pd_guest *guest = gate->guests; guest < gate->guests + gate->config.max_players; guest++)
        if (guest->room)
            pd_guest_cut_off(guest, bye);
    for (pd_wire_peer *peer = gate->peers; peer < gate->peers + gate->peer_count; peer++)
        if (peer->stage != PD_STAGE_CLOSED)
            pd_peer_end(gate, peer, bye.reason, bye.text);
    flush_transports(gate);
    gate->config.transport_count = 0;
    gate->let_go = true;
    if (!gate->rooms)
        pd_arena_close(&gate->arena);
}

/* Whether a call that reaches every room may begin. A room's own gate runs while that is held. */
static pred_result enter_gate(const pred_gate *gate)
{
    if (!gate)
        return PRED_ERROR_ARGUMENT;
    for (const pd_gated_room *room = gate->rooms; room; room = room->next)
        if (!pd_room_is_idle(room->listener.room) ||
            (!gate->let_go && pd_room_is_held(room->listener.room)))
            return PRED_ERROR_BUSY;
    return gate->busy ? PRED_ERROR_BUSY : PRED_OK;
}

void pred_gate_destroy(pred_gate *gate)
{
    if (enter_gate(gate) == PRED_OK)
        close_gate(gate);
}

void pd_gate_add_room(pred_gate *gate, pd_gated_room *room)
{
    pd_gated_room **end = &gate->rooms;
    while (*end)
        end = &(*end)->next;
    *end = room;
    room->gate = gate;
}

void pd_gate_remove_room(pd_gated_room *room)
{
    pred_gate *gate = room->gate;
    for (pred_player player = 1; player <= room->listener.room_config.max_players; player++) {
        pd_guest *guest = pd_gated_guest(room, player);
        if (guest) {
            pd_guest_cut_off(guest, pd_bye_make(PRED_LEAVE_RESTART, "the room has closed"));
            guest->room = NULL;
        }
    }
    pd_gated_room **link = &gate->rooms;
    while (*link != room)
        link = &(*link)->next;
    *link = room->next;
    if (gate->next_room == room)
        gate->next_room = room->next;
    if (gate->let_go && !gate->rooms)
        close_gate(gate);
}

static void count_gates_traffic(pred_gate *gate)
{
    if (gate->rooms)
        pred_room_count_traffic(gate->rooms->listener.room, &gate->traffic);
    gate->traffic = (pred_traffic){0};
    for (pd_gated_room *room = gate->rooms; room; room = room->next) {
        pred_room_count_traffic(room->listener.room, &room->traffic);
        room->traffic = (pred_traffic){0};
    }
}

pred_result pred_gate_poll(pred_gate *gate, int64_t now_ns)
{
    pred_result result = enter_gate(gate);
    if (result != PRED_OK)
        return result;
    double frame_s = pd_stopwatch_lap(&gate->watch, now_ns);
    gate->now_ns = now_ns;
    gate->now_s += frame_s;
    gate->busy = true;
    pd_peers_receive(gate, frame_s);
    pd_guests_expire(gate);
    gate->busy = false;
    count_gates_traffic(gate);
    return PRED_OK;
}

pred_result pred_gate_flush(pred_gate *gate)
{
    pred_result result = enter_gate(gate);
    if (result != PRED_OK)
        return result;
    gate->busy = true;
    pd_peers_send(gate);
    gate->busy = false;
    flush_transports(gate);
    count_gates_traffic(gate);
    return PRED_OK;
}

pred_result pred_gate_update(pred_gate *gate, int64_t now_ns)
{
    pred_result result = pred_gate_poll(gate, now_ns);
    if (result != PRED_OK)
        return result;
    for (const pd_gated_room *room = gate->rooms; room; room = gate->next_room) {
        gate->next_room = room->next;
        pred_room_update(room->listener.room, now_ns);
    }
    return pred_gate_flush(gate);
}
