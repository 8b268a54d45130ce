#include "scene.h"

void scene_describe(const scene *played, const scene_setup *setup, pred_game *game)
{
    pred_game_init(game, sizeof *game);
    game->tick_rate_hz = setup->tick_rate_hz;
    played->describe(setup, game);
}

void scene_add_shape(scene_picture *picture, scene_shape shape)
{
    if (picture->count < picture->capacity)
        picture->shapes[picture->count++] = shape;
}

uint32_t scene_player_colour(pred_player player)
{
    static const uint32_t colours[] = {0xE8E8E8FF, 0x4FC3F7FF, 0xFFB74DFF, 0x81C784FF,
                                       0xF06292FF, 0xBA9BF5FF, 0xFFF176FF, 0x4DD0C1FF};
    return colours[player % PRED_COUNT(colours)];
}

/* SplitMix64, which gives unrelated runs even for neighbouring seeds. */
float scene_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (float)((bits ^ (bits >> 31)) >> 40) * 0x1p-24F;
}
