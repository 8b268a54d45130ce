/* Finding out why a state differs from its record.
 *
 * The room tells of every cause but contact. That one is inferred from what was near, so it is
 * claimed sparingly: a bug that is called contact is a bug that nobody looks for. */
#include "base/maths.h"
#include "client/client.h"

#include <string.h>

enum { MAX_SUSPECTS = 8 };

/* The share of the contact distance that is left when nearness is in doubt. */
#define TOUCHING_SHARE 0.35F

/* An entity that differs. */
typedef struct suspect {
    pred_entity entity;
    pd_box place; /* Where it was predicted, and where the room has it. */
    float distance_m;
    bool shared; /* Nobody here owns it, so another player's command may have changed it. */
} suspect;

typedef struct inquiry {
    pred_client *client;
    pd_world *recorded;
    suspect suspects[MAX_SUSPECTS];
    uint32_t count;
} inquiry;

/* A client that keeps going wrong with nothing near it will also go wrong as others pass by. */
static bool doubts_nearness(const pred_client *client)
{
    const uint64_t *causes = client->stats.causes;
    return causes[PRED_CAUSE_UNEXPLAINED] >= 3 &&
           causes[PRED_CAUSE_UNEXPLAINED] * 5 > causes[PRED_CAUSE_CONTACT];
}

static bool is_peers(const pred_client *client, const pd_role *role)
{
    return role && role->owner != client->player && pd_relays_peer(&client->relays, role->owner);
}

static void add_suspect(inquiry *asked, pd_world *actual, pred_entity entity)
{
    const pred_client *client = asked->client;
    const pd_role *role = pd_world_role(asked->recorded, entity);
    /* Another player's entity has reasons of its own to differ, which explain nothing else. */
    if (is_peers(client, role))
        return;
    suspect *it = &asked->suspects[asked->count++];
    *it = (suspect){entity, pd_box_empty(), client->config.contact_distance_m,
                    .shared = !role || role->owner != client->player};
    if (!it->shared && doubts_nearness(client))
        it->distance_m *= TOUCHING_SHARE;
    pd_world *worlds[] = {asked->recorded, actual};
    for (size_t i = 0; i < 2; i++) {
        pd_body body = pd_world_body(worlds[i], entity);
        if (body.shape)
            it->place = pd_box_join(it->place, pd_box_at(body.position));
    }
}

static void list_suspects(inquiry *asked, pd_state *state, pred_entity first)
{
    if (first)
        add_suspect(asked, &state->world, first);
    PD_EACH_BIT (trait, asked->client->schema.predicted) {
        const pd_table *a = &asked->recorded->tables[trait];
        const pd_table *b = &state->world.tables[trait];
        for (pd_run run = {0}; pd_run_next(a, b, &run);)
            for (uint32_t i = 0; run.side == PD_IN_BOTH && asked->count < MAX_SUSPECTS &&
                                 (i = pd_run_differs(a, b, &run, i)) < run.count;
                 i++)
                if (a->ids[run.a + i] != first && pd_state_is_fresh(state, a->ids[run.a + i]))
                    add_suspect(asked, &state->world, a->ids[run.a + i]);
    }
}

static bool differs_between(pd_world *then, pd_world *now, pred_entity entity, uint64_t traits)
{
    PD_EACH_BIT (trait, traits) {
        const void *a = pd_world_get(then, entity, trait);
        const void *b = pd_world_get(now, entity, trait);
        if (!a != !b || (a && memcmp(a, b, now->tables[trait].size) != 0))
            return true;
    }
    return false;
}

static bool is_near_suspect(const suspect *it, pred_vec3 position)
{
    const pd_box *box = &it->place;
    pred_vec3 gap = {fmaxf(fmaxf(box->low.x - position.x, position.x - box->high.x), 0),
                     fmaxf(fmaxf(box->low.y - position.y, position.y - box->high.y), 0),
                     fmaxf(fmaxf(box->low.z - position.z, position.z - box->high.z), 0)};
    return pd_vec3_length(gap) <= it->distance_m;
}

/* Whether an entity of `world` may have affected a suspect in a way that was not predicted. `other`
 * is the room's world at the other end of the time in question. */
static bool could_interfere(const inquiry *asked, pd_world *world, pd_world *other, uint32_t row)
{
    pred_client *client = asked->client;
    pred_entity entity = world->roster.ids[row];
    pred_player owner = ((const pd_role *)pd_table_row(&world->roster, row))->owner;
    bool rival = owner && owner != client->player;
    bool predicted = pd_table_has(&asked->recorded->roster, entity) ||
                     pd_table_has(&client->reconciler.was_chosen, entity);
    pd_body body = pd_world_body(world, entity);
    bool near = !body.shape;
    for (const suspect *it = asked->suspects; it < asked->suspects + asked->count; it++) {
        bool reaches = body.shape && is_near_suspect(it, body.position);
        /* Commands are never relayed, and one that moves a door need not move its player. */
        if (reaches && rival && (it->shared || predicted))
            return true;
        near |= reaches || entity == it->entity;
    }
    /* What no system here has read can still push, in a rule of the room's. */
    uint64_t traits = client->step.outside_reads | (body.shape ? pd_bit(body.trait) : 0);
    return near && differs_between(world, other, entity,
                                   traits & (predicted ? client->schema.streamed : world->traits));
}

static bool had_contact(pred_client *client, pd_record *record, pd_state *state, pred_entity first)
{
    const pd_states *states = &client->states;
    bool all_predicted = record->world.roster.count == state->world.roster.count &&
                         client->reconciler.was_chosen.count == state->world.roster.count;
    if (all_predicted && !client->relays.count &&
        !(client->step.outside_reads & client->schema.streamed))
        return false;
    /* The first tick to go wrong came after the last judged one, and read no older state. */
    const pd_record *judged = pd_records_at(&client->records, client->reconciler.judged_tick);
    uint64_t serial = PD_MIN(record->read_serial, judged ? judged->read_serial : UINT64_MAX);
    uint32_t index = states->count - 1;
    while (index > 0 && states->kept[index]->serial > serial)
        index--;
    pd_world *worlds[] = {&state->world, &states->kept[index]->world};
    inquiry asked = {.client = client, .recorded = &record->world};
    list_suspects(&asked, state, first);
    for (size_t i = 0; i < 2; i++)
        for (uint32_t row = 0; row < worlds[i]->roster.count; row++)
            if (could_interfere(&asked, worlds[i], worlds[1 - i], row))
                return true;
    return false;
}

/* A command that is past its limit with no verdict is sure to be refused. */
static bool has_overdue_command(const pred_client *client, pred_tick tick)
{
    const pd_commands *commands = &client->commands;
    for (uint32_t id = commands->unanswered; id != commands->unstamped; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        if (!kept->answered && kept->runs <= tick && kept->runs > client->reconciler.restored_tick)
            return true;
    }
    return false;
}

pred_cause pd_explain(pred_client *client, pd_record *record, pd_state *state,
                      const pd_finding *finding, bool thorough)
{
    const pd_reconciler *reconciler = &client->reconciler;
    if (reconciler->demanded && reconciler->demand_cause != PRED_CAUSE_LATE_INPUT)
        return reconciler->demand_cause;
    if (finding->deliberate && !finding->mispredicted)
        return finding->deliberate_cause;
    if (has_overdue_command(client, state->tick))
        return PRED_CAUSE_COMMAND_REFUSED;
    bool missed = client->missed_tick > reconciler->judged_tick ||
                  (state->input_tick && state->input_tick < state->tick);
    if (reconciler->demanded || missed)
        return PRED_CAUSE_LATE_INPUT;
    if (record && finding->peer_differs &&
        is_peers(client, pd_world_role(&record->world, finding->first.entity)))
        return PRED_CAUSE_PEER_INPUT;
    if (finding->deliberate)
        return finding->deliberate_cause;
    if (reconciler->drifts_since && finding->mispredicted &&
        reconciler->drift_cause != PRED_CAUSE_UNEXPLAINED)
        return reconciler->drift_cause;
    if (!thorough || !record || !had_contact(client, record, state, finding->first.entity))
        return PRED_CAUSE_UNEXPLAINED;
    /* Another player's input that was guessed wrong matters only if something was near. */
    return client->relays.revised || finding->peer_differs ? PRED_CAUSE_PEER_INPUT
                                                           : PRED_CAUSE_CONTACT;
}
