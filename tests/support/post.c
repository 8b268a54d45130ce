#include "support/post.h"

union letter_block {
    union letter_block *next;
    long double alignment;
};

void *letter_keep(letter *owner, const void *bytes, size_t size)
{
    if (!size)
        return NULL;
    union letter_block *block = malloc(sizeof *block + size);
    assert_non_null(block);
    block->next = owner->blocks;
    owner->blocks = block;
    return memcpy(block + 1, bytes, size);
}

#define KEEP(items, count) letter_keep(made, items, (count) * sizeof *(items))

static pred_input *keep_inputs(letter *made, const pred_game *game, const pred_input *given,
                               uint32_t count)
{
    pred_input *inputs = KEEP(given, count);
    for (uint32_t i = 0; i < count; i++)
        inputs[i].data = letter_keep(made, inputs[i].data, game->input.size);
    return inputs;
}

static void keep_actions(letter *made, const pred_game *game, const pred_actions *actions)
{
    made->actions = *actions;
    made->actions.inputs = keep_inputs(made, game, actions->inputs, actions->input_count);
    pred_command *commands = KEEP(actions->commands, actions->command_count);
    for (uint32_t i = 0; i < actions->command_count; i++)
        commands[i].payload = letter_keep(made, commands[i].payload,
                                          game->command_types[commands[i].type].layout.size);
    made->actions.commands = commands;
}

static void keep_report(letter *made, const pred_game *game, const pred_report *report)
{
    made->report = *report;
    made->report.verdicts = KEEP(report->verdicts, report->verdict_count);
    made->report.late_presses = KEEP(report->late_presses, report->late_press_count);
    made->report.marks = KEEP(report->marks, report->mark_count);
    made->report.effects = KEEP(report->effects, report->effect_count);
    made->report.relays = keep_inputs(made, game, report->relays, report->relay_count);
}

static void keep_state(letter *made, const pred_state *state)
{
    made->state = *state;
    made->state.roles = KEEP(state->roles, state->role_count);
    made->state.removals = KEEP(state->removals, state->removal_count);
    pred_column *columns = KEEP(state->columns, state->column_count);
    for (uint32_t i = 0; i < state->column_count; i++) {
        pred_column *column = &columns[i];
        column->entities = KEEP(column->entities, column->count);
        column->data = letter_keep(made, column->data, (size_t)column->count * column->size);
    }
    made->state.columns = columns;
}

letter *letter_make(const pred_game *game, const pred_actions *actions, const pred_report *report,
                    const pred_state *state)
{
    letter *made = calloc(1, sizeof *made);
    assert_non_null(made);
    if (actions)
        keep_actions(made, game, actions);
    if (report)
        keep_report(made, game, report);
    if (state)
        keep_state(made, state);
    return made;
}

void *letter_trait(letter *sent, pred_entity entity, uint32_t trait)
{
    for (uint32_t i = 0; i < sent->state.column_count; i++) {
        const pred_column *column = &sent->state.columns[i];
        for (size_t row = 0; column->trait == trait && row < column->count; row++)
            if (column->entities[row] == entity)
                return (uint8_t *)column->data + row * column->size;
    }
    return NULL;
}

void letter_free(letter *sent)
{
    while (sent && sent->blocks) {
        union letter_block *block = sent->blocks;
        sent->blocks = block->next;
        free(block);
    }
    free(sent);
}

static void enqueue(post *way, letter *sent, int64_t arrives_ns)
{
    if (way->ordered && arrives_ns < way->last_arrival_ns)
        arrives_ns = way->last_arrival_ns;
    sent->arrives_ns = way->last_arrival_ns = arrives_ns;
    /* A client that sleeps has a long backlog, which is not walked for each letter. */
    bool follows = way->newest && way->newest->arrives_ns <= arrives_ns;
    letter **place = follows ? &way->newest->next : &way->queue;
    way->newest = sent;
    while (*place && (*place)->arrives_ns <= arrives_ns)
        place = &(*place)->next;
    sent->next = *place;
    *place = sent;
}

static bool is_turn(const post *way, uint32_t every)
{
    return every && way->sent % every == 0;
}

void post_send(post *way, const pred_game *game, letter *sent, int64_t now_ns)
{
    way->sent++;
    sent->arrives_ns =
        now_ns + way->delay_ns + (int64_t)(test_share(&way->seed) * (double)way->jitter_ns);
    bool lost = way->edit && !way->edit(sent, way->user);
    lost |= now_ns < way->drop_until_ns || way->drop_next || is_turn(way, way->drop_every);
    way->drop_next -= way->drop_next > 0;
    if (lost) {
        letter_free(sent);
        return;
    }
    if (is_turn(way, way->swap_every) && !way->swapped) {
        way->swapped = sent;
        return;
    }
    enqueue(way, sent, sent->arrives_ns);
    if (is_turn(way, way->double_every))
        enqueue(way, letter_make(game, &sent->actions, &sent->report, &sent->state),
                sent->arrives_ns);
    if (way->swapped)
        enqueue(way, way->swapped, sent->arrives_ns);
    way->swapped = NULL;
}

letter *post_take(post *way, int64_t now_ns)
{
    letter *first = way->queue;
    if (!first || first->arrives_ns > now_ns || now_ns < way->hold_until_ns)
        return NULL;
    way->queue = first->next;
    if (first == way->newest)
        way->newest = NULL;
    if (first->arrives_ns < way->hold_until_ns)
        first->arrives_ns = way->hold_until_ns;
    return first;
}

void post_clear(post *way)
{
    for (letter *first; (first = post_take(way, INT64_MAX));)
        letter_free(first);
    letter_free(way->swapped);
    way->swapped = NULL;
    way->last_arrival_ns = 0;
}
