/* Where the yard and the panel go on a screen of any size.
 *
 * The panel is beside the yard if both fit, and else under it. Text grows on a large screen, but
 * does not shrink on a phone's: the whole is then higher than the screen, and has to scroll. */
#ifndef PLAY_LAYOUT_H
#define PLAY_LAYOUT_H

#include <pred/base.h>

enum {
    /* In pixels. Past this size everything is magnified. */
    LAYOUT_USUAL_WIDTH = 1080,
    LAYOUT_USUAL_HEIGHT = 720,
    /* In points. The panel has two columns if it is wide enough, and this height with each. */
    LAYOUT_LEAST_COLUMN = 312,
    LAYOUT_ONE_COLUMN_HEIGHT = 690,
    LAYOUT_TWO_COLUMNS_HEIGHT = 398
};

/* In whole pixels, from the top left. */
typedef struct layout_box {
    float x, y, width, height;
} layout_box;

typedef struct layout {
    layout_box yard; /* A square. */
    layout_box panel;
    float height; /* Of the whole. */
    float scale;  /* Pixels for each point of a canvas. */
} layout;

layout layout_for(float screen_width, float screen_height);

static inline bool layout_has_two_columns(float panel_width)
{
    return panel_width >= 2 * LAYOUT_LEAST_COLUMN;
}

#endif
