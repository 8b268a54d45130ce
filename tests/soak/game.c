#include "game.h"

#include "liar.h"
#include "model.h"

#include <string.h>

static const struct {
    pred_type type;
    uint32_t size, alignment;
} kinds[] = {{PRED_FLOAT, 4, 4},     {PRED_DOUBLE, 8, 8}, {PRED_VEC3, 12, 4}, {PRED_ANGLE, 4, 4},
             {PRED_ROTATION, 16, 4}, {PRED_BOOL, 1, 1},   {PRED_I8, 1, 1},    {PRED_U16, 2, 2},
             {PRED_I32, 4, 4},       {PRED_U64, 8, 8},    {PRED_TEXT, 6, 1}};

/* Gives a field a value that follows from its last one and from `salt`. */
static void stir_field(const pred_field *field, uint8_t *row, uint32_t salt)
{
    uint8_t *at = row + field->offset;
    uint32_t mixed = salt * 2654435761U + at[0];
    if (field->type == PRED_DOUBLE) {
        double value = (mixed % 2000) * 0.125;
        memcpy(at, &value, sizeof value);
    } else if (field->type == PRED_ROTATION) {
        pred_quat value = mixed % 3 ? (pred_quat){0, 0.6F, 0, 0.8F} : (pred_quat){0.8F, 0, 0.6F, 0};
        memcpy(at, &value, sizeof value);
    } else if (field->type <= PRED_ANGLE) {
        float value = (float)(mixed % 600) * 0.01F - 3;
        memcpy(at + field->size - sizeof value, &value, sizeof value);
    } else {
        at[0] = (uint8_t)(field->type == PRED_BOOL   ? mixed >> 9 & 1
                          : field->type == PRED_TEXT ? 'a' + mixed % 26
                                                     : mixed >> 9);
    }
}

static void stir(pred_step *step, const random_game *game, pred_entity entity, uint32_t salt)
{
    for (uint32_t trait = FIXED_TRAITS; trait < game->description.trait_count; trait++) {
        const pred_layout *layout = &game->traits[trait].layout;
        uint8_t *row = pred_step_write(step, entity, trait);
        if (row)
            stir_field(&layout->fields[salt % layout->field_count], row, salt);
    }
}

static void move(pred_step *step, void *user)
{
    const side *here = user;
    pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = (Body *)rows.data + i;
        pred_entity entity = rows.entities[i];
        if (entity < FIRST_PROP) {
            const Input *input = pred_step_input(step, entity);
            model_see_input(here->model, here->client, step, entity, input);
            if (here->liar)
                liar_see_input(here->liar, step, entity, input);
            body->velocity.x = 4 * input->move;
            body->position.z += input->jump ? 1.0F : 0.0F;
            if (input->move != 0 || input->jump)
                stir(step, here->game, entity, pred_step_random(step, entity, input->jump));
        }
        body->position.x += body->velocity.x * pred_step_delta(step);
    }
    model_see_step(here->model, here->client, step);
}

static void burn_fuses(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, FUSE);
    for (uint32_t i = 0; i < rows.count; i++)
        if (((Fuse *)rows.data)[i].ticks_left-- == 0)
            pred_step_despawn(step, rows.entities[i]);
}

static void obey(pred_step *step, const side *here, const pred_command *command)
{
    uint32_t token = ((const Order *)command->payload)->token;
    Body *body = pred_step_write(step, command->entity, BODY);
    if (here->liar)
        liar_see_command(here->liar, step, command);
    if (!body || (!here->client && token % 7 == 0)) {
        pred_step_refuse(step, command, REFUSED_BY_GAME);
        return;
    }
    if (!here->client && token < GUEST_TOKENS)
        model_see_command(here->model, token, pred_step_tick(step));
    pred_step_emit(step, &(pred_effect){.entity = command->entity,
                                        .type = token < GUEST_TOKENS ? 0 : GUEST_EFFECT,
                                        .key = token,
                                        .command = command->id});
    pred_entity thrown = 0;
    Body target;
    if (command->type == ACT) {
        body->position.y += 0.5F;
        stir(step, here->game, command->entity, token);
    } else if (command->type == SHOOT) {
        body->position.y +=
            pred_step_rewind(step, command, FIRST_PROP, BODY, &target) == PRED_OK ? 0.25F : 0;
    } else if (pred_step_spawn(step, command->entity, command, &thrown) == PRED_OK) {
        /* A quarter of a second, so that it is gone well before the run ends. */
        const Fuse fuse = {(uint32_t)(0.25F / pred_step_delta(step))};
        pred_step_add(step, thrown, BODY, &(Body){body->position, {20, 0, 0}});
        pred_step_add(step, thrown, FUSE, &fuse);
    }
}

static void run_commands(pred_step *step, void *user)
{
    for (uint32_t type = 0; type < COMMAND_TYPES; type++)
        for (const pred_command *it = NULL; (it = pred_step_command(step, type, it)) != NULL;)
            obey(step, user, it);
}

static void surprise(pred_step *step, void *user)
{
    const side *here = user;
    const pred_game *game = &here->game->description;
    pred_rows rows = pred_step_rows(step, BODY);
    dice cup = {pred_step_random(step, 0, 0)};
    if (!*here->surprises || !rows.count || !one_in(&cup, game->tick_rate_hz / 5))
        return;
    uint32_t row = roll(&cup, rows.count);
    pred_entity entity = rows.entities[row];
    uint32_t trait = roll(&cup, game->trait_count);
    uint8_t value[LARGEST_TRAIT] = {0};
    const pred_layout *layout = &game->traits[trait].layout;
    for (uint32_t i = 0; trait >= FIXED_TRAITS && i < layout->field_count; i++)
        stir_field(&layout->fields[i], value, roll(&cup, 1000));

    uint32_t what = roll(&cup, 6);
    ((Body *)rows.data)[row].position.y += what == 0 ? 0.01F : what == 1 ? 1 : 0;
    if (what == 1 && one_in(&cup, 2))
        pred_step_mark(step, entity, BODY, (pred_mark_kind)roll(&cup, 3));
    else if (what == 2 && trait >= FIXED_TRAITS)
        pred_step_remove(step, entity, trait);
    else if (what == 3 && trait >= FIXED_TRAITS)
        pred_step_add(step, entity, trait, value);
    else if (what == 4 && entity >= FIRST_PROP && !pred_step_write(step, entity, FUSE))
        pred_step_set_role(step, &(pred_role){entity, 0, roll(&cup, 2)});
    else if (what == 5 && entity >= FIRST_PROP && one_in(&cup, 3))
        pred_step_despawn(step, entity);
}

static void invent_trait(random_game *game, dice *cup, uint32_t index)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    pred_trait *trait = &game->traits[index];
    uint32_t count = 1 + roll(cup, MOST_FIELDS);
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = roll(cup, PRED_COUNT(kinds));
        size = (size + kinds[kind].alignment - 1) / kinds[kind].alignment * kinds[kind].alignment;
        uint32_t elements = kinds[kind].type != PRED_ROTATION && one_in(cup, 4) ? 3 : 1;
        game->fields[index][i] = (pred_field){.name = names[i],
                                              .offset = size,
                                              .size = kinds[kind].size * elements,
                                              .type = kinds[kind].type,
                                              .flags = one_in(cup, 4) ? 1 + roll(cup, 2) : 0};
        size += game->fields[index][i].size + (one_in(cup, 4) ? 3 : 0);
    }
    trait->layout = (pred_layout){names[index], game->fields[index], count, (size + 7) / 8 * 8};
    trait->kind = one_in(cup, 2) ? PRED_TRAIT_PREDICTED : roll(cup, 3);
    trait->flags = trait->kind != PRED_TRAIT_LOCAL && one_in(cup, 5) ? PRED_TRAIT_OWNER_ONLY : 0;
}

void game_invent(random_game *game, dice *cup, uint32_t players)
{
    static const pred_field fuse_fields[] = {PRED_FIELD(Fuse, ticks_left, PRED_U32)};
    static const pred_field order_fields[] = {PRED_FIELD(Order, token, PRED_U32)};
    static const pred_field input_fields[] = {
        PRED_FIELD(Input, move, PRED_FLOAT, .min = -1, .max = 1),
        PRED_FIELD(Input, sender, PRED_U32), PRED_FIELD(Input, frame, PRED_U32),
        PRED_FIELD(Input, jump, PRED_PRESS)};
    static const pred_system systems[] = {{"move", move, 0},
                                          {"fuses", burn_fuses, 0},
                                          {"commands", run_commands, 0},
                                          {"surprise", surprise, PRED_SYSTEM_ROOM_ONLY}};
    static const uint32_t rates[] = {20, 30, 50, 60, 60, 60, 64, 120};
    *game = (random_game){.props = one_in(cup, 4) ? roll(cup, MOST_PROPS) : roll(cup, 6)};
    game->fields[BODY][0] = (pred_field)PRED_FIELD(Body, position, PRED_POSITION,
                                                   .precision = one_in(cup, 2) ? 0.001F : 0);
    game->fields[BODY][1] = (pred_field)PRED_FIELD(Body, velocity, PRED_VELOCITY);
    game->traits[BODY].layout = (pred_layout){"Body", game->fields[BODY], 2, sizeof(Body)};
    game->traits[FUSE].layout = (pred_layout)PRED_LAYOUT(Fuse, fuse_fields);

    pred_game *description = &game->description;
    pred_game_init(description, sizeof *description);
    description->trait_count = FIXED_TRAITS + roll(cup, MOST_TRAITS - FIXED_TRAITS + 1);
    for (uint32_t trait = FIXED_TRAITS; trait < description->trait_count; trait++)
        invent_trait(game, cup, trait);
    for (uint32_t type = 0; type < COMMAND_TYPES; type++) {
        pred_command_type *command = &game->commands[type];
        *command =
            (pred_command_type){.layout = PRED_LAYOUT(Order, order_fields), .burst = roll(cup, 5)};
        command->flags = type == SHOOT ? PRED_COMMAND_REWINDS : 0;
        command->flags |= one_in(cup, 8) ? PRED_COMMAND_NEVER_LATE : 0;
        command->rate_hz = one_in(cup, 2) ? between(cup, 2, 60) : 0;
        command->late_limit_s = one_in(cup, 3) ? between(cup, 0.05F, 1) : 0;
    }
    description->tick_rate_hz = rates[roll(cup, PRED_COUNT(rates))];
    description->traits = game->traits;
    description->command_types = game->commands;
    description->command_type_count = COMMAND_TYPES;
    description->systems = systems;
    description->system_count = PRED_COUNT(systems);
    description->input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    /* Ghosts of players who vanished hold their bodies until they time out. */
    description->max_entities = 4 * players + game->props + roll(cup, 12);
    description->commands_per_tick = 1 + roll(cup, 4);
    description->reach_m = one_in(cup, 2) ? 1 : 0;
}

bool game_spawn(const random_game *game, pred_room *room, pred_role role)
{
    const Body body = {.position.x = 3 * (float)(role.entity % 50)};
    if (pred_room_spawn(room, &role) != PRED_OK)
        return false;
    pred_room_set(room, role.entity, BODY, &body);
    for (uint32_t trait = FIXED_TRAITS; trait < game->description.trait_count; trait++) {
        const pred_layout *layout = &game->traits[trait].layout;
        uint8_t value[LARGEST_TRAIT] = {0};
        for (uint32_t i = 0; i < layout->field_count; i++)
            stir_field(&layout->fields[i], value, (uint32_t)role.entity);
        if (game->traits[trait].kind != PRED_TRAIT_LOCAL && (role.entity + trait) % 4 != 0)
            pred_room_set(room, role.entity, trait, value);
    }
    return true;
}
