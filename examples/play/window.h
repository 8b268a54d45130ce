/* An SDL2 window in which a person plays a match as its one guest. */
#ifndef PLAY_WINDOW_H
#define PLAY_WINDOW_H

#include "bots/match.h"
#include "viewer/viewer.h"

#include <SDL.h>

typedef struct window {
    match played;
    viewer view;
    SDL_Window *handle;
    float scroll; /* In pixels, while the window is too small to show everything. */
} window;

/* Null if that fails. `chosen` must outlive the window. Virtual time is for scripted play. */
window *window_open(const options *chosen, bool virtual_time, pred_error *error);

void window_close(window *self);

/* Reads the keys, updates, paints, and runs the match until the next frame is due. False once the
 * player has quit or the time is up. */
bool window_frame(window *self);

#endif
