#include "keys.h"

#include <string.h>

static const struct {
    const char *name;
    key_action action;
} bindings[] = {
    {"W", KEY_UP},
    {"Up", KEY_UP},
    {"A", KEY_LEFT},
    {"Left", KEY_LEFT},
    {"S", KEY_DOWN},
    {"Down", KEY_DOWN},
    {"D", KEY_RIGHT},
    {"Right", KEY_RIGHT},
    {"Left Shift", KEY_SPRINT},
    {"Right Shift", KEY_SPRINT},
    {"ShiftLeft", KEY_SPRINT},
    {"ShiftRight", KEY_SPRINT},
    {"Space", KEY_JUMP},
    {"Q", KEY_DASH},
    {"E", KEY_USE},
    {"F", KEY_SHOOT},
    {"G", KEY_LOB},
    {"1", KEY_LESS_DELAY},
    {"2", KEY_MORE_DELAY},
    {"3", KEY_LESS_JITTER},
    {"4", KEY_MORE_JITTER},
    {"5", KEY_LESS_LOSS},
    {"6", KEY_MORE_LOSS},
    {"7", KEY_LESS_BANDWIDTH},
    {"8", KEY_MORE_BANDWIDTH},
    {"P", KEY_PREDICTION},
};

key_action keyboard_set(keyboard *keys, const char *name, bool down)
{
    for (uint32_t i = 0; i < PRED_COUNT(bindings); i++) {
        if (strcmp(name, bindings[i].name) != 0)
            continue;
        const uint64_t bit = UINT64_C(1) << i;
        keys->held = down ? keys->held | bit : keys->held & ~bit;
        keys->pressed |= down ? bit : 0;
        return bindings[i].action;
    }
    return KEY_NONE;
}

static bool any_for(uint64_t keys, key_action action)
{
    for (uint32_t i = 0; i < PRED_COUNT(bindings); i++)
        if (keys >> i & 1 && bindings[i].action == action)
            return true;
    return false;
}

scene_controls keyboard_take(keyboard *keys)
{
    const uint64_t pressed = keys->pressed;
    const uint64_t held = keys->held | pressed;
    keys->pressed = 0;
    const pred_vec2 move = {(float)(any_for(held, KEY_RIGHT) - any_for(held, KEY_LEFT)),
                            (float)(any_for(held, KEY_DOWN) - any_for(held, KEY_UP))};
    return (scene_controls){.move = move,
                            .aim = move,
                            .sprint = any_for(held, KEY_SPRINT),
                            .jump = any_for(pressed, KEY_JUMP),
                            .dash = any_for(pressed, KEY_DASH),
                            .use = any_for(pressed, KEY_USE),
                            .lob = any_for(pressed, KEY_LOB),
                            .shoot = any_for(pressed, KEY_SHOOT)};
}
