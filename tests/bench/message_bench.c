/* How long the longest message takes, each way at once, and what it does to input. On virtual time.
 */
#include "bench.h"
#include "scenario/match/venue.h"

#include <stdio.h>

enum { RUNS = 4 };

#define SETTLING_NS INT64_C(10000000000)
#define LONGEST_FRAMES (120 * 60)

static double late_inputs(const visitor *me)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(me->client, &stats);
    return (double)stats.late_inputs;
}

static void measure_link(const char *name, pred_delivery delivery, pred_sim_conditions link)
{
    double frames = 0;
    double late = 0;
    for (uint32_t run = 0; run < RUNS; run++) {
        venue_init(delivery);
        venue.links[delivery].seed = run;
        venue.links[delivery].conditions = link;
        venue.links[delivery].conditions.round_trip_ms +=
            4.0F * (float)run; /* Each phase of a frame. */
        venue_open();
        venue_run(SETTLING_NS);
        visitor *me = venue.visitors;
        late -= late_inputs(me);
        visitor_say(me, PRED_MAX_MESSAGE_SIZE);
        venue_tell(me->life, PRED_MAX_MESSAGE_SIZE);
        for (int frame = 0; frame < LONGEST_FRAMES && !(me->life->up.got && me->life->down.got);
             frame++) {
            frames++;
            pred_client_set_input(me->client, &(Input){.move = (float)(frame % 60) / 60});
            venue_run(1);
        }
        late += late_inputs(me);
        bench_check(me->life->up.got && me->life->down.got && !venue.broken,
                    "both messages arrive");
        venue_close();
    }
    char key[64];
    const char *kind = delivery == PRED_ORDERED ? "ordered" : "datagram";
    (void)snprintf(key, sizeof key, "message_s_%s_%s", name, kind);
    bench_report(key, frames / RUNS / 60);
    (void)snprintf(key, sizeof key, "message_late_pct_%s_%s", name, kind);
    bench_report(key, 100 * late / frames);
}

void bench_messages(void)
{
    for (pred_delivery delivery = PRED_ORDERED; delivery <= PRED_DATAGRAM; delivery++) {
        measure_link("free", delivery, (pred_sim_conditions){.round_trip_ms = 100});
        measure_link(
            "1000", delivery,
            (pred_sim_conditions){.round_trip_ms = 100, .up_kbps = 1000, .down_kbps = 1000});
        measure_link("128", delivery,
                     (pred_sim_conditions){.round_trip_ms = 100, .up_kbps = 128, .down_kbps = 128});
        measure_link("lossy", delivery,
                     (pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 20, .loss_pct = 2});
    }
}
