/* examples/run: bots play a predicted game, and the harness says how it went. */
#include "diagnosis.h"
#include "fail.h"
#include "harness.h"

#include <stdlib.h>

static const figure_row rows[] = {
    {"Player ticks", "ticks", "", 0},
    {"Lead over the room", "lead_ticks", "ticks", 2},
    {"  the link's trip", "trip_ticks", "ticks", 2},
    {"  the wait that prediction adds", "wait_ticks", "ticks", 2},
    {"Input that came too late", "late_input_pct", "%", 2},
    {"Other players are drawn after", "peer_delay_ms", "ms", 0},
    {"States that were as predicted", "suppressed", "", 0},
    {"Corrections", "corrections", "", 0},
    {"cause:", "causes", "", 0},
    {"Mean error when mispredicted", "error_mean_m", "m", 2},
    {"Drawn error, 99th percentile", "drawn_error_p99_m", "m", 2},
    {"Moves to another room", "moves", "", 0},
    {"Seats taken back", "resumes", "", 0},
    {"Commands sent", "commands_sent", "", 0},
    {"  ran on their own tick", "commands_accepted", "", 0},
    {"Shots judged as they were seen", "shots_within_2cm_pct", "%", 1},
    {"Sent by each bot", "up_bytes_per_tick", "bytes a tick", 1},
    {"Received by each bot", "down_bytes_per_tick", "bytes a tick", 1},
    {"All agree with the room at rest", "converged", "", 0},
};

static void print_title(const options *chosen)
{
    static const char *const transports[] = {"WebSocket", "ENet", "QUIC", "a link in memory",
                                             "WebSocket, ENet and a link in memory"};
    printf("%u bot%s in %s %s for %g s, over %s, with ", chosen->bots, chosen->bots == 1 ? "" : "s",
           chosen->connect ? "the room at" : "scene",
           chosen->connect ? chosen->connect : chosen->scene->name, chosen->seconds,
           transports[chosen->transport]);
    if (chosen->trace)
        puts("the delays of a trace");
    else
        printf("a simulated %g ms round trip\n", chosen->rtt_ms);
    if (chosen->scene->series && !chosen->relay && !chosen->connect)
        puts("Input is not relayed. Add --relay to play it as the window and the room do.");
}

static int run(const options *chosen)
{
    pred_error error;
    if (!diagnosis_check_options(chosen, &error))
        return fail_exit(&error);
    if (chosen->self_check || chosen->replay)
        return chosen->replay ? diagnosis_replay(chosen) : diagnosis_self_check(chosen);
    cJSON *figures = harness_run(chosen, stderr, &error);
    if (!figures)
        return fail_exit(&error);
    if (!chosen->json)
        print_title(chosen);
    figures_print(figures, chosen->json, rows, PRED_COUNT(rows));

    const bool converged = cJSON_IsTrue(cJSON_GetObjectItem(figures, "converged"));
    const char *trouble = cJSON_GetStringValue(cJSON_GetObjectItem(figures, "last_disconnect"));
    if (!converged && trouble)
        fprintf(stderr, "A bot is not in the room: %s\n", trouble);
    const bool unrecorded = cJSON_HasObjectItem(figures, "recording_error");
    cJSON_Delete(figures);
    if (unrecorded)
        return fail_exit(&error);
    return converged ? EXIT_SUCCESS : EXIT_NOT_CONVERGED;
}

int main(int argc, const char **argv)
{
    options chosen;
    pred_error error;
    const int status =
        options_parse(&chosen, PROGRAM_BOTS, argc, argv, &error) ? run(&chosen) : fail_exit(&error);
    options_free(&chosen);
    return status;
}
