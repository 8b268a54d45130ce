#include "diagnose/record/calls.h"

#include "base/hash.h"
#include "base/maths.h"
#include "diagnose/record/rows.h"
#include "world/input.h"

#include <pred/record.h>

enum {
    LARGEST_CALL = 1 << 28, /* Bytes, so that an entry's bits can be counted in 32. */
    FRAME_ORDER = 16,       /* One frame is within some 65 microseconds of the last. */
    NUMBER_ORDER = 2        /* A host's numbers mostly follow each other. */
};

/* A call's code is its pd_call_kind, and this one, which is no call, ends an entry. */
enum { END_OF_CALLS = PD_CALL_EVENT, CALL_CODE_BITS = 5 };

/* The most bytes that a row of a column spends on its entity. */
enum { RECORDED_ID_SIZE = 12 };

static const pred_field recorded_session[] = {
    PRED_FIELD(pred_session, seed, PRED_U64),
    PRED_FIELD(pred_session, round_trip_ns, PRED_I64),
    PRED_FIELD(pred_session, player, PRED_U32),
    PRED_FIELD(pred_session, duties, PRED_U32),
};
static const pred_field recorded_tuning[] = {
    PRED_FIELD(pred_tuning, flags, PRED_U32),
    PRED_FIELD(pred_tuning, position_tolerance_m, PRED_FLOAT),
    PRED_FIELD(pred_tuning, jump_distance_m, PRED_FLOAT),
    PRED_FIELD(pred_tuning, jump_travel_s, PRED_FLOAT),
    PRED_FIELD(pred_tuning, slide_min_s, PRED_FLOAT),
    PRED_FIELD(pred_tuning, slide_max_s, PRED_FLOAT),
};
static const pred_field recorded_state[] = {
    PRED_FIELD(pred_state, tick, PRED_U64),          PRED_FIELD(pred_state, input_tick, PRED_U64),
    PRED_FIELD(pred_state, time_ns, PRED_I64),       PRED_FIELD(pred_state, waited_ns, PRED_I64),
    PRED_FIELD(pred_state, role_count, PRED_U32),    PRED_FIELD(pred_state, column_count, PRED_U32),
    PRED_FIELD(pred_state, removal_count, PRED_U32), PRED_FIELD(pred_state, omitted, PRED_U32),
    PRED_FIELD(pred_state, part, PRED_U32),          PRED_FIELD(pred_state, part_count, PRED_U32),
};
static const pred_field recorded_report[] = {
    PRED_FIELD(pred_report, tick, PRED_U64),
    PRED_FIELD(pred_report, missed_tick, PRED_U64),
    PRED_FIELD(pred_report, arrival_tick, PRED_U64),
    PRED_FIELD(pred_report, waited_ns, PRED_I64),
    PRED_FIELD(pred_report, verdict_count, PRED_U32),
    PRED_FIELD(pred_report, late_press_count, PRED_U32),
    PRED_FIELD(pred_report, mark_count, PRED_U32),
    PRED_FIELD(pred_report, effect_count, PRED_U32),
    PRED_FIELD(pred_report, relay_count, PRED_U32),
    PRED_FIELD(pred_report, early_ticks, PRED_FLOAT),
};
static const pred_field recorded_role[] = {
    PRED_FIELD(pred_role, entity, PRED_U64),
    PRED_FIELD(pred_role, owner, PRED_U32),
    PRED_FIELD(pred_role, flags, PRED_U32),
};
static const pred_field recorded_removal[] = {
    PRED_FIELD(pred_removal, entity, PRED_U64),
    PRED_FIELD(pred_removal, trait, PRED_U32),
};
static const pred_field recorded_verdict[] = {
    PRED_FIELD(pred_verdict, tick, PRED_U64),
    PRED_FIELD(pred_verdict, command, PRED_U32),
    PRED_FIELD(pred_verdict, outcome, PRED_U32),
    PRED_FIELD(pred_verdict, reason, PRED_U32),
};
static const pred_field recorded_late_press[] = {
    PRED_FIELD(pred_late_press, tick, PRED_U64),
    PRED_FIELD(pred_late_press, ran_tick, PRED_U64),
    PRED_FIELD(pred_late_press, press, PRED_U32),
};
static const pred_field recorded_mark[] = {
    PRED_FIELD(pred_mark, tick, PRED_U64),
    PRED_FIELD(pred_mark, entity, PRED_U64),
    PRED_FIELD(pred_mark, trait, PRED_U32),
    PRED_FIELD(pred_mark, kind, PRED_U32),
};
static const pred_field recorded_effect[] = {
    PRED_FIELD(pred_effect, tick, PRED_U64),      PRED_FIELD(pred_effect, entity, PRED_U64),
    PRED_FIELD(pred_effect, type, PRED_U32),      PRED_FIELD(pred_effect, key, PRED_U32),
    PRED_FIELD(pred_effect, command, PRED_U32),   PRED_FIELD(pred_effect, value, PRED_FLOAT),
    PRED_FIELD(pred_effect, position, PRED_VEC3),
};
static const pred_field recorded_relay[] = {
    PRED_FIELD(pred_input, tick, PRED_U64),
    PRED_FIELD(pred_input, player, PRED_U32),
    PRED_FIELD(pred_input, delta_s, PRED_FLOAT),
};

static const pred_layout recorded_lists[PD_LIST_KINDS] = {
    [PD_LIST_ROLES] = PRED_LAYOUT(pred_role, recorded_role),
    [PD_LIST_REMOVALS] = PRED_LAYOUT(pred_removal, recorded_removal),
    [PD_LIST_VERDICTS] = PRED_LAYOUT(pred_verdict, recorded_verdict),
    [PD_LIST_LATE_PRESSES] = PRED_LAYOUT(pred_late_press, recorded_late_press),
    [PD_LIST_MARKS] = PRED_LAYOUT(pred_mark, recorded_mark),
    [PD_LIST_EFFECTS] = PRED_LAYOUT(pred_effect, recorded_effect),
    [PD_LIST_RELAYS] = PRED_LAYOUT(pred_input, recorded_relay),
};

void pd_call_coder_lay_out(pd_call_coder *coder, pd_arena *arena, const pd_schema *schema,
                           const pd_header *header, bool reads)
{
    coder->schema = schema;
    coder->max_items = PRED_MAX_RECORDED_ITEMS + 2 * header->max_entities;
    uint32_t items = reads ? coder->max_items : 0;
    uint64_t input_size = schema->game.input.size;
    uint64_t largest = 2 * PRED_MAX_LEVEL_SIZE + coder->max_items * input_size * PD_ROW_GROWTH;
    coder->relayed_inputs = pd_arena_take(arena, items, pd_stride(schema->game.input.size));
    for (uint32_t kind = 0; kind < PD_LIST_KINDS; kind++) {
        coder->lists[kind] = pd_arena_take(arena, items, recorded_lists[kind].size);
        /* Their fields are 32 bits or wider, and those grow by less than twice. */
        largest += (uint64_t)coder->max_items * recorded_lists[kind].size * 2;
    }
    PD_EACH_BIT (trait, schema->all & ~schema->local) {
        uint32_t capacity = header->traits[trait].capacity;
        uint32_t size = schema->traits[trait].size;
        coder->rows[trait] = pd_table_make(arena, capacity, size);
        coder->given[trait] = pd_table_make(arena, reads ? capacity : 0, size);
        largest += (uint64_t)(capacity + 1) * (size * PD_ROW_GROWTH + RECORDED_ID_SIZE);
    }
    largest = PD_MAX(largest, (uint64_t)(PRED_MAX_WORLD_SIZE + 1) * PD_ROW_GROWTH);
    coder->largest_call = (size_t)PD_MIN(largest, (uint64_t)LARGEST_CALL);
}

void pd_call_coder_restart(pd_call_coder *coder)
{
    const size_t from = offsetof(pd_call_coder, now_ns);
    memset((uint8_t *)coder + from, 0, offsetof(pd_call_coder, lists) - from);
    PD_EACH_BIT (trait, coder->schema->all & ~coder->schema->local)
        pd_table_clear(&coder->rows[trait]);
}

static const void *pass_recorded_list(pd_bits *bits, pd_call_coder *coder, pd_list_kind kind,
                                      const uint8_t *items, uint32_t count)
{
    const pred_layout *layout = &recorded_lists[kind];
    for (size_t i = 0; i < count && pd_bits_require(bits, count <= coder->max_items); i++) {
        pd_pass_row(bits, layout, bits->out ? items + i * layout->size : NULL, &coder->items[kind]);
        if (!bits->out)
            memcpy(coder->lists[kind] + i * layout->size, &coder->items[kind], layout->size);
    }
    return coder->lists[kind];
}

/* An entity that has a kept row goes as that row's number, near the one after `*row`. Returns the
 * row, or null if the stream has failed. */
static void *pass_recorded_entity(pd_bits *bits, pd_table *kept, pred_entity *entity, uint32_t *row)
{
    uint32_t found = bits->out ? pd_table_find(kept, *entity) : 0;
    if (pd_pass_flag(bits, found != PD_NO_ROW)) {
        uint64_t number = pd_pass_near(bits, found, *row, 0);
        if (!pd_bits_require(bits, number < kept->count))
            return NULL;
        *entity = kept->ids[number];
        *row = (uint32_t)number + 1;
        return pd_table_row(kept, (uint32_t)number);
    }
    *entity = pd_pass_number(bits, *entity, 0);
    if (kept->count == kept->capacity)
        pd_table_clear(kept);
    return pd_table_put(kept, *entity);
}

static void pass_recorded_column(pd_bits *bits, pd_call_coder *coder, pred_column *column)
{
    const pd_schema *schema = coder->schema;
    column->trait = pd_pass_count(bits, column->trait, schema->game.trait_count - 1);
    pd_table *kept = &coder->rows[column->trait];
    pd_table *given = &coder->given[column->trait];
    column->count = pd_pass_count(bits, column->count, kept->capacity);
    for (uint32_t i = 0, row = 0; i < column->count && !bits->failed; i++) {
        pred_entity entity = bits->out ? column->entities[i] : 0;
        const uint8_t *value =
            bits->out ? (const uint8_t *)column->data + (size_t)i * kept->size : NULL;
        void *last = pass_recorded_entity(bits, kept, &entity, &row);
        if (!last)
            return;
        pd_pass_row(bits, schema->traits[column->trait].layout, value, last);
        if (!bits->out) {
            given->ids[i] = entity;
            memcpy(pd_table_row(given, i), last, kept->size);
        }
    }
    *column = (pred_column){given->ids, given->rows, column->count, column->trait, kept->size};
}

static const pred_state *pass_recorded_state(pd_bits *bits, pd_call_coder *coder,
                                             const pred_state *given)
{
    pred_state *state = &coder->state;
    pd_pass_row(bits, &(pred_layout)PRED_LAYOUT(pred_state, recorded_state), given, state);
    given = bits->out ? given : state;
    state->roles = pass_recorded_list(bits, coder, PD_LIST_ROLES, (const void *)given->roles,
                                      state->role_count);
    state->removals = pass_recorded_list(bits, coder, PD_LIST_REMOVALS,
                                         (const void *)given->removals, state->removal_count);
    state->columns = coder->columns;
    pd_bits_require(bits, state->column_count <= PRED_MAX_TRAITS);
    for (uint32_t i = 0; i < state->column_count && !bits->failed; i++) {
        coder->columns[i] = given->columns[i];
        pass_recorded_column(bits, coder, &coder->columns[i]);
    }
    return state;
}

static void pass_relayed_inputs(pd_bits *bits, pd_call_coder *coder, const pred_report *given)
{
    const pred_layout *layout = &coder->schema->game.input;
    pred_input *read = (void *)coder->lists[PD_LIST_RELAYS];
    for (size_t i = 0; i < given->relay_count && !bits->failed; i++) {
        pd_pass_row(bits, layout, given->relays[i].data, coder->relayed);
        if (!bits->out)
            read[i].data = memcpy(coder->relayed_inputs + i * pd_stride(layout->size),
                                  coder->relayed, layout->size);
    }
}

static const pred_report *pass_recorded_report(pd_bits *bits, pd_call_coder *coder,
                                               const pred_report *given)
{
    pred_report *report = &coder->report;
    pd_pass_row(bits, &(pred_layout)PRED_LAYOUT(pred_report, recorded_report), given, report);
    given = bits->out ? given : report;
    report->verdicts = pass_recorded_list(bits, coder, PD_LIST_VERDICTS,
                                          (const void *)given->verdicts, report->verdict_count);
    report->late_presses =
        pass_recorded_list(bits, coder, PD_LIST_LATE_PRESSES, (const void *)given->late_presses,
                           report->late_press_count);
    report->marks = pass_recorded_list(bits, coder, PD_LIST_MARKS, (const void *)given->marks,
                                       report->mark_count);
    report->effects = pass_recorded_list(bits, coder, PD_LIST_EFFECTS, (const void *)given->effects,
                                         report->effect_count);
    report->relays = pass_recorded_list(bits, coder, PD_LIST_RELAYS, (const void *)given->relays,
                                        report->relay_count);
    pass_relayed_inputs(bits, coder, given);
    return report;
}

static const pred_session *pass_recorded_session(pd_bits *bits, pd_call_coder *coder,
                                                 const pred_session *given)
{
    pred_session *session = &coder->session;
    pd_pass_row(bits, &(pred_layout)PRED_LAYOUT(pred_session, recorded_session), given, session);
    uint32_t size = bits->out ? given->level_size : 0;
    if (size)
        memcpy(coder->level, given->level, size);
    session->level = coder->level;
    session->level_size = pd_pass_bytes(bits, coder->level, size, PRED_MAX_LEVEL_SIZE);
    return session;
}

static void pass_recorded_command(pd_bits *bits, pd_call_coder *coder, pd_call *call)
{
    const pred_game *game = &coder->schema->game;
    uint64_t type = pd_pass_number(bits, (uint64_t)call->number, 0);
    call->entity = pd_pass_number(bits, call->entity, 0);
    if (!pd_bits_require(bits, type < game->command_type_count))
        return;
    memset(coder->payload, 0, sizeof coder->payload);
    pd_pass_row(bits, &game->command_types[type].layout, call->data, coder->payload);
    call->number = (int64_t)type;
    call->data = coder->payload;
}

/* A frame is expected to be as long as the last. */
static int64_t pass_recorded_time(pd_bits *bits, pd_call_coder *coder, int64_t now_ns)
{
    uint64_t last = (uint64_t)coder->now_ns;
    uint64_t now =
        pd_pass_near(bits, (uint64_t)now_ns, last + (uint64_t)coder->frame_ns, FRAME_ORDER);
    coder->frame_ns = (int64_t)(now - last);
    return coder->now_ns = (int64_t)now;
}

static void pass_recorded_step(pd_bits *bits, pd_call_coder *coder, pd_call *call)
{
    static const pred_field delta[] = {{"delta_s", 0, sizeof(float), .type = PRED_FLOAT}};
    pd_pass_row(bits, &(pred_layout)PRED_LAYOUT(float, delta), call->data, &coder->delta_s);
    call->data = &coder->delta_s;
    if (call->kind == PD_CALL_STEP_AS)
        call->entity = coder->number =
            pd_pass_near(bits, call->entity, coder->number + 1, NUMBER_ORDER);
}

static void pass_recorded_world(pd_bits *bits, pd_call_coder *coder, pd_call *call)
{
    call->number =
        pd_pass_count(bits, (uint32_t)call->number, PRED_WORLD_CHANGED | PRED_WORLD_CONTACT);
    uint32_t size = pd_pass_count(bits, (uint32_t)call->entity, PRED_MAX_WORLD_SIZE);
    const pred_field bytes[] = {{"bytes", 0, size, .type = PRED_U8}};
    if (size)
        pd_pass_row(bits, &(pred_layout){"world", bytes, 1, size}, call->data, coder->world);
    call->entity = size;
    call->data = coder->world;
}

bool pd_pass_call(pd_bits *bits, pd_call_coder *coder, pd_call *call)
{
    uint64_t code = pd_pass_bits(bits, call ? call->kind : END_OF_CALLS, CALL_CODE_BITS);
    if (!call || !pd_bits_require(bits, code <= PD_CALL_TELL_WORLD && code != PD_CALL_DESTROY) ||
        code == END_OF_CALLS)
        return false;
    call->kind = (pd_call_kind)code;
    switch (call->kind) {
    case PD_CALL_JOIN:
        call->data = pass_recorded_session(bits, coder, call->data);
        break;
    case PD_CALL_SET_INPUT:
        pd_pass_row(bits, &coder->schema->game.input, call->data, coder->input);
        call->data = coder->input;
        break;
    case PD_CALL_COMMAND:
        pass_recorded_command(bits, coder, call);
        break;
    case PD_CALL_STATE:
        call->data = pass_recorded_state(bits, coder, call->data);
        break;
    case PD_CALL_REPORT:
        call->data = pass_recorded_report(bits, coder, call->data);
        break;
    case PD_CALL_ADVANCE:
        call->number = pass_recorded_time(bits, coder, call->number);
        break;
    case PD_CALL_STEP:
    case PD_CALL_STEP_AS:
        pass_recorded_step(bits, coder, call);
        break;
    case PD_CALL_TELL_WORLD:
        pass_recorded_world(bits, coder, call);
        break;
    case PD_CALL_ALIAS:
        call->entity = pd_pass_number(bits, call->entity, 0);
        coder->alias = pd_pass_bits(bits, bits->out ? *(const pred_entity *)call->data : 0, 64);
        call->data = &coder->alias;
        break;
    case PD_CALL_TUNE:
        call->entity = pd_pass_number(bits, call->entity, 0);
        pd_pass_row(bits, &(pred_layout)PRED_LAYOUT(pred_tuning, recorded_tuning), call->data,
                    &coder->tuning);
        call->data = &coder->tuning;
        break;
    /* Why a session ended goes without its text, which may quote an address with a secret in it. */
    case PD_CALL_LEAVE:
    case PD_CALL_TAKE_ACTIONS:
    case PD_CALL_SET_ROUND_TRIP:
    case PD_CALL_SET_PREDICTING:
        call->number = (int64_t)pd_pass_number(bits, (uint64_t)call->number, 0);
        break;
    default:
        break;
    }
    return !bits->failed;
}

bool pd_pass_check(pd_bits *bits, pd_call_coder *coder, pred_client *client)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    uint32_t own = (uint32_t)pd_hash(pd_client_hash(client), stats.corrections);
    if (pd_pass_flag(bits, own != coder->check))
        coder->check = (uint32_t)pd_pass_bits(bits, own, 32);
    return own == coder->check;
}
