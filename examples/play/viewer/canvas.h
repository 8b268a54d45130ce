/* What a viewer paints on. The window fills it in with cairo, and the page with a 2D canvas. */
#ifndef PLAY_CANVAS_H
#define PLAY_CANVAS_H

#include <pred/base.h>

/* Points run right and down from the top left. The world takes a square on the left. */
enum { CANVAS_WIDTH = 1080, CANVAS_HEIGHT = 720 };

/* Colours are 0xRRGGBBAA. */
typedef struct canvas {
    /* Draws a line through the points, or fills their outline if `width` is 0. */
    void (*path)(const pred_vec2 *points, uint32_t count, float width, uint32_t colour, void *user);
    /* `y` is the baseline. `align` is the share of the text that lies left of `x`. */
    void (*text)(const char *text, float x, float y, float size, float align, uint32_t colour,
                 void *user);
    void *user;
} canvas;

static inline void canvas_fill(const canvas *on, float x, float y, float width, float height,
                               uint32_t colour)
{
    const pred_vec2 corners[] = {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
    on->path(corners, PRED_COUNT(corners), 0, colour, on->user);
}

#endif
