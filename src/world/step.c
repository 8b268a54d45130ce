#include "world/step.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/siphash.h"

#include <string.h>

pred_step pd_step_make(pd_arena *arena, pd_store *store, uint64_t traits, uint32_t capacity)
{
    const pd_schema *schema = store->schema;
    pred_step step = {.schema = schema, .edits = pd_edits_make(arena, schema, traits, capacity)};
    step.roundings = PD_TAKE(arena, schema->rounded ? schema->game.trait_count : 0, pd_rounding);
    PD_EACH_BIT (trait, schema->rounded) {
        const pd_rounding rounding = pd_rounding_make(arena, schema->traits[trait].layout);
        if (step.roundings)
            step.roundings[trait] = rounding;
    }
    return step;
}

static bool can_act(pred_step *step, const pd_order *order)
{
    return !order->command.entity || pd_table_has(&step->world->roster, order->command.entity);
}

static void finish_system(pred_step *step, uint32_t system)
{
    if (step->edits.count)
        pd_edits_apply(step);
    if (step->side->after_system)
        step->side->after_system(step, system);
}

static void move_each(pred_step *step)
{
    const pred_rows rows = pred_step_rows(step, 0);
    for (size_t i = 0; i < rows.count; i++)
        step->schema->game.move(step, (uint8_t *)rows.data + i * step->schema->traits[0].size,
                                pred_step_input(step, rows.entities[i]), step->user);
    finish_system(step, PD_MOVE);
}

void pd_step_run(pred_step *step)
{
    for (uint32_t i = 0; i < step->order_count; i++) {
        pd_order *order = &step->orders[i];
        const pd_role *role = pd_world_role(step->world, order->command.entity);
        if (order->command.entity && (!role || role->owner != order->command.player))
            order->refusal = PRED_REASON_NOT_OWNER;
    }
    pd_edits_begin(&step->edits);
    const pred_game *game = &step->schema->game;
    if (game->move)
        move_each(step);
    for (uint32_t i = 0; i < game->system_count; i++) {
        step->room_only = game->systems[i].flags & PRED_SYSTEM_ROOM_ONLY;
        if (step->room_only && !step->side->is_room)
            continue;
        game->systems[i].run(step, step->user);
        finish_system(step, i);
    }
    step->room_only = false;
    PD_EACH_BIT (trait, step->schema->rounded)
        pd_rounding_apply(&step->roundings[trait], &step->world->tables[trait]);
    /* One whose entity an earlier system despawned never ran. */
    for (uint32_t i = 0; i < step->order_count; i++)
        if (!step->orders[i].seen && !step->orders[i].refusal && !can_act(step, &step->orders[i]))
            step->orders[i].refusal = PRED_REASON_NOT_OWNER;
}

pred_tick pred_step_tick(const pred_step *step)
{
    return step ? step->tick : 0;
}

float pred_step_delta(const pred_step *step)
{
    return step ? step->delta_s : 0;
}

bool pred_step_is_rerun(const pred_step *step)
{
    return step && step->rerun;
}

static bool is_trait(const pred_step *step, uint32_t trait)
{
    return step && trait < step->schema->game.trait_count;
}

pred_rows pred_step_rows(pred_step *step, uint32_t trait)
{
    if (!is_trait(step, trait))
        return (pred_rows){0};
    pd_table *table = &step->world->tables[trait];
    return (pred_rows){table->ids, pd_table_edit(table, 0), table->count};
}

void *pred_step_write(pred_step *step, pred_entity entity, uint32_t trait)
{
    if (!is_trait(step, trait))
        return NULL;
    pd_table *table = &step->world->tables[trait];
    uint32_t row = pd_table_find(table, entity);
    return row == PD_NO_ROW ? NULL : pd_table_edit(table, row);
}

/* Whether the room's copy of an entity is one that prediction has replaced. */
static bool is_superseded(pred_step *step, pred_entity entity)
{
    if (pd_table_has(step->predicted, entity) || pd_table_has(&step->world->roster, entity))
        return true;
    const pd_role *role = entity & PD_SPAWNED ? pd_world_role(step->outside, entity) : NULL;
    return role && role->owner == step->player && pd_role_predicted_by(role, step->player, false);
}

static bool shows_outside(pred_step *step, pred_entity entity, uint32_t trait)
{
    return step->schema->streamed & pd_bit(trait) || !is_superseded(step, entity);
}

const void *pred_step_read(pred_step *step, pred_entity entity, uint32_t trait)
{
    if (!is_trait(step, trait))
        return NULL;
    const void *row = pd_world_get(step->world, entity, trait);
    if (row || !step->outside || !shows_outside(step, entity, trait))
        return row;
    step->outside_reads |= pd_bit(trait);
    return pd_world_get(step->outside, entity, trait);
}

bool pred_step_next(pred_step *step, uint32_t trait, pred_cursor *cursor)
{
    if (!is_trait(step, trait) || !cursor)
        return false;
    pd_table *inside = &step->world->tables[trait];
    uint32_t *next = cursor->next;
    bool more_inside = next[0] < inside->count;
    if (step->outside) {
        const pd_table *outside = &step->outside->tables[trait];
        step->outside_reads |= pd_bit(trait);
        for (; next[1] < outside->count; next[1]++) {
            pred_entity entity = outside->ids[next[1]];
            if (more_inside && inside->ids[next[0]] <= entity) {
                if (inside->ids[next[0]] == entity)
                    next[1]++;
                break;
            }
            if (shows_outside(step, entity, trait)) {
                cursor->entity = entity;
                cursor->data = pd_table_row(outside, next[1]++);
                cursor->stepped = NULL;
                return true;
            }
        }
    }
    if (!more_inside)
        return false;
    cursor->entity = inside->ids[next[0]];
    cursor->data = cursor->stepped = pd_table_edit(inside, next[0]++);
    return true;
}

const void *pred_step_input(pred_step *step, pred_entity entity)
{
    if (!step)
        return NULL;
    const pd_role *role = pd_world_role(step->world, entity);
    const void *input = role && role->owner ? step->side->input(step, role->owner) : NULL;
    return input ? input : step->schema->rest_input;
}

pred_role pred_step_role(pred_step *step, pred_entity entity)
{
    const pd_role *role = step ? pd_world_role(step->world, entity) : NULL;
    if (!role && step && step->outside && !is_superseded(step, entity))
        role = pd_world_role(step->outside, entity);
    return role ? (pred_role){entity, role->owner, role->flags} : (pred_role){0};
}

/* Which of this tick's orders holds a command. Their count if none does. */
static size_t order_index(const pred_step *step, const pred_command *command)
{
    uintptr_t offset = (uintptr_t)command - (uintptr_t)step->orders;
    bool inside = offset % sizeof(pd_order) == 0 && offset / sizeof(pd_order) < step->order_count;
    return inside ? offset / sizeof(pd_order) : step->order_count;
}

const pred_command *pred_step_command(pred_step *step, uint32_t type, const pred_command *previous)
{
    if (!step)
        return NULL;
    for (size_t i = previous ? order_index(step, previous) + 1 : 0; i < step->order_count; i++) {
        pd_order *order = &step->orders[i];
        if (order->command.type == type && !order->refusal && can_act(step, order)) {
            order->seen = true;
            return &order->command;
        }
    }
    return NULL;
}

pred_result pred_step_refuse(pred_step *step, const pred_command *command, uint32_t reason)
{
    if (!step || order_index(step, command) == step->order_count || reason < PRED_REASON_GAME ||
        reason > UINT16_MAX)
        return PRED_ERROR_ARGUMENT;
    step->orders[order_index(step, command)].refusal = reason;
    return PRED_OK;
}

pred_result pred_step_mark(pred_step *step, pred_entity entity, uint32_t trait, pred_mark_kind kind)
{
    if (!is_trait(step, trait) || (uint32_t)kind > PRED_MARK_TELEPORT)
        return PRED_ERROR_ARGUMENT;
    if (!pd_edits_knows(&step->edits, step->world, entity))
        return PRED_ERROR_NOT_FOUND;
    if (step->side->mark)
        step->side->mark(step, &(pred_mark){step->tick, entity, trait, (uint32_t)kind});
    return PRED_OK;
}

pred_result pred_step_emit(pred_step *step, const pred_effect *effect)
{
    if (!step || !effect)
        return PRED_ERROR_ARGUMENT;
    pred_effect dated = *effect;
    dated.tick = step->tick;
    return step->side->emit ? step->side->emit(step, &dated) : PRED_OK;
}

uint32_t pred_step_random(const pred_step *step, pred_entity entity, uint32_t draw)
{
    if (!step)
        return 0;
    if (step->room_only) {
        const uint64_t words[] = {step->seed, step->tick, entity, draw};
        return (uint32_t)pd_siphash(step->secret, words, PRED_COUNT(words));
    }
    return (uint32_t)(pd_hash(pd_hash(pd_hash(step->seed, step->tick), entity), draw) >> 32);
}

pred_result pred_step_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                             uint32_t trait, void *value)
{
    if (!is_trait(step, trait) || !value || order_index(step, command) == step->order_count ||
        !(step->schema->game.command_types[command->type].flags & PRED_COMMAND_REWINDS))
        return PRED_ERROR_ARGUMENT;
    if (!pd_role_predicted_by(pd_world_role(step->world, entity), command->player, false) &&
        step->side->rewind)
        return step->side->rewind(step, command, entity, trait, value);
    const void *row = pred_step_read(step, entity, trait);
    if (!row)
        return PRED_ERROR_NOT_FOUND;
    memcpy(value, row, step->schema->traits[trait].size);
    return PRED_OK;
}

pred_result pred_step_memo(pred_step *step, const pred_memo *memo)
{
    if (!step || !memo || !memo->compute || !memo->result ||
        memo->result_size > PRED_MAX_MEMO_RESULT || (memo->arguments_size && !memo->arguments) ||
        !(memo->reach_m >= 0))
        return PRED_ERROR_ARGUMENT;
    if (step->side->memo)
        step->side->memo(step, memo);
    else
        memo->compute(step, memo->arguments, memo->result, memo->user);
    return PRED_OK;
}
