#define _POSIX_C_SOURCE 200809L
#include "match.h"

#include "fail.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { POLL_NS = 1000000, SECOND_NS = 1000000000 };

#define FRAME_SPREAD 0.02
#define LONGEST_MATCH_S 180.0 /* A shorter run has one match, which fills it. */

static int64_t monotonic_ns(void *user)
{
    (void)user;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND_NS + now.tv_nsec;
}

static bool create_player(match *self, uint32_t index, pred_error *error)
{
    const options *chosen = self->plan.chosen;
    player *one = &self->players[index];
    one->mind.random = chosen->seed << 16 ^ index;
    one->next_frame_ns = llround(scene_random(&one->mind.random) * 1e9 / chosen->fps);
    one->side = chosen->scene->create_side(&self->setup);
    if (!one->side)
        return fail(error, "Out of memory.");

    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &self->client_game);
    config.user = one->side;
    config.estimator = chosen->estimator;
    config.caution = (float)chosen->caution;
    config.flags = (chosen->rebase ? PRED_CLIENT_REBASE : 0U) |
                   (chosen->whole_rerun ? PRED_CLIENT_WHOLE_RERUN : 0U);
    if (!self->plan.virtual_time)
        config.hooks.profile_ns = monotonic_ns;
    if (chosen->scene->configure_client)
        chosen->scene->configure_client(&config);

    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, network_client(self->net, index));
    char name[16] = "guest";
    if (index < chosen->bots)
        snprintf(name, sizeof name, "bot %u", index + 1);
    if (chosen->scene->series)
        chosen->scene->series->configure_connect(&connect, one->side, index % chosen->matches,
                                                 name);
    return pred_client_connect(&config, &connect, &one->client, error) == PRED_OK;
}

bool match_create(match *self, const match_plan *plan, pred_error *error)
{
    const options *chosen = plan->chosen;
    const uint32_t count = chosen->bots + plan->guests;
    *self = (match){.plan = *plan,
                    .setup = {.tick_rate_hz = chosen->tick_rate_hz,
                              .max_players = chosen->players,
                              .bodies = chosen->bodies,
                              .match_s = (float)fmin(chosen->seconds, LONGEST_MATCH_S),
                              .witness = plan->witness}};
    scene_describe(chosen->scene, &self->setup, &self->game);
    scene_setup client_setup = self->setup;
    client_setup.for_client = true;
    scene_describe(chosen->scene, &client_setup, &self->client_game);
    self->players = calloc(count + 1, sizeof *self->players);
    if (!self->players)
        return fail(error, "Out of memory.");
    self->net = network_create(chosen, count, error);
    if (!self->net)
        return false;
    pred_transport ends[TRANSPORT_KINDS];
    if (!chosen->connect && !host_create(&self->host, chosen, &self->setup, &self->game, ends,
                                         network_servers(self->net, ends), error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!create_player(self, i, error))
            return false;
    self->clock_ns = plan->virtual_time ? 0 : monotonic_ns(NULL);
    return true;
}

void match_destroy(match *self)
{
    for (player *one = self->players; one && one->side; one++) {
        pred_client_destroy(one->client);
        self->plan.chosen->scene->destroy_side(one->side);
    }
    free(self->players);
    host_destroy(&self->host);
    network_destroy(self->net);
}

int64_t match_now(const match *self)
{
    return self->plan.virtual_time ? self->clock_ns : monotonic_ns(NULL) - self->clock_ns;
}

uint32_t match_room_of(const match *self, uint32_t index)
{
    const scene_series *series = self->plan.chosen->scene->series;
    return series ? series->room_of(self->players[index].side) : 0;
}

static void run_frame(match *self, uint32_t index, int64_t now_ns)
{
    const scene *played = self->plan.chosen->scene;
    const match_observer *observer = &self->plan.observer;
    player *bot = &self->players[index];

    scene_controls controls = {0};
    if (!self->resting)
        controls = played->think(&bot->mind, bot->client, (double)now_ns * 1e-9);
    const scene_sent sent = played->control(bot->client, &controls);
    if (observer->controlled)
        observer->controlled(index, &controls, &sent, observer->user);

    pred_client_update(bot->client, now_ns);
    if (observer->updated)
        observer->updated(index, now_ns, observer->user);
    pred_event event = {.size = sizeof event};
    while (pred_client_next_event(bot->client, &event))
        if (observer->event)
            observer->event(index, &event, observer->user);
}

/* `span_ms` is how long, and when. */
static bool is_during(const match *self, const double span_ms[2], int64_t now_ns)
{
    const double into_ms = (double)now_ns * 1e-6 - span_ms[1];
    return !self->resting && into_ms >= 0 && into_ms < span_ms[0];
}

static void drop_first_link(match *self, int64_t now_ns)
{
    const options *chosen = self->plan.chosen;
    if (self->resting || self->dropped == is_during(self, chosen->drop_ms, now_ns))
        return;
    self->dropped = !self->dropped;
    const pred_sim_conditions dead = {.loss_pct = 100};
    network_set_link(self->net, 0, self->dropped ? &dead : &chosen->link, NULL);
}

static void run_bot(match *self, uint32_t index)
{
    const options *chosen = self->plan.chosen;
    player *bot = &self->players[index];
    const int64_t now_ns = match_now(self);
    if (index == 0)
        drop_first_link(self, now_ns);
    if (!is_during(self, chosen->pause_ms, now_ns))
        run_frame(self, index, now_ns);

    const double spread = FRAME_SPREAD * (2 * scene_random(&bot->mind.random) - 1);
    const int64_t frame_ns = llround((1 + spread) * 1e9 / chosen->fps);
    /* Frames that were missed are skipped, which keeps the bots out of phase with each other. */
    bot->next_frame_ns += (1 + (now_ns - bot->next_frame_ns) / frame_ns) * frame_ns;
}

static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
    return a_ns < b_ns ? a_ns : b_ns;
}

/* Does what is due, and says when more will be. A real network has to be polled; the one in memory
 * knows when each packet came. */
static int64_t run_due(match *self)
{
    const match_observer *observer = &self->plan.observer;
    const bool polling = !self->plan.virtual_time;
    int64_t now_ns = match_now(self);
    int64_t next_ns = polling ? now_ns + POLL_NS : INT64_MAX;

    network_pump(self->net, now_ns);
    if (self->host.room) {
        now_ns = match_now(self);
        if (polling || now_ns >= self->host.next_tick_ns) {
            host_update(&self->host, now_ns, self->resting);
            if (observer->room_updated)
                observer->room_updated(now_ns, observer->user);
        }
        next_ns = earlier(next_ns, self->host.next_tick_ns);
    }
    /* A crowd of bots shares each poll's wake-up, instead of each having one of its own. */
    const bool crowded = polling && self->plan.chosen->bots > 16;
    for (uint32_t i = 0; i < self->plan.chosen->bots; i++) {
        if (now_ns >= self->players[i].next_frame_ns)
            run_bot(self, i);
        if (!crowded)
            next_ns = earlier(next_ns, self->players[i].next_frame_ns);
    }
    return next_ns;
}

static void wait_until(match *self, int64_t time_ns)
{
    if (self->plan.virtual_time) {
        self->clock_ns = time_ns > self->clock_ns ? time_ns : self->clock_ns;
        return;
    }
    const int64_t wake_ns = self->clock_ns + time_ns;
    const struct timespec wake = {.tv_sec = wake_ns / SECOND_NS, .tv_nsec = wake_ns % SECOND_NS};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
}

void match_run(match *self, int64_t until_ns)
{
    do
        wait_until(self, earlier(run_due(self), until_ns));
    while (match_now(self) < until_ns);
}
