/* The keyboard: which key does what, and what the keys come to in a frame. */
#ifndef PLAY_KEYS_H
#define PLAY_KEYS_H

#include "scene/scene.h"

typedef enum key_action {
    KEY_NONE,
    KEY_UP,
    KEY_LEFT,
    KEY_DOWN,
    KEY_RIGHT,
    KEY_SPRINT,
    KEY_JUMP,
    KEY_DASH,
    KEY_USE,
    KEY_SHOOT,
    KEY_LOB,
    KEY_LESS_DELAY,
    KEY_MORE_DELAY,
    KEY_LESS_JITTER,
    KEY_MORE_JITTER,
    KEY_LESS_LOSS,
    KEY_MORE_LOSS,
    KEY_LESS_BANDWIDTH,
    KEY_MORE_BANDWIDTH,
    KEY_PREDICTION
} key_action;

/* Start it as zeros, which is also how to let go of everything. */
typedef struct keyboard {
    uint64_t held;    /* A bit for each key. */
    uint64_t pressed; /* Since the last frame, so that the shortest tap counts. */
} keyboard;

/* Notes a key by the name of its place: SDL's, or a browser's code without "Key", "Digit" or
 * "Arrow". Returns what the key is for. */
key_action keyboard_set(keyboard *keys, const char *name, bool down);

/* Gives a frame's controls, and uses up the presses. */
scene_controls keyboard_take(keyboard *keys);

#endif
