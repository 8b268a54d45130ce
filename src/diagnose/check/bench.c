#include "diagnose/check/bench.h"

#include "diagnose/check/islands.h"

static const void *bench_input(pred_step *step, pred_player player)
{
    const pd_bench *bench = step->context;
    bool plays = player <= bench->config->players && !bench->hands_off;
    return plays ? bench->inputs + (size_t)(player - 1) * PRED_MAX_INPUT_SIZE : NULL;
}

static pred_result bench_spawn(pred_step *step, pred_entity entity, pred_entity spawner)
{
    pd_bench *bench = step->context;
    bench->filling->spawns++;
    if (!step->rerun)
        pd_islands_tie(&bench->islands, entity, spawner);
    return PRED_OK;
}

/* Every player sees the world as it was just before the tick. */
static pred_result bench_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                                uint32_t trait, void *value)
{
    (void)command;
    pd_world *seen = &((pd_bench *)step->context)->running->before;
    const void *row = pd_world_get(seen, entity, trait);
    if (!row)
        return PRED_ERROR_NOT_FOUND;
    memcpy(value, row, step->schema->traits[trait].size);
    return PRED_OK;
}

static pred_result bench_emit(pred_step *step, const pred_effect *effect)
{
    pd_outcome *outcome = ((pd_bench *)step->context)->filling;
    pd_emissions_add(&outcome->emissions, effect, outcome->trace.count);
    return PRED_OK;
}

static void bench_memo(pred_step *step, const pred_memo *memo)
{
    pd_probe_call(&((pd_bench *)step->context)->probe, step, memo);
}

static void bench_after_system(pred_step *step, uint32_t system)
{
    pd_bench *bench = step->context;
    pd_trace_add(&bench->filling->trace, &bench->digester, step, &bench->running->start, system);
}

static void step_kept(pd_bench *bench, pred_step *step, pd_kept_tick *kept)
{
    const pred_game *game = &bench->schema->game;
    bench->running = kept;
    if (bench->config->load)
        bench->config->load(kept->host_state, step->user);
    for (pred_player player = 1; player <= bench->config->players; player++) {
        uint8_t *input = bench->inputs + (size_t)(player - 1) * PRED_MAX_INPUT_SIZE;
        memcpy(input, pd_turn_input(&kept->turn, player), game->input.size);
        if (game->validate_input)
            game->validate_input(input, step->user);
    }
    for (uint32_t i = 0; i < kept->turn.order_count; i++)
        kept->turn.orders[i].refusal = 0;
    step->tick = kept->tick;
    step->orders = kept->turn.orders;
    step->order_count = bench->hands_off ? 0 : kept->turn.order_count;
    pd_step_run(step);
}

void pd_bench_begin(pd_bench *bench, pd_kept_tick *kept, pd_outcome *outcome)
{
    pd_world_copy(&outcome->world, &kept->start);
    pd_trace_clear(&outcome->trace);
    outcome->emissions.count = outcome->spawns = 0;
    bench->running = kept;
    bench->filling = outcome;
}

void pd_bench_step(pd_bench *bench, pd_world *world, pd_world *outside)
{
    bench->filling->trace.count = 0;
    bench->probe.pass++;
    bench->step.world = world;
    bench->step.outside = outside;
    bench->step.predicted = &bench->running->start.roster;
    step_kept(bench, &bench->step, bench->running);
}

void pd_bench_step_room(pd_bench *bench, pd_kept_tick *kept)
{
    static const pd_side side = {.is_room = true, .input = bench_input, .rewind = bench_rewind};
    bench->room->step.side = &side;
    bench->room->step.context = bench;
    step_kept(bench, &bench->room->step, kept);
}

pd_kept_tick *pd_bench_kept(const pd_bench *bench, pred_tick tick)
{
    return &bench->kept[tick % ((uint64_t)bench->depth + 1)];
}

static pd_kept_tick *keep_tick(pd_bench *bench, pred_tick tick)
{
    pd_kept_tick *kept = pd_bench_kept(bench, tick);
    pd_world *world = &bench->room->world;
    kept->tick = tick;
    pd_world_copy(&kept->before, world);
    pd_world_copy(&kept->start, world);
    for (uint32_t row = world->roster.count; row-- > 0;) {
        const pd_role *role = pd_table_row(&world->roster, row);
        if (!pd_role_predicted_by(role, PD_ANOTHER_PLAYER, true))
            pd_world_remove(&kept->start, world->roster.ids[row], PRED_WHOLE_ENTITY);
    }
    if (bench->config->save)
        bench->config->save(kept->host_state, bench->script.user);
    pd_script_write(&bench->script, world, tick, &kept->turn);
    return kept;
}

pd_kept_tick *pd_bench_advance(pd_bench *bench)
{
    pd_kept_tick *kept = keep_tick(bench, ++bench->room->tick);
    if (kept->tick - bench->oldest > bench->depth)
        bench->oldest++;
    pd_table_clear(&bench->islands);
    bench->probe.entity = bench->probe.calls = 0;
    bench->step.rerun = false;
    pd_bench_begin(bench, kept, &kept->expected);
    pd_bench_step(bench, &kept->expected.world, &kept->before);
    bench->step.rerun = true;
    return kept;
}

static pd_outcome make_outcome(pd_arena *arena, pd_store *store, uint64_t traits)
{
    const pred_game *game = &store->schema->game;
    pd_outcome outcome = {.world = pd_world_make(arena, store, traits, game->max_entities)};
    outcome.trace = pd_trace_make(arena, game);
    outcome.emissions = pd_emissions_make(arena);
    return outcome;
}

static void lay_out_bench(pd_bench *bench, pd_arena *arena)
{
    const pd_schema *schema = bench->schema;
    pd_store *store = &bench->room->store;
    uint32_t players = bench->config->players;
    uint32_t entities = schema->game.max_entities;
    uint64_t stepped = schema->predicted | schema->local;
    uint64_t sent = schema->predicted | schema->streamed;
    bench->kept = PD_TAKE(arena, bench->depth + 1, pd_kept_tick);
    for (uint32_t i = 0; i <= bench->depth; i++) {
        pd_kept_tick kept = {.before = pd_world_make(arena, store, sent, entities)};
        kept.start = pd_world_make(arena, store, stepped, entities);
        kept.expected = make_outcome(arena, store, stepped);
        kept.host_state = PD_TAKE(arena, bench->config->host_state_size, uint8_t);
        kept.turn = pd_script_tick_make(arena, players);
        if (bench->kept)
            bench->kept[i] = kept;
    }
    bench->step = pd_step_make(arena, store, stepped, entities);
    bench->outcome = make_outcome(arena, store, stepped);
    bench->unmemoized = make_outcome(arena, store, stepped);
    bench->part = pd_world_make(arena, store, stepped, entities);
    bench->altered = pd_world_make(arena, store, sent, entities);
    bench->islands = pd_islands_make(arena, entities);
    bench->digester = pd_digester_make(arena, schema);
    pd_probe_lay_out(&bench->probe, arena, entities);
    bench->inputs = pd_arena_take(arena, players, PRED_MAX_INPUT_SIZE);
    bench->script.paid_until =
        PD_TAKE(arena, (size_t)players * schema->game.command_type_count, double);
}

pred_result pd_bench_open(pd_bench *bench, pred_room *room, const pred_check_config *config,
                          pred_error *error)
{
    static const pd_side side = {.input = bench_input,
                                 .spawn = bench_spawn,
                                 .emit = bench_emit,
                                 .rewind = bench_rewind,
                                 .memo = bench_memo,
                                 .after_system = bench_after_system};
    const pd_schema *schema = &room->schema;
    *bench = (pd_bench){.config = config,
                        .room = room,
                        .schema = schema,
                        .script = {config, schema, room->config.seed, room->config.user, NULL},
                        .depth = pd_schema_ticks(schema, config->rollback_s),
                        .oldest = room->tick + 1};
    lay_out_bench(bench, &bench->arena);
    pred_result result = pd_arena_open(&bench->arena, &room->config.allocator, error);
    if (result != PRED_OK)
        return result;
    lay_out_bench(bench, &bench->arena);
    bench->step.side = &side;
    bench->step.context = bench;
    bench->step.user = room->config.user;
    bench->step.seed = room->config.seed;
    bench->step.delta_s = schema->tick_s;
    bench->step.player = PD_ANOTHER_PLAYER;
    room->call = PD_ROOM_IN_CALLBACK;
    return PRED_OK;
}

void pd_bench_close(pd_bench *bench)
{
    bench->room->call = PD_ROOM_IDLE;
    pd_arena_close(&bench->arena);
}
