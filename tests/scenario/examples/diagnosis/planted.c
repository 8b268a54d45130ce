#include "planted.h"

#include "arena/arena.h"

#include <string.h>

static planted_bug planted;
static uint64_t stray;
static uint32_t timer;

static void misbehave(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_WALKER);
    for (uint32_t i = 0; i < rows.count; i++) {
        Walker *walker = (Walker *)rows.data + i;
        Body *body = pred_step_write(step, rows.entities[i], TRAIT_BODY);
        if (planted == BUG_STATIC_STUMBLE && ++timer % 97 == 0)
            body->position.x -= 0.2F;
        if (planted == BUG_RANDOM_WIND)
            body->position.x += 0.04F * (scene_random(&stray) - 0.5F);
        if (planted == BUG_RANDOM_CHARGE && scene_random(&stray) < 0.01F)
            walker->charges = (uint8_t)((walker->charges + 1) % (MAX_CHARGES + 1));
    }
}

static void describe(const scene_setup *setup, pred_game *game)
{
    static pred_system systems[32];
    arena_scene.describe(setup, game);
    memcpy(systems, game->systems, game->system_count * sizeof *systems);
    systems[game->system_count++] = (pred_system){"misbehave", misbehave, 0};
    game->systems = systems;
}

const scene *planted_arena(planted_bug bug)
{
    static scene made;
    made = arena_scene;
    made.describe = describe;
    planted = bug;
    stray = timer = 0;
    return &made;
}
