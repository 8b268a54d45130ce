/* The names above a frame's shapes. One that would cover an earlier one is left out. */
#ifndef PLAY_LABELS_H
#define PLAY_LABELS_H

#include "canvas.h"

enum { LABELS_MOST = 32 };

/* Start it as zeros, with a canvas. */
typedef struct labels {
    const canvas *on;
    struct {
        pred_vec2 at;
        float half_width;
    } painted[LABELS_MOST];
    uint32_t count;
} labels;

/* Paints `text` above a point, or as near as keeps it on the canvas and below `top`. */
void labels_paint(labels *self, const char *text, pred_vec2 above, float top, uint32_t colour);

#endif
