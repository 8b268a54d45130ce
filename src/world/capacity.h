/* Bounds that a client and its connection must agree on. */
#ifndef PD_WORLD_CAPACITY_H
#define PD_WORLD_CAPACITY_H

#include "base/maths.h"

#include <pred/client.h>

/* Of the copies of a world that it would take to keep all of it moving, those that are worth their
 * memory. Few links carry more movers than these: at 60 Hz they take over 7 Mbit/s. */
static inline uint32_t pd_copies_for_movers(uint32_t copies, const pred_game *game)
{
    enum { LIKELY_MOVERS = 4096, FEWEST_COPIES = 2 };
    uint64_t movers = PD_MIN(game->max_entities, (uint32_t)LIKELY_MOVERS);
    return (uint32_t)PD_MAX(copies * movers / game->max_entities, (uint64_t)FEWEST_COPIES);
}

static inline uint32_t pd_most_predicted(const pred_client_config *config, const pred_game *game)
{
    return (uint32_t)PD_MIN((uint64_t)config->max_owned + config->max_unowned, game->max_entities);
}

#endif
