#include "labels.h"

#include <math.h>
#include <string.h>

#define SIZE 12.0F
#define HEIGHT 14.0F
#define GAP 6.0F /* From a shape to its label's baseline. */

static bool is_free(const labels *self, pred_vec2 at, float half_width)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (fabsf(at.x - self->painted[i].at.x) < half_width + self->painted[i].half_width &&
            fabsf(at.y - self->painted[i].at.y) < HEIGHT)
            return false;
    return true;
}

void labels_paint(labels *self, const char *text, pred_vec2 above, float top, uint32_t colour)
{
    /* A letter more, since a short word may be all wide ones. */
    const float half_width = (float)(strlen(text) + 1) * SIZE * CANVAS_LETTER_WIDTH / 2;
    const pred_vec2 at = {fminf(fmaxf(above.x, half_width), self->on->width - half_width),
                          fmaxf(above.y - GAP, top + SIZE)};
    if (self->count == LABELS_MOST || !is_free(self, at, half_width))
        return;
    self->painted[self->count].at = at;
    self->painted[self->count++].half_width = half_width;
    self->on->text(text, at.x, at.y, SIZE, 0.5F, colour, self->on->user);
}
