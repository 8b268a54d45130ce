/* A viewer's canvas on an SDL surface, by way of cairo. */
#ifndef PLAY_SURFACE_H
#define PLAY_SURFACE_H

#include "viewer/viewer.h"

#include <SDL.h>

/* Paints the last frame as large as fits. Does nothing if `surface` is null. */
void surface_paint(SDL_Surface *surface, const viewer *view);

#endif
