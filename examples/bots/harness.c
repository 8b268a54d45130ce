#define _POSIX_C_SOURCE 200809L
#include "harness.h"

#include "converge.h"
#include "delay.h"
#include "diagnosis.h"
#include "downlink.h"
#include "drawn.h"
#include "fail.h"
#include "shots.h"
#include "tally.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define SLICE_S 0.1       /* How often a run looks up from the match. */
#define PATIENCE_S 2.0    /* For a room that is not there yet. */
#define LONGEST_REST_S 15 /* Time to rejoin, if the run ended in a timeout. */
#define LONGEST_JOIN_S                                                                             \
    15 /* With --from-join. After it the run begins without those who are missing. */
#define CLEAN_RTT_MS 100.0

typedef struct harness {
    match played;
    tally *counts;
    delay_meter *delays;
    shot_meter *shots;
    drawn_meter *drawing;
    judge *agreement;
    downlink received;
    FILE *status;
    double status_at_s;
} harness;

static void controlled(uint32_t bot, const scene_controls *controls, const scene_sent *sent,
                       void *user)
{
    harness *self = user;
    tally_sent(self->counts, bot, sent);
    if (self->counts->measuring && sent->shot && controls->aimed_at)
        shots_fired(self->shots, bot, sent->shot, controls->aimed_at);
}

static void updated(uint32_t bot, int64_t now_ns, void *user)
{
    harness *self = user;
    tally_bot_updated(self->counts, bot);
    delay_bot_updated(self->delays, bot, now_ns);
    drawn_bot_updated(self->drawing, bot, self->counts->measuring);
    if (self->played.resting)
        judge_bot_updated(self->agreement, bot);
}

static void heard(uint32_t bot, const pred_event *event, void *user)
{
    harness *self = user;
    tally_event(self->counts, bot, event);
}

static void room_updated(int64_t now_ns, void *user)
{
    harness *self = user;
    delay_room_updated(self->delays, now_ns);
    drawn_room_updated(self->drawing);
    if (self->played.resting)
        judge_room_updated(self->agreement);
}

static void rewound(const pred_command *shot, pred_entity entity, pred_vec3 position, void *user)
{
    harness *self = user;
    shots_rewound(self->shots, shot, entity, position);
}

static double now_s(const harness *self)
{
    return (double)match_now(&self->played) * 1e-9;
}

static void carried(uint32_t client, bool up, uint32_t size, int64_t delay_ns, void *user)
{
    (void)client;
    harness *self = user;
    const double trip_s = (double)delay_ns * 1e-9;
    const bool ordered = self->played.plan.chosen->delivery == PRED_ORDERED;
    if (up)
        delay_sent_up(self->delays, trip_s);
    else
        downlink_add(&self->received, size, ordered, now_s(self) + trip_s);
}

/* A terminal's line is rewritten in place; a log gets a new one each second. */
static void show_status(harness *self)
{
    if (!self->status || now_s(self) < self->status_at_s)
        return;
    const bool live = isatty(fileno(self->status));
    self->status_at_s = live ? 0 : floor(now_s(self)) + 1;
    const pred_stats all = tally_read(self->counts).bots;
    fprintf(self->status, "%5.1f s  %s  %u playing  %.0f right  %.0f corrected  %.0f late%s",
            now_s(self), self->played.resting ? "resting" : "running", self->counts->playing,
            (double)all.suppressed, (double)all.corrections, (double)all.late_inputs,
            live ? "\033[K\r" : "\n");
}

static bool is_hopeless(const harness *self)
{
    const tally *counts = self->counts;
    const options *chosen = self->played.plan.chosen;
    return chosen->connect && counts->joins == 0 && counts->failed_joins >= chosen->bots &&
           (counts->turned_away || now_s(self) > PATIENCE_S);
}

static bool has_settled(const harness *self)
{
    return self->counts->unanswered == 0 && judge_converged(self->agreement);
}

static void play_until(harness *self, double until_s)
{
    const int64_t until_ns = llround(until_s * 1e9);
    while (match_now(&self->played) < until_ns && !is_hopeless(self) && !has_settled(self)) {
        match_run(&self->played, llround(fmin(now_s(self) + SLICE_S, until_s) * 1e9));
        show_status(self);
    }
}

/* Gives the time by which all had joined, to within a frame. */
static double play_until_joined(harness *self)
{
    const options *chosen = self->played.plan.chosen;
    const tally *counts = self->counts;
    while (counts->playing < chosen->bots && !is_hopeless(self) && now_s(self) < LONGEST_JOIN_S)
        play_until(self, now_s(self) + 1 / chosen->fps);
    return now_s(self);
}

static void measure(harness *self, bool measuring)
{
    tally_measure(self->counts, measuring);
    delay_measure(self->delays, measuring);
}

static void play(harness *self)
{
    const options *chosen = self->played.plan.chosen;
    network_observe(self->played.net, carried, self);
    const double start_s = chosen->from_join ? play_until_joined(self) : 0;
    self->received.from_s = start_s + chosen->warmup_s;
    self->received.until_s = start_s + chosen->seconds;
    play_until(self, start_s + chosen->warmup_s);
    measure(self, true);
    play_until(self, start_s + chosen->seconds);
    measure(self, false);

    const pred_sim_conditions clean = {.round_trip_ms = (float)fmin(chosen->rtt_ms, CLEAN_RTT_MS)};
    network_set_link(self->played.net, PRED_SIM_ALL_CLIENTS, &clean, NULL);
    self->played.resting = true;
    play_until(self, now_s(self) + LONGEST_REST_S);
    if (self->status && isatty(fileno(self->status)))
        fputs("\033[K", self->status);
}

static cJSON *report(const harness *self)
{
    cJSON *figures = cJSON_CreateObject();
    figures_add(figures, "bots", self->played.plan.chosen->bots);
    delay_report(self->delays, figures);
    tally_report(self->counts, figures);
    /* The count of headers is for one delivery. */
    const options *chosen = self->played.plan.chosen;
    figures_add(
        figures, "down_kbps",
        chosen->transport == TRANSPORT_MIXED ? NAN : downlink_kbps(&self->received) / chosen->bots);
    drawn_report(self->drawing, figures);
    shots_report(self->shots, figures);
    cJSON_AddBoolToObject(figures, "converged", has_settled(self));
    if (*self->counts->trouble)
        cJSON_AddStringToObject(figures, "last_disconnect", self->counts->trouble);
    return figures;
}

cJSON *harness_run(const options *chosen, FILE *status, pred_error *error)
{
    const bool in_memory = chosen->transport == TRANSPORT_SIM;
    harness self = {.status = in_memory ? NULL : status, .status_at_s = 1};
    const match_plan plan = {.chosen = chosen,
                             .observer = {controlled, updated, heard, room_updated, &self},
                             .witness = {rewound, &self},
                             .virtual_time = in_memory};
    cJSON *figures = NULL;
    tape recording = {0};
    if (match_create(&self.played, &plan, error) && tape_start(&recording, &self.played, error)) {
        self.counts = tally_create(&self.played);
        self.delays = delay_create(&self.played);
        self.shots = shots_create(&self.played);
        self.drawing = drawn_create(&self.played);
        self.agreement = judge_create(&self.played);
        if (self.counts && self.delays && self.shots && self.drawing && self.agreement) {
            play(&self);
            figures = report(&self);
        }
        if (!figures)
            fail(error, "Out of memory.");
    }
    if (!tape_finish(&recording, error))
        cJSON_AddStringToObject(figures, "recording_error", error->message);
    match_destroy(&self.played);
    judge_destroy(self.agreement);
    drawn_destroy(self.drawing);
    free(self.shots);
    free(self.delays);
    free(self.counts);
    return figures;
}
