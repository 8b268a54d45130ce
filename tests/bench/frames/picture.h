/* All that a frame draws: the rows of every trait, as a renderer would be handed them. */
#ifndef PICTURE_H
#define PICTURE_H

#include "snowfight.h"

typedef union word {
    float real;
    int32_t whole;
} word;

typedef struct sheet {
    pred_entity *ids;
    word *values;
    uint32_t count, capacity;
    uint32_t width; /* Words in a row. */
} sheet;

typedef struct picture {
    sheet sheets[TRAIT_COUNT];
} picture;

picture picture_make(const pred_game *game);
void picture_free(picture *it);

void picture_draw(picture *it, pred_client *client);

bool picture_equals(const picture *a, const picture *b);

static inline word *sheet_row(const sheet *it, uint32_t row)
{
    return it->values + (size_t)row * it->width;
}

void sheet_copy(sheet *to, const sheet *from);

#endif
