/* A bound that a client and its connection must agree on. */
#ifndef PD_WORLD_CAPACITY_H
#define PD_WORLD_CAPACITY_H

#include "base/maths.h"

#include <pred/client.h>

static inline uint32_t pd_most_predicted(const pred_client_config *config, const pred_game *game)
{
    return (uint32_t)PD_MIN((uint64_t)config->max_owned + config->max_unowned, game->max_entities);
}

#endif
