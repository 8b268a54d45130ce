/* A person's client: keys in, a picture of the scene and a panel of figures out.
 *
 * It knows no platform. The window and the page give it keys, the time and a canvas. */
#ifndef PLAY_VIEWER_H
#define PLAY_VIEWER_H

#include "canvas.h"
#include "keys.h"

#include <pred/sim.h>

enum {
    VIEWER_EFFECTS = 128,
    VIEWER_CORRECTIONS = 1024,
    VIEWER_SHAPES = 8192,
    VIEWER_NOTICE_SIZE = 192
};

typedef struct viewer_setup {
    const scene *scene;
    const pred_game *game;
    pred_client *client;
    pred_sim_conditions link; /* As it is at first. */
    /* A key has changed the simulated link. */
    void (*set_link)(const pred_sim_conditions *link, void *user);
    void *user;
    const void *side; /* The client's. Only a scene with a series needs it. */
} viewer_setup;

typedef struct playing_effect {
    pred_effect effect;
    double started_s;
} playing_effect;

typedef struct past_correction {
    double time_s;
    float error_m;
    uint32_t cause; /* A pred_cause. */
} past_correction;

typedef struct viewer {
    viewer_setup setup;
    keyboard keys;
    bool predicting;
    double now_s;
    char notice[VIEWER_NOTICE_SIZE]; /* What the last event said is wrong, or empty. */
    uint32_t joins;
    pred_tick heard_tick; /* Of the room's newest state, */
    double heard_s;       /* and when that came. */

    playing_effect effects[VIEWER_EFFECTS];
    uint32_t effect_count;
    past_correction corrections[VIEWER_CORRECTIONS]; /* A ring. */
    uint64_t correction_count;
    pred_correction last_correction;

    scene_picture picture; /* Of the last frame. */
    scene_shape shapes[VIEWER_SHAPES];
} viewer;

void viewer_init(viewer *self, const viewer_setup *setup);

/* Takes a key as keyboard_set does, but not its repeats. False if the key does nothing here. */
bool viewer_key(viewer *self, const char *name, bool down);

/* For lost focus, after which no key's release would be heard. */
void viewer_release(viewer *self);

/* One frame: hands in the controls, updates the client, reads its events and makes the picture. */
void viewer_update(viewer *self, int64_t now_ns);

/* For how long a room that the client is in has sent no state, once that is worth saying; else 0.
 */
double viewer_silence_s(const viewer *self);

/* Gives the line to show across the yard, which is empty while all is well. */
void viewer_word_notice(const viewer *self, char notice[VIEWER_NOTICE_SIZE]);

/* The first shape of the picture with this SCENE_ flag, or null. */
const scene_shape *viewer_find(const viewer *self, uint32_t flag);

/* Each covers a canvas of its own, of the size that layout_for gives it. */
void viewer_paint_world(const viewer *self, const canvas *on);
void viewer_paint_panel(const viewer *self, const canvas *on);

#endif
