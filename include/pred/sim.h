/* A simulated link: seeded delay, jitter, loss, stalls and bottlenecks, in memory or around a real
 * transport. It is the library libpredict-sim, and reads no clock: time is what its ends are polled
 * with. */
#ifndef PRED_SIM_H
#define PRED_SIM_H

#include <pred/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One row of a delay trace. A packet takes the delay of the last row at or before its sending. */
typedef struct pred_sim_sample {
    float time_ms;
    float up_ms; /* Client to room. Negative is lost. */
    float down_ms;
} pred_sim_sample;

/* How a link behaves. All zeros is a perfect one. */
typedef struct pred_sim_conditions {
    /* Looped, in place of the round trip and jitter. It must outlive its use. */
    const pred_sim_sample *trace;
    uint32_t trace_count;
    float round_trip_ms; /* Each packet takes half, */
    float jitter_ms;     /* plus or minus up to this. */
    /* An ordered link sends a lost packet again a round trip later, holding up those behind it.
     * At 100 it holds everything until the conditions change. */
    float loss_pct;
    float duplicate_pct;  /* Datagrams only. */
    float stall_ms;       /* All packets are held, both ways, for the last `stall_ms` */
    float stall_every_ms; /* of every such period. */
    /* A bottleneck each way, in kbit/s with the headers of UDP or TCP. 0 is none. */
    float down_kbps;
    float up_kbps;
    /* What each holds, in thousands of bytes; 0 is 128. Past that a datagram is lost, and an
     * ordered sender gets PRED_ERROR_FULL. */
    float queue_kb;
} pred_sim_conditions;

typedef struct pred_sim_config {
    uint32_t size;
    uint32_t delivery; /* A pred_delivery; ordered. A wrapper takes its transport's. */
    pred_sim_conditions conditions;
    pred_allocator allocator;
    uint64_t seed;
    uint32_t max_clients;      /* 20. A wrapper has one. */
    uint32_t max_message_size; /* 0, the default, is 1,200 for datagrams and 16,384 if ordered. */
    uint32_t queue_bytes;      /* In flight, each way, for each client; 1 MiB. */
    uint32_t queue_packets;    /* Likewise; 4,096. Past either, sending gives PRED_ERROR_FULL. */
} pred_sim_config;

typedef struct pred_sim pred_sim;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_sim_config_init(pred_sim_config *config, size_t size);

/* A network in memory, with one server end and `max_clients` client ends. A client's peer number is
 * its index. Opening takes a round trip. A packet is sent at the time of its end's last poll, and
 * stalls and traces count from the link's first. */
PRED_API pred_result pred_sim_create(const pred_sim_config *config, pred_sim **sim,
                                     pred_error *error);

/* Puts the conditions, both ways, around a client's real transport, which must outlive it. Use
 * client end 0 in its place. */
PRED_API pred_result pred_sim_wrap(const pred_sim_config *config, pred_transport inner,
                                   pred_sim **sim, pred_error *error);

PRED_API void pred_sim_destroy(pred_sim *sim);

PRED_API pred_transport pred_sim_server(pred_sim *sim);
PRED_API pred_transport pred_sim_client(pred_sim *sim, uint32_t client);

/* Lets a wrapper pass on what has come due between its client's updates. Call it every millisecond
 * or so; otherwise each delay is rounded up to the client's next frame. */
PRED_API void pred_sim_pump(pred_sim *sim, int64_t now_ns);

/* Gives the link a clock of its own: from the first call on, its ends ignore the time that they are
 * polled with. For hosts whose clocks differ or drift; otherwise all ends must share one clock. */
PRED_API void pred_sim_set_time(pred_sim *sim, int64_t now_ns);

/* The server end forgets its connections and tells nobody, as a crashed process does. What is in
 * flight to the clients still arrives. An ordered client is closed once its next message is
 * refused; on datagrams it hears nothing more. */
PRED_API void pred_sim_restart_server(pred_sim *sim);

#define PRED_SIM_ALL_CLIENTS UINT32_MAX

/* Applies to packets sent from now on, and a new bandwidth also to those that are queued. */
PRED_API pred_result pred_sim_set_conditions(pred_sim *sim, uint32_t client,
                                             const pred_sim_conditions *conditions,
                                             pred_error *error);

/* Hears of every packet that the link will deliver, with its true delay. An opening or a closing
 * has size 0. For measuring. */
PRED_API void pred_sim_observe(pred_sim *sim,
                               void (*observe)(uint32_t client, bool up, uint32_t size,
                                               int64_t delay_ns, void *user),
                               void *user);

#ifdef __cplusplus
}
#endif

#endif
