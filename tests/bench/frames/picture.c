#include "picture.h"

#include "../bench.h"

#include <stdlib.h>
#include <string.h>

picture picture_make(const pred_game *game)
{
    picture it;
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        uint32_t capacity = game->traits[trait].capacity;
        uint32_t size = game->traits[trait].layout.size;
        it.sheets[trait] = (sheet){.ids = bench_alloc(capacity, sizeof(pred_entity)),
                                   .values = bench_alloc(capacity, size),
                                   .capacity = capacity,
                                   .width = size / (uint32_t)sizeof(word)};
    }
    return it;
}

void picture_free(picture *it)
{
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        free(it->sheets[trait].ids);
        free(it->sheets[trait].values);
    }
}

void picture_draw(picture *it, pred_client *client)
{
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        sheet *to = &it->sheets[trait];
        to->count = pred_client_drawn_rows(client, trait, to->ids, to->values, to->capacity);
    }
}

static size_t value_bytes(const sheet *it)
{
    return sizeof(word) * it->width * it->count;
}

bool picture_equals(const picture *a, const picture *b)
{
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        const sheet *one = &a->sheets[trait];
        const sheet *other = &b->sheets[trait];
        if (one->count != other->count ||
            memcmp(one->ids, other->ids, one->count * sizeof(pred_entity)) != 0 ||
            memcmp(one->values, other->values, value_bytes(one)) != 0)
            return false;
    }
    return true;
}

void sheet_copy(sheet *to, const sheet *from)
{
    to->count = from->count;
    memcpy(to->ids, from->ids, from->count * sizeof(pred_entity));
    memcpy(to->values, from->values, value_bytes(from));
}
