#include "diagnose/check/script.h"

#include "base/hash.h"
#include "world/field.h"
#include "world/input.h"

/* How often a player changes its held input, and makes each press and each type of command. */
#define TURNS_PER_S 2.0
#define ACTS_PER_S 1.5

typedef struct dice {
    uint64_t state;
    const pd_table *roster;
} dice;

/* From 0 up to 1. */
static double roll(dice *die)
{
    die->state = pd_hash(die->state, 1);
    return (double)(die->state >> 11) * 0x1p-53;
}

/* Ends of a range and rest are where a player's hands mostly are. */
static double roll_number(dice *die, const pred_field *field)
{
    const pd_type *type = pd_type_of(field->type);
    bool ranged = field->min < field->max;
    double low = ranged ? fmax(field->min, -1e9) : -1;
    double high = ranged ? fmin(field->max, 1e9) : 1;
    if (!ranged && type->class == PD_REAL && !pd_field_is_plain(field)) {
        high = pd_field_scale(field) / (field->type == PRED_ANGLE ? 2 : 1);
        low = -high;
    } else if (!ranged && type->class != PD_REAL) {
        /* Buttons are often bits, and a stick a whole signed number. */
        high = type->class == PD_SIGNED ? 127 : 255;
        low = type->class == PD_SIGNED ? -127 : 0;
    }
    const double picks[] = {low, high, 0, low + (high - low) * roll(die)};
    uint32_t pick = (uint32_t)(roll(die) * 5);
    return picks[PD_MIN(pick, 3U)];
}

static void roll_field(dice *die, const pred_field *field, uint8_t *row)
{
    const pd_type *type = pd_type_of(field->type);
    uint32_t size = pd_field_element(field);
    for (uint32_t element = 0; element < field->size / size; element++) {
        uint8_t *at = row + field->offset + (size_t)element * size;
        double numbers[PD_MOST_NUMBERS] = {0};
        double square = 0;
        for (uint32_t i = 0; i < type->numbers; i++) {
            numbers[i] = roll_number(die, field);
            square += numbers[i] * numbers[i];
        }
        for (uint32_t i = 0; pd_field_is_rotation(field) && i < type->numbers; i++)
            numbers[i] = pd_field_scale(field) * (square > 0 ? numbers[i] / sqrt(square) : i == 0);
        pd_field_set_numbers(field, row, element, numbers);
        if (type->class == PD_FLAG)
            *at = roll(die) < 0.5;
        else if (type->class == PD_TEXT)
            *at = (uint8_t)('a' + roll(die) * 26);
        else if (type->class == PD_REFERENCE && die->roster->count)
            memcpy(at, &die->roster->ids[(size_t)(roll(die) * die->roster->count)], size);
        else if (type->class == PD_REFERENCE)
            memset(at, 0, size);
    }
}

static void roll_row(dice *die, const pred_layout *layout, uint8_t *row)
{
    PD_ALIGNED uint8_t raw[PD_MAX((int)PRED_MAX_INPUT_SIZE, (int)PRED_MAX_COMMAND_SIZE)];
    for (uint32_t i = 0; i < layout->field_count; i++)
        roll_field(die, &layout->fields[i], raw);
    pd_layout_clean(layout, raw, row);
}

static bool acts_now(const pd_script *script, dice *die)
{
    return roll(die) < ACTS_PER_S * script->schema->tick_s;
}

static void write_input(const pd_script *script, dice *die, pred_player player, pred_tick tick,
                        uint8_t *input)
{
    const pd_schema *schema = script->schema;
    uint64_t stretch = (uint64_t)((double)(tick + player) * schema->tick_s * TURNS_PER_S);
    dice held = {pd_hash(pd_hash(~script->seed, player), stretch), die->roster};
    PD_ALIGNED uint8_t raw[PRED_MAX_INPUT_SIZE];
    roll_row(&held, &schema->game.input, raw);
    for (uint32_t press = 0; press < schema->press_count; press++)
        raw[schema->press_offsets[press]] = acts_now(script, die);
    if (script->config->play)
        script->config->play(player, tick, raw, script->user);
    pd_layout_clean(&schema->game.input, raw, input);
}

/* Mostly the player's first entity, since that is usually the one that acts. */
static pred_entity roll_actor(dice *die, pred_player player)
{
    pred_entity actor = 0;
    for (uint32_t row = 0; row < die->roster->count; row++)
        if (((const pd_role *)pd_table_row(die->roster, row))->owner == player &&
            (!actor || roll(die) < 0.1))
            actor = die->roster->ids[row];
    return actor;
}

static void write_command(pd_script *script, dice *die, pred_player player, pred_tick tick,
                          pd_script_tick *turn)
{
    const pred_game *game = &script->schema->game;
    double *paid_until = script->paid_until + (size_t)(player - 1) * game->command_type_count;
    uint32_t type = (uint32_t)(roll(die) * game->command_type_count);
    if (roll(die) >= ACTS_PER_S * script->schema->tick_s * game->command_type_count ||
        !pd_rate_admit(&script->schema->commands[type], &paid_until[type], (double)tick))
        return;
    const pred_layout *layout = &game->command_types[type].layout;
    uint8_t *payload = turn->payloads + (size_t)(player - 1) * PRED_MAX_COMMAND_SIZE;
    PD_ALIGNED uint8_t raw[PRED_MAX_COMMAND_SIZE];
    roll_row(die, layout, raw);
    pred_command command = {.tick = tick,
                            .entity = roll_actor(die, player),
                            .seen = {.from = tick - 1, .to = tick - 1},
                            .payload = payload,
                            .id = (uint32_t)tick | 1U << 31,
                            .type = type,
                            .player = player};
    pred_command changed = command;
    changed.payload = raw;
    if (script->config->command && !script->config->command(&changed, raw, script->user))
        return;
    command.entity = changed.entity;
    pd_layout_clean(layout, raw, payload);
    turn->orders[turn->order_count++] = (pd_order){.command = command};
}

pd_script_tick pd_script_tick_make(pd_arena *arena, uint32_t players)
{
    pd_script_tick turn = {.inputs = pd_arena_take(arena, players, PRED_MAX_INPUT_SIZE)};
    turn.payloads = pd_arena_take(arena, players, PRED_MAX_COMMAND_SIZE);
    turn.orders = PD_TAKE(arena, players, pd_order);
    return turn;
}

void pd_script_write(pd_script *script, pd_world *world, pred_tick tick, pd_script_tick *turn)
{
    dice die = {pd_hash(script->seed, tick), &world->roster};
    turn->order_count = 0;
    for (pred_player player = 1; player <= script->config->players; player++) {
        write_input(script, &die, player, tick, pd_turn_input(turn, player));
        write_command(script, &die, player, tick, turn);
    }
}
