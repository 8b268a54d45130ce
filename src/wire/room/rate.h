/* How fast a player's state may be sent, found from delay.
 *
 * The least delay lately seen is the path's own, and what a state takes beyond that is a *queue*. A
 * queue that stands shows the link's *capacity*: the rate at which bytes then arrive. The rate is
 * cut below that until the queue has gone, then climbs slowly past it, and ever faster if no
 * queue comes. So the queue is mostly empty. One that a cut does not shorten is not ours, and is
 * the path's new delay.
 *
 * A queue takes a while to measure, and meanwhile a link that has narrowed tenfold fills with
 * seconds of state. So as soon as the client says that a state is *overdue*, only small probes go
 * until it comes. Random loss is no congestion; heavy loss is.
 *
 * A transport with congestion control of its own lets no queue form, and *withholds* instead. If it
 * goes on doing so, what it takes is the capacity.
 *
 * Delay is taken on two clocks: the round trip on the room's, and the way down on the client's. A
 * queue must show on both, so neither a slow uplink nor a drifting clock passes for one. */
#ifndef PD_WIRE_ROOM_RATE_H
#define PD_WIRE_ROOM_RATE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum pd_clock_kind { PD_ROUND_TRIP, PD_WAY_DOWN, PD_CLOCKS } pd_clock_kind;

/* A state on its way, as a message of the client tells of it. */
typedef struct pd_transit {
    double sent_s;
    double delays_s[PD_CLOCKS]; /* Each has an unknown constant in it. */
    uint64_t bytes;             /* Of that state. */
    uint64_t sent, delivered;   /* Bytes of the connection, through it. */
    double queue_s;             /* Worked out here. */
} pd_transit;

/* The least of a figure over the last one or two stretches of time. */
typedef struct pd_least {
    double values[2];
    double serving_s[2]; /* For a delay: what the state's own size may have added to it. */
    double ends_s;
} pd_least;

typedef enum pd_rate_phase {
    PD_RATE_OPENING,  /* No capacity is known. */
    PD_RATE_DRAINING, /* After a cut. */
    PD_RATE_CLIMBING
} pd_rate_phase;

typedef struct pd_rate {
    double bytes_per_s, credit;
    double granted_s, sent_s, heard_s, arrived_s; /* When last. */
    double overdue_s; /* How late the oldest state without a receipt is. */
    bool held_back;   /* The last send left out news. */

    pd_rate_phase phase;
    double capacity;
    double share; /* Of the capacity, while climbing. */
    pd_least delays[PD_CLOCKS];
    pd_least falls; /* Of the queue, from one state to the next: the path's jitter, negated. */
    pd_transit last;
    bool measures;  /* There is a `last`. */
    bool was_clear; /* Some state has met no queue. */

    /* While a queue stands. */
    bool stands;
    pd_transit mark; /* What it is measured from. */
    double eased_s;  /* Since when less has been sent. Infinite if not yet. */
    double burst;    /* The fastest that bytes have arrived. */
    double uncut_bytes_per_s;
    pd_rate_phase uncut_phase;

    double taken, withheld; /* Bytes a second, lately. */

    pd_transit tallied; /* Where the count of loss and use began. */
    double ceiling;
    double limited_s, congested_s; /* When last. */
} pd_rate;

typedef enum pd_grant { PD_SEND_NOTHING, PD_SEND_PROBE, PD_SEND_STATE } pd_grant;

void pd_rate_start(pd_rate *rate, double now_s);

/* What may go now, of states that are due every `interval_s`. A state may take the rate's `credit`.
 * `crowded` allows only probes. */
pd_grant pd_rate_grant(pd_rate *rate, double now_s, double interval_s, bool crowded);

void pd_rate_spend(pd_rate *rate, double now_s, uint64_t bytes, bool held_back);

/* A transport of datagrams has refused so many bytes. */
void pd_rate_hear_refusal(pd_rate *rate, uint64_t bytes);

/* A receipt says that more has arrived. */
void pd_rate_hear_arrival(pd_rate *rate, pd_transit transit);

/* A message of the client's says that this state had not come after its delays. Null if all had.
 */
void pd_rate_hear_absence(pd_rate *rate, double now_s, const pd_transit *transit);

/* The rate that the link holds the player to, or 0 if it is not limiting. */
double pd_rate_limit_kbps(const pd_rate *rate, double now_s);

#endif
