#include "viewer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The keys' range: from too little for the arena to ample. Past it the link has no limit. */
#define LEAST_KBPS 16.0F
#define MOST_KBPS 512.0F

/* Longer than the gap between states at the lowest send rate. */
#define NOTABLE_SILENCE_S 1.5

void viewer_init(viewer *self, const viewer_setup *setup)
{
    memset(self, 0, sizeof *self);
    self->setup = *setup;
    self->predicting = true;
    snprintf(self->notice, sizeof self->notice, "Joining the room");
}

/* A setting that began above `most` comes down a step at a time. */
static void adjust(viewer *self, float *setting, float step, float most)
{
    *setting = fmaxf(0, fminf(*setting + step, fmaxf(*setting, most)));
    self->setup.link.trace = NULL;
    self->setup.link.trace_count = 0;
    self->setup.set_link(&self->setup.link, self->setup.user);
}

/* A bandwidth of 0 is no limit. */
static float less_bandwidth(float kbps)
{
    return kbps > 0 ? fmaxf(kbps / 2, fminf(kbps, LEAST_KBPS)) : MOST_KBPS;
}

static float more_bandwidth(float kbps)
{
    return kbps < MOST_KBPS ? kbps * 2 : 0;
}

bool viewer_key(viewer *self, const char *name, bool down)
{
    pred_sim_conditions *link = &self->setup.link;
    const key_action action = keyboard_set(&self->keys, name, down);
    switch (down ? action : KEY_NONE) {
    case KEY_LESS_DELAY:
    case KEY_MORE_DELAY:
        adjust(self, &link->round_trip_ms, action == KEY_MORE_DELAY ? 50 : -50, 1000);
        break;
    case KEY_LESS_JITTER:
    case KEY_MORE_JITTER:
        adjust(self, &link->jitter_ms, action == KEY_MORE_JITTER ? 10 : -10, 200);
        break;
    case KEY_LESS_LOSS:
    case KEY_MORE_LOSS:
        adjust(self, &link->loss_pct, action == KEY_MORE_LOSS ? 2 : -2, 50);
        break;
    case KEY_LESS_BANDWIDTH:
    case KEY_MORE_BANDWIDTH:
        link->down_kbps = action == KEY_MORE_BANDWIDTH ? more_bandwidth(link->down_kbps)
                                                       : less_bandwidth(link->down_kbps);
        self->setup.set_link(link, self->setup.user);
        break;
    case KEY_PREDICTION:
        self->predicting = !self->predicting;
        pred_client_set_predicting(self->setup.client, self->predicting);
        break;
    default:
        break;
    }
    return action != KEY_NONE;
}

void viewer_release(viewer *self)
{
    self->keys = (keyboard){0};
    pred_client_release_input(self->setup.client);
}

static void cancel_effect(viewer *self, const pred_effect *cancelled)
{
    for (uint32_t i = self->effect_count; i-- > 0;) {
        const pred_effect *effect = &self->effects[i].effect;
        if (effect->type == cancelled->type && effect->entity == cancelled->entity &&
            effect->key == cancelled->key && effect->command == cancelled->command &&
            (effect->command || effect->tick == cancelled->tick))
            self->effects[i] = self->effects[--self->effect_count];
    }
}

static void hear(viewer *self, const pred_event *event)
{
    switch (event->kind) {
    case PRED_EVENT_JOINED:
        self->joins++;
        self->notice[0] = '\0';
        break;
    case PRED_EVENT_RECOVERED:
        self->notice[0] = '\0';
        break;
    case PRED_EVENT_LEFT:
        snprintf(self->notice, sizeof self->notice, "%s: %s",
                 event->flags & PRED_RETRYING ? "Joining again" : "Not in the room",
                 *event->text ? event->text : pred_leave_reason_text(event->detail));
        break;
    case PRED_EVENT_DEGRADED:
        snprintf(self->notice, sizeof self->notice, "The round trip is too long to predict");
        break;
    case PRED_EVENT_CORRECTION:
        self->last_correction = event->correction;
        self->corrections[self->correction_count++ % VIEWER_CORRECTIONS] =
            (past_correction){self->now_s, event->correction.error_m, event->correction.cause};
        break;
    case PRED_EVENT_EFFECT_STARTED:
        if (self->setup.scene->draw_effect && self->effect_count < VIEWER_EFFECTS)
            self->effects[self->effect_count++] =
                (playing_effect){event->effect, self->now_s - event->age_s};
        break;
    case PRED_EVENT_EFFECT_CANCELLED:
        cancel_effect(self, &event->effect);
        break;
    default:
        break;
    }
}

static void listen_for_states(viewer *self)
{
    pred_clock clock = {.size = sizeof clock};
    pred_client_clock(self->setup.client, &clock);
    if (!clock.player || clock.state_tick != self->heard_tick)
        self->heard_s = self->now_s;
    self->heard_tick = clock.state_tick;
}

static void make_picture(viewer *self)
{
    const scene *played = self->setup.scene;
    self->picture = (scene_picture){.shapes = self->shapes, .capacity = VIEWER_SHAPES};
    if (played->series)
        played->series->draw_side(self->setup.side, self->setup.client, &self->picture);
    played->draw(self->setup.client, &self->picture);
    for (uint32_t i = self->effect_count; i-- > 0;) {
        playing_effect *one = &self->effects[i];
        const float age_s = (float)(self->now_s - one->started_s);
        if (!played->draw_effect(&one->effect, age_s, &self->picture))
            *one = self->effects[--self->effect_count];
    }
}

void viewer_update(viewer *self, int64_t now_ns)
{
    pred_client *client = self->setup.client;
    const scene_controls controls = keyboard_take(&self->keys);
    self->now_s = (double)now_ns * 1e-9;
    self->setup.scene->control(client, &controls);
    pred_client_update(client, now_ns);
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(client, &event);)
        hear(self, &event);
    listen_for_states(self);
    make_picture(self);
}

double viewer_silence_s(const viewer *self)
{
    const double silence_s = self->now_s - self->heard_s;
    return silence_s >= NOTABLE_SILENCE_S ? silence_s : 0;
}

void viewer_word_notice(const viewer *self, char notice[VIEWER_NOTICE_SIZE])
{
    const double silence_s = viewer_silence_s(self);
    if (silence_s > 0)
        snprintf(notice, VIEWER_NOTICE_SIZE, "No word from the room for %d s", (int)silence_s);
    else
        snprintf(notice, VIEWER_NOTICE_SIZE, "%s", self->notice);
}

const scene_shape *viewer_find(const viewer *self, uint32_t flag)
{
    for (uint32_t i = 0; i < self->picture.count; i++)
        if (self->shapes[i].flags & flag)
            return &self->shapes[i];
    return NULL;
}
