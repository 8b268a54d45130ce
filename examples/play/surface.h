/* A viewer's canvas on an SDL surface, by way of cairo. */
#ifndef PLAY_SURFACE_H
#define PLAY_SURFACE_H

#include "viewer/viewer.h"

#include <SDL.h>

/* Paints the last frame, from `scroll` pixels down, and keeps that within what there is to see.
 * Does nothing if `surface` is null. */
void surface_paint(SDL_Surface *surface, const viewer *view, float *scroll);

#endif
