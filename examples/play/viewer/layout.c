#include "layout.h"

#include <math.h>

/* In points. */
#define SIDE_PANEL_WIDTH ((float)(LAYOUT_USUAL_WIDTH - LAYOUT_USUAL_HEIGHT))
#define LEAST_YARD 304.0F         /* Its line of help fits. A narrower screen shrinks everything. */
#define LEAST_BESIDE_WIDTH 780.0F /* Below this a yard is better off with the whole width. */

static layout beside(float width, float height)
{
    const float scale = fmaxf(1, fminf(width / LAYOUT_USUAL_WIDTH, height / LAYOUT_USUAL_HEIGHT));
    const float panel_width = floorf(SIDE_PANEL_WIDTH * scale);
    const float side = fminf(width - panel_width, height);
    const float left = floorf((width - side - panel_width) / 2);
    const float whole = fmaxf(side, floorf(LAYOUT_ONE_COLUMN_HEIGHT * scale));
    return (layout){{left, 0, side, side}, {left + side, 0, panel_width, whole}, whole, scale};
}

static layout stacked(float width, float height)
{
    const float scale = fminf(1, width / LEAST_YARD);
    const float side = fminf(width, height);
    const int panel_points =
        layout_has_two_columns(width) ? LAYOUT_TWO_COLUMNS_HEIGHT : LAYOUT_ONE_COLUMN_HEIGHT;
    const float panel_height = floorf(scale * (float)panel_points);
    return (layout){{floorf((width - side) / 2), 0, side, side},
                    {0, side, width, panel_height},
                    side + panel_height,
                    scale};
}

layout layout_for(float screen_width, float screen_height)
{
    const float width = fmaxf(1, floorf(screen_width));
    const float height = fmaxf(LEAST_YARD, floorf(screen_height));
    return width >= LEAST_BESIDE_WIDTH ? beside(width, height) : stacked(width, height);
}
