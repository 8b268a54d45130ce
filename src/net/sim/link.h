/* A simulated link's state. Each client has a pipe up and a pipe down. Their far side is the
 * server end or, in a wrapper, the real transport. */
#ifndef PD_SIM_LINK_H
#define PD_SIM_LINK_H

#include "net/sim/pipe.h"

typedef enum pd_side_state { PD_SIDE_CLOSED, PD_SIDE_OPENING, PD_SIDE_OPEN } pd_side_state;

/* What one side knows of a client's latest connection. */
typedef struct pd_side {
    pd_pipe out;
    uint32_t connection;
    pd_side_state state;
    bool forgotten; /* The server restarted, and the client has not been told. */
} pd_side;

typedef struct pd_link {
    pred_sim *sim;
    pd_path path;
    pd_side client, server; /* The client's and the server's. */
    int64_t now_ns;         /* Of the client's last poll. */
    bool polled;
    uint8_t *buffer; /* The client's last packet. */
} pd_link;

struct pred_sim {
    pd_arena arena;
    pred_sim_config config;
    pred_transport inner; /* All zeros unless this is a wrapper. */
    pd_observer observer;
    pd_link *links;

    int64_t origin_ns; /* The host's time at the first poll. All others count from it. */
    int64_t latest_ns;
    bool started, own_clock;

    int64_t now_ns; /* Of the far side's last poll. */
    uint32_t next_link;
    uint8_t *buffer; /* The far side's last packet. */
};

/* Turns the host's time into the link's. */
int64_t pd_sim_time(pred_sim *sim, int64_t host_ns);

/* Sends an opening or a close. `reason` may be null. */
void pd_side_signal(pd_side *side, pred_packet_kind kind, const char *reason, int64_t now_ns);

/* Hands a wrapper's transport the packets that are due by `now_ns`. */
void pd_wrapper_pass_up(pred_sim *sim, int64_t now_ns);

#endif
