#include "room/seat.h"

#include "base/maths.h"
#include "base/tick.h"
#include "world/field.h"
#include "world/input.h"

#include <string.h>

void pd_seat_lay_out(pd_seat *seat, pd_arena *arena, const pd_schema *schema,
                     uint32_t max_early_ticks, uint32_t past_ticks)
{
    uint32_t count = pd_power_of_two(max_early_ticks + schema->late_ticks + 2);
    pd_input_slot *slots = PD_TAKE(arena, count, pd_input_slot);
    uint8_t *slot_data = pd_arena_take(arena, count, schema->game.input.size);
    uint8_t *payloads =
        pd_arena_take(arena, PRED_MAX_PENDING_COMMANDS, pd_stride(schema->largest_payload));
    double *paid_until = PD_TAKE(arena, schema->game.command_type_count, double);
    pred_tick *acknowledged = PD_TAKE(arena, past_ticks + 1, pred_tick);
    if (seat)
        *seat = (pd_seat){.schema = schema,
                          .slots = slots,
                          .slot_data = slot_data,
                          .payloads = payloads,
                          .paid_until = paid_until,
                          .acknowledged = acknowledged,
                          .slot_count = count,
                          .acknowledged_count = past_ticks + 1,
                          .max_early_ticks = max_early_ticks};
}

void pd_seat_take(pd_seat *seat, pred_tick tick)
{
    memset(&seat->taken, 0, sizeof *seat - offsetof(pd_seat, taken));
    memset(seat->paid_until, 0, seat->schema->game.command_type_count * sizeof *seat->paid_until);
    memcpy(seat->held, seat->schema->rest_input, sizeof seat->held);
    seat->taken = true;
    pd_seat_renew(seat, tick);
}

void pd_seat_renew(pd_seat *seat, pred_tick tick)
{
    seat->stats.commands[PRED_ABORTED] += seat->commands_queued - seat->commands_run;
    seat->stats.input_tick = 0;
    memset(&seat->reported, 0, sizeof *seat - offsetof(pd_seat, reported));
    memset(seat->slots, 0, seat->slot_count * sizeof *seat->slots);
    memset(seat->acknowledged, 0, seat->acknowledged_count * sizeof *seat->acknowledged);
    seat->joined_tick = tick;
}

static pd_input_slot *seat_slot(const pd_seat *seat, pred_tick tick)
{
    return &seat->slots[tick & (seat->slot_count - 1)];
}

static uint8_t *seat_slot_data(const pd_seat *seat, pred_tick tick)
{
    return seat->slot_data +
           (size_t)(tick & (seat->slot_count - 1)) * seat->schema->game.input.size;
}

/* Puts a press on the first tick, from its own or the next, that does not have one yet. */
static void schedule_press(pd_seat *seat, uint32_t press, pred_tick tick, pred_tick next)
{
    uint32_t bit = 1U << press;
    for (pred_tick at = PD_MAX(tick, next); at <= next + seat->max_early_ticks; at++) {
        if (seat_slot(seat, at)->presses & bit)
            continue;
        seat_slot(seat, at)->presses |= bit;
        if (at != tick) {
            size_t entry = seat->late_press_count++ % PD_SEAT_LOG;
            seat->late_presses[entry] = (pred_late_press){tick, at, press};
            seat->late_press_told[entry] = next;
        }
        return;
    }
}

void pd_seat_add_input(pd_seat *seat, const pred_input *input, pred_tick next, double waited_ticks)
{
    const pd_schema *schema = seat->schema;
    pred_tick tick = input->tick;
    bool remembered = tick + schema->late_ticks >= next;
    if (remembered ? seat_slot(seat, tick)->received == tick : tick <= seat->stats.input_tick)
        return;

    PD_ALIGNED uint8_t held[PRED_MAX_INPUT_SIZE];
    pd_layout_clean(&schema->game.input, input->data, held);
    uint32_t presses = pd_input_take_presses(schema, held);
    if (remembered) {
        seat_slot(seat, tick)->received = tick;
        memcpy(seat_slot_data(seat, tick), held, schema->game.input.size);
        PD_EACH_BIT (press, presses)
            schedule_press(seat, press, tick, next);
    }
    if (tick < next && tick > seat->held_tick) {
        memcpy(seat->held, held, schema->game.input.size);
        seat->held_tick = tick;
        seat->missing = 0;
    }
    seat->stats.input_tick = PD_MAX(seat->stats.input_tick, tick);
    if (!seat->untimed_tick ||
        pd_tick_gap(tick, seat->untimed_tick) + waited_ticks < seat->untimed_wait) {
        seat->untimed_tick = tick;
        seat->untimed_wait = waited_ticks;
    }
}

void pd_seat_time_arrivals(pd_seat *seat, pred_tick tick, double phase)
{
    if (!seat->untimed_tick)
        return;
    double early = pd_tick_gap(seat->untimed_tick, tick) - phase + seat->untimed_wait;
    if (!seat->arrival_tick || early < seat->early_ticks) {
        seat->arrival_tick = seat->untimed_tick;
        seat->early_ticks = early;
    }
    seat->untimed_tick = 0;
}

void pd_seat_acknowledge(pd_seat *seat, pred_tick state_tick)
{
    pred_tick *kept = &seat->acknowledged[state_tick % seat->acknowledged_count];
    *kept = PD_MAX(*kept, state_tick);
    seat->state_tick = PD_MAX(seat->state_tick, state_tick);
}

bool pd_seat_had_state_between(const pd_seat *seat, pred_tick from, pred_tick to)
{
    PD_ASSERT(to - from <= seat->acknowledged_count);
    for (pred_tick tick = from + 1; tick < to; tick++)
        if (seat->acknowledged[tick % seat->acknowledged_count] == tick)
            return true;
    return false;
}

static void log_verdict(pd_seat *seat, uint32_t id, pred_outcome outcome, uint32_t reason,
                        pred_tick tick)
{
    size_t entry = seat->verdict_count++ % PD_SEAT_LOG;
    seat->verdicts[entry] =
        (pred_verdict){.tick = tick, .command = id, .outcome = outcome, .reason = reason};
    seat->verdict_told[entry] = tick;
    seat->stats.commands[outcome]++;
}

static pred_reason judge_command(pd_seat *seat, const pred_command *command, pred_tick next,
                                 bool plausible)
{
    const pd_command_rule *rule = &seat->schema->commands[command->type];
    if (command->tick + rule->late_ticks < next)
        return PRED_REASON_LATE;
    if (!plausible || command->tick < seat->last_command_tick ||
        command->tick > next + seat->max_early_ticks)
        return PRED_REASON_MOMENT;
    if (seat->commands_queued - seat->commands_run == PRED_MAX_PENDING_COMMANDS ||
        !pd_rate_admit(rule, &seat->paid_until[command->type], (double)command->tick))
        return PRED_REASON_RATE;
    return PRED_REASON_NONE;
}

void pd_seat_add_command(pd_seat *seat, const pred_command *command, pred_tick next, bool plausible)
{
    if (command->id <= seat->last_command_id)
        return;
    /* Commands whose message was lost for good get their verdict, if they can still await one. */
    if (command->id - seat->last_command_id > PRED_MAX_PENDING_COMMANDS)
        seat->last_command_id = command->id - PRED_MAX_PENDING_COMMANDS;
    while (++seat->last_command_id < command->id)
        log_verdict(seat, seat->last_command_id, PRED_REFUSED, PRED_REASON_LATE, next);
    pred_reason reason = judge_command(seat, command, next, plausible);
    if (reason != PRED_REASON_NONE) {
        log_verdict(seat, command->id, PRED_REFUSED, reason, next);
        return;
    }
    size_t entry = seat->commands_queued++ % PRED_MAX_PENDING_COMMANDS;
    uint8_t *payload = seat->payloads + entry * pd_stride(seat->schema->largest_payload);
    pd_layout_clean(&seat->schema->game.command_types[command->type].layout, command->payload,
                    payload);
    seat->commands[entry] = *command;
    seat->commands[entry].payload = payload;
    seat->last_command_tick = command->tick;
}

uint32_t pd_seat_begin_tick(pd_seat *seat, pred_tick tick, pd_order *orders, void *user)
{
    const pd_schema *schema = seat->schema;
    pd_input_slot *slot = seat_slot(seat, tick);
    seat->stats.player_ticks++;
    if (slot->received == tick) {
        memcpy(seat->held, seat_slot_data(seat, tick), schema->game.input.size);
        seat->held_tick = tick;
        seat->missing = 0;
    } else {
        pd_input_stand_in(schema, seat->held, ++seat->missing);
        seat->missed_tick = tick;
        seat->stats.late_inputs += seat->held_tick != 0;
    }
    pd_input_prepare(schema, seat->held, slot->presses, seat->input, user);
    slot->presses = 0;

    uint32_t count = 0;
    while (count < schema->game.commands_per_tick && seat->commands_run != seat->commands_queued) {
        const pred_command *command =
            &seat->commands[seat->commands_run % PRED_MAX_PENDING_COMMANDS];
        if (command->tick > tick)
            break;
        /* Commands keep their order, so one that came in time may still wait behind late ones. */
        if (command->tick < tick && schema->commands[command->type].late_ticks == 0)
            log_verdict(seat, command->id, PRED_REFUSED, PRED_REASON_LATE, tick);
        else
            orders[count++] = (pd_order){.command = *command};
        seat->commands_run++;
    }
    return count;
}

void pd_seat_answer(pd_seat *seat, const pd_order *order, pred_tick tick)
{
    pred_outcome ran = order->command.tick == tick ? PRED_ACCEPTED : PRED_MOVED;
    log_verdict(seat, order->command.id, order->refusal ? PRED_REFUSED : ran, order->refusal, tick);
}

bool pd_seat_relay(const pd_seat *seat, pred_tick tick, pred_tick newest, uint8_t *input)
{
    const pd_schema *schema = seat->schema;
    const pd_input_slot *slot = seat_slot(seat, tick);
    if (tick == newest)
        pd_input_compose(schema, seat->held, 0, input);
    else if (slot->received == tick)
        pd_input_compose(schema, seat_slot_data(seat, tick), slot->presses, input);
    return tick == newest || slot->received == tick;
}
