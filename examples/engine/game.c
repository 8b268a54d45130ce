#include "game.h"

#include <stdlib.h>

#define LONGEST_FRAME_S 0.25

enum { MS_NS = 1000000, TURN_STEPS = 25, DASH_STEPS = 90, IDLE_STEPS = 60 };

game *game_create(game_plan plan, pred_error *error)
{
    game *self = calloc(1, sizeof *self);
    *error = (pred_error){PRED_ERROR_MEMORY, "Out of memory."};
    if (!self || glue_create(&self->glue, plan.stage, error) != PRED_OK) {
        free(self);
        return NULL;
    }
    self->plan = plan;
    server_start(&self->server, plan.stage, plan.first_step);
    return self;
}

void game_destroy(game *self)
{
    pred_client_destroy(self->glue.client);
    free(self);
}

static parcel *parcel_at(game *self, int64_t time_ms)
{
    return &self->line[time_ms % LINE_MS];
}

static bool gets_through(const game *self, uint32_t *sent)
{
    return !self->plan.lose_every || ++*sent % self->plan.lose_every != 0;
}

static void fixed_step(game *self)
{
    static const Stick zigzag[] = {{127, 0}, {-90, 90}, {0, -127}, {-127, 30}, {0, 0}};
    const bool playing = ++self->steps > IDLE_STEPS;
    if (playing && self->steps % DASH_STEPS == 0)
        glue_dash(&self->glue);
    glue_step(&self->glue, playing ? zigzag[self->steps / TURN_STEPS % 5] : (Stick){0});
}

/* An ordinary fixed-step loop. Prediction only scales the time that goes into it. */
static void run_frame(game *self)
{
    const int64_t now_ns = self->now_ms * MS_NS;
    const double frame_s = (double)(self->now_ms - self->frame_ms) / 1000;
    self->frame_ms = self->now_ms;
    while (self->read_ms < self->now_ms) {
        parcel *arrived = parcel_at(self, ++self->read_ms);
        if (arrived->has_down)
            glue_receive(&self->glue, &arrived->down, now_ns);
        arrived->has_down = false;
    }

    const double speed = glue_begin_frame(&self->glue, now_ns);
    self->unstepped_s += speed * (frame_s < LONGEST_FRAME_S ? frame_s : LONGEST_FRAME_S);
    while (self->unstepped_s >= STEP_S) {
        self->unstepped_s -= STEP_S;
        fixed_step(self);
    }

    parcel *sent = parcel_at(self, self->now_ms + 1 + self->plan.round_trip_ms / 2);
    glue_end_frame(&self->glue, now_ns, &self->drawn, &sent->up);
    sent->has_up = gets_through(self, &self->sent_up);
}

static void run_server(game *self)
{
    parcel *arrived = parcel_at(self, self->now_ms);
    if (arrived->has_up)
        server_receive(&self->server, &arrived->up, self->now_ms * MS_NS);
    arrived->has_up = false;

    parcel *sent = parcel_at(self, self->now_ms + self->plan.round_trip_ms / 2);
    sent->has_down = server_update(&self->server, self->now_ms * MS_NS, &sent->down) &&
                     gets_through(self, &self->sent_down);
}

void game_run(game *self, int64_t milliseconds)
{
    for (int64_t i = 0; i < milliseconds; i++) {
        self->now_ms++;
        run_server(self);
        if ((double)self->now_ms < self->next_frame_ms)
            continue;
        self->next_frame_ms += 1000 / self->plan.frames_per_s;
        if (!self->frozen)
            run_frame(self);
    }
}

pred_stats game_stats(const game *self)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(self->glue.client, &stats);
    return stats;
}
