/* One player's input and commands, from their arrival to the tick that runs them. */
#ifndef PD_ROOM_SEAT_H
#define PD_ROOM_SEAT_H

#include "world/step.h"

#include <pred/room.h>

/* Verdicts and late presses kept for reports. A client has fewer than this unanswered. */
enum { PD_SEAT_LOG = 2 * PRED_MAX_PENDING_COMMANDS };

typedef struct pd_input_slot {
    pred_tick received; /* The tick whose input this slot holds. */
    uint32_t presses;   /* To run when its next tick comes. */
} pd_input_slot;

typedef struct pd_seat {
    const pd_schema *schema;
    pd_input_slot *slots; /* By tick, around the present. */
    uint8_t *slot_data;
    uint8_t *payloads;
    double *paid_until;      /* By command type. */
    pred_tick *acknowledged; /* The states that the player is known to have had, by tick. */
    uint32_t slot_count, acknowledged_count;
    uint32_t max_early_ticks;

    /* All from here on starts as zeros for each player, */
    bool taken;
    bool at_door;     /* It is joining or leaving, so nobody else may remove it. */
    uint64_t missing; /* Ticks in a row for which `held` has been a stand-in. */
    PD_ALIGNED uint8_t held[PRED_MAX_INPUT_SIZE];
    pred_room_stats stats;

    /* and all from here on whenever its client starts over. */
    bool reported; /* Its player has been told of a tick. */
    pred_tick joined_tick;
    pred_tick state_tick;  /* The newest state that the player has ever acknowledged. */
    pred_tick held_tick;   /* Of the input being repeated. */
    pred_tick missed_tick; /* The newest stepped without its input. */
    PD_ALIGNED uint8_t input[PRED_MAX_INPUT_SIZE]; /* As this tick's systems see it. */

    /* The input with the least time to spare: first as it waits for the clock, then for a report.
     */
    pred_tick untimed_tick, arrival_tick;
    double untimed_wait, early_ticks;

    pred_command commands[PRED_MAX_PENDING_COMMANDS];
    uint32_t commands_queued, commands_run; /* Totals, which index the ring. */
    uint32_t last_command_id;
    pred_tick last_command_tick;

    pred_verdict verdicts[PD_SEAT_LOG];
    pred_late_press late_presses[PD_SEAT_LOG];
    pred_tick verdict_told[PD_SEAT_LOG]; /* The first tick whose report must hold each. */
    pred_tick late_press_told[PD_SEAT_LOG];
    uint64_t verdict_count, late_press_count;
} pd_seat;

/* `seat` is null while the arena measures. */
void pd_seat_lay_out(pd_seat *seat, pd_arena *arena, const pd_schema *schema,
                     uint32_t max_early_ticks, uint32_t past_ticks);

void pd_seat_take(pd_seat *seat, pred_tick tick);

/* For a player whose client starts over. The input and commands that wait are dropped. */
void pd_seat_renew(pd_seat *seat, pred_tick tick);

/* `next` is the tick that the room steps next. A repeated input is ignored. */
void pd_seat_add_input(pd_seat *seat, const pred_input *input, pred_tick next, double waited_ticks);

void pd_seat_acknowledge(pd_seat *seat, pred_tick state_tick);

/* Whether the player has acknowledged a state between two of the past ticks that are kept. */
bool pd_seat_had_state_between(const pd_seat *seat, pred_tick from, pred_tick to);

/* Queues a new command or refuses it. `plausible` is false if what it claims cannot be. */
void pd_seat_add_command(pd_seat *seat, const pred_command *command, pred_tick next,
                         bool plausible);

/* Times the arrivals since the last call. `now` is `phase` ticks after `tick`. */
void pd_seat_time_arrivals(pd_seat *seat, pred_tick tick, double phase);

/* Prepares `input` for a tick, and moves its commands to `orders`. Returns how many. */
uint32_t pd_seat_begin_tick(pd_seat *seat, pred_tick tick, pd_order *orders, void *user);

/* Gives the verdict on a command that a tick was handed. */
void pd_seat_answer(pd_seat *seat, const pd_order *order, pred_tick tick);

/* The input that a coming tick has received, or that the newest one used. False if it has none. */
bool pd_seat_relay(const pd_seat *seat, pred_tick tick, pred_tick newest, uint8_t *input);

#endif
