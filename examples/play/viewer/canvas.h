/* What a viewer paints on. The window fills it in with cairo, and the page with a 2D canvas. */
#ifndef PLAY_CANVAS_H
#define PLAY_CANVAS_H

#include <pred/base.h>

/* Of a wide sans-serif font's mean letter, as a share of the font's size. */
#define CANVAS_LETTER_WIDTH 0.6F

/* Points run right and down from the top left. Colours are 0xRRGGBBAA. */
typedef struct canvas {
    /* Draws a line through the points, or fills their outline if `width` is 0. */
    void (*path)(const pred_vec2 *points, uint32_t count, float width, uint32_t colour, void *user);
    /* `y` is the baseline. `align` is the share of the text that lies left of `x`. */
    void (*text)(const char *text, float x, float y, float size, float align, uint32_t colour,
                 void *user);
    void *user;
    float width, height;
} canvas;

static inline void canvas_fill(const canvas *on, float x, float y, float width, float height,
                               uint32_t colour)
{
    const pred_vec2 corners[] = {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
    on->path(corners, PRED_COUNT(corners), 0, colour, on->user);
}

#endif
