#include "client/reconcile/cause.h"

#include "world/reach.h"

enum {
    /* Entities that differ together mostly lie together, so the first few stand for them all. */
    MAX_STRAYS = 8,
    /* A client that keeps going wrong with nothing near it will also go wrong as others pass by.
     * Nearness is in doubt after this many unexplained corrections, */
    DOUBT_AFTER = 3,
    /* unless there have been this many contacts for each. */
    CONTACTS_THAT_OUTWEIGH = 5
};

/* The share of the contact distance that is left then: by default about a metre. */
#define TOUCHING_SHARE 0.35F

/* An entity that differs. */
typedef struct stray {
    pred_entity entity;
    pd_box place; /* Where it was predicted, and where the room has it. */
    float distance_m;
    bool shared; /* Nobody here owns it, so another player's command may have changed it. */
} stray;

typedef struct contact_search {
    pd_predictor *predictor;
    pd_world *recorded;
    pd_source ends[2]; /* The room's states around the time in question. */
    stray strays[MAX_STRAYS];
    uint32_t count;
} contact_search;

static bool doubts_nearness(const pred_stats *stats)
{
    uint64_t unexplained = stats->causes[PRED_CAUSE_UNEXPLAINED];
    return unexplained >= DOUBT_AFTER &&
           unexplained * CONTACTS_THAT_OUTWEIGH > stats->causes[PRED_CAUSE_CONTACT];
}

static void add_stray(contact_search *search, pd_world *actual, pred_entity entity)
{
    const pd_ledger *ledger = search->predictor->ledger;
    const pd_role *role = pd_world_role(search->recorded, entity);
    /* Another player's entity has reasons of its own to differ, which explain nothing else. */
    if (pd_ledger_is_peers(ledger, role))
        return;
    stray *it = &search->strays[search->count++];
    *it = (stray){entity, pd_path_between(search->recorded, actual, entity),
                  ledger->config.contact_distance_m,
                  .shared = !role || role->owner != ledger->session.player};
    if (!it->shared && doubts_nearness(&ledger->stats))
        it->distance_m *= TOUCHING_SHARE;
}

static void list_strays(contact_search *search, const pd_picture *actual, pred_entity first)
{
    if (first)
        add_stray(search, actual->world, first);
    PD_EACH_BIT (trait, search->predictor->ledger->schema.predicted) {
        PD_EACH_DIFF (diff, &search->recorded->tables[trait], &actual->world->tables[trait],
                      PD_CHANGED) {
            if (search->count == MAX_STRAYS)
                return;
            if (diff.entity != first && pd_picture_is_fresh(actual, diff.entity))
                add_stray(search, actual->world, diff.entity);
        }
    }
}

static bool has_changed(const pd_source ends[2], pred_entity entity, uint64_t traits)
{
    PD_EACH_BIT (trait, traits) {
        const void *a = ends[0].get(&ends[0], entity, trait);
        const void *b = ends[1].get(&ends[1], entity, trait);
        if (a && b ? memcmp(a, b, ends[0].schema->traits[trait].size) != 0 : a || b)
            return true;
    }
    return false;
}

static bool is_near(const stray *it, pred_vec3 position)
{
    const pd_box *box = &it->place;
    pred_vec3 gap = {fmaxf(fmaxf(box->low.x - position.x, position.x - box->high.x), 0),
                     fmaxf(fmaxf(box->low.y - position.y, position.y - box->high.y), 0),
                     fmaxf(fmaxf(box->low.z - position.z, position.z - box->high.z), 0)};
    return pd_vec3_length(gap) <= it->distance_m;
}

/* Whether an entity, as one end has it, may have affected a stray in a way that was not predicted.
 */
static bool could_interfere_at(const contact_search *search, const pd_source *end,
                               pred_entity entity)
{
    pd_predictor *predictor = search->predictor;
    const pd_role *role = end->get(end, entity, PRED_WHOLE_ENTITY);
    if (!role)
        return false;
    bool rival = role->owner && role->owner != predictor->ledger->session.player;
    bool predicted = pd_table_has(&search->recorded->roster, entity) ||
                     pd_table_has(&predictor->choice.was_chosen, entity);
    pd_body body = pd_source_body(end, entity);
    bool near = !body.shape;
    for (const stray *it = search->strays; it < search->strays + search->count; it++) {
        bool reaches = body.shape && is_near(it, body.position);
        /* Commands are never relayed, and one that moves a door need not move its player. */
        if (reaches && rival && (it->shared || predicted))
            return true;
        near |= reaches || entity == it->entity;
    }
    /* What no system here has read can still push, in a rule of the room's. */
    uint64_t traits = predictor->step.outside_reads | (body.shape ? pd_bit(body.trait) : 0);
    return near && has_changed(search->ends, entity,
                               traits & (predicted ? end->schema->streamed : end->traits));
}

static bool could_interfere(const contact_search *search, pred_entity entity)
{
    return could_interfere_at(search, &search->ends[0], entity) ||
           could_interfere_at(search, &search->ends[1], entity);
}

/* An entity of the trail that could, or 0. */
static pred_entity find_changed_interferer(const contact_search *search, const pd_trail *trail)
{
    uint64_t since = PD_MIN(search->ends[0].moment, search->ends[1].moment);
    for (uint32_t row = 0; row < trail->latest.count; row++)
        if (pd_trail_change(trail, row).state > since &&
            could_interfere(search, trail->latest.ids[row]))
            return trail->latest.ids[row];
    return 0;
}

/* 0 if there was none. */
static pred_entity find_contact(pd_predictor *predictor, pd_record *record,
                                const pd_picture *actual, pred_entity first)
{
    pd_ledger *ledger = predictor->ledger;
    pd_states *states = &ledger->states;
    const pd_table *roster = &actual->world->roster;
    uint64_t read = predictor->step.outside_reads;
    bool all_predicted = record->world.roster.count == roster->count &&
                         predictor->choice.was_chosen.count == roster->count;
    if (all_predicted && !ledger->relays.count && !(read & ledger->schema.streamed))
        return 0;
    /* The first tick to go wrong came after the last judged one, and read no older state. */
    const pd_record *judged = pd_records_at(&ledger->records, ledger->progress.judged);
    uint64_t serial = PD_MIN(record->read_serial, judged ? judged->read_serial : UINT64_MAX);
    contact_search search = {
        predictor, &record->world,
        .ends = {pd_states_source(states, actual->state->number),
                 pd_states_source(states, pd_states_by_serial(states, serial)->number)}};
    list_strays(&search, actual, first);
    /* Only what a player controls can interfere without changing. */
    for (uint32_t row = 0; (row = pd_roster_next_role(roster, row)) < roster->count; row++)
        if (((const pd_role *)pd_table_row(roster, row))->owner &&
            could_interfere(&search, roster->ids[row]))
            return roster->ids[row];
    PD_EACH_BIT (trait, (read | ledger->schema.placed) & states->world.traits) {
        pred_entity other = find_changed_interferer(&search, pd_states_trail(states, trait));
        if (other)
            return other;
    }
    return find_changed_interferer(&search, pd_states_trail(states, PRED_WHOLE_ENTITY));
}

/* A base is stood on where the newest state has it, so getting on or off one that moves is a guess.
 */
static bool changed_base(pd_predictor *predictor, pd_record *record, const pd_picture *actual,
                         pred_entity entity)
{
    pd_states *states = &predictor->ledger->states;
    const pd_source last = pd_states_source(
        states, pd_states_by_serial(states, predictor->ledger->progress.judged_serial)->number);
    const pred_entity bases[] = {pd_world_base(actual->world, entity),
                                 pd_world_base(&record->world, entity),
                                 pd_source_base(&last, entity)};
    for (size_t i = 0; i < PRED_COUNT(bases); i++)
        if (bases[i] != bases[(i + 1) % PRED_COUNT(bases)] &&
            pd_bases_pose(&predictor->bases, bases[i]))
            return true;
    return false;
}

pred_cause pd_cause_inferred(pd_predictor *predictor, pd_record *record, const pd_picture *actual,
                             pd_finding *finding)
{
    const pd_ledger *ledger = predictor->ledger;
    if (ledger->progress.touched > ledger->progress.judged ||
        (record && ledger->schema.carried &&
         changed_base(predictor, record, actual, finding->first.entity)))
        return PRED_CAUSE_CONTACT;
    finding->first.other =
        record ? find_contact(predictor, record, actual, finding->first.entity) : 0;
    if (!finding->first.other)
        return PRED_CAUSE_UNEXPLAINED;
    /* Another player's input that was guessed wrong matters only if something was near. */
    return ledger->relays.revised || finding->peer_differs ? PRED_CAUSE_PEER_INPUT
                                                           : PRED_CAUSE_CONTACT;
}

/* A command that is past its limit with no verdict is sure to be refused. */
static bool has_overdue_command(const pd_ledger *ledger, pred_tick tick)
{
    const pd_commands *commands = &ledger->commands;
    for (uint32_t id = commands->unanswered; id != commands->unscheduled; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        if (!kept->answered && kept->runs <= tick && kept->runs > ledger->progress.restored)
            return true;
    }
    return false;
}

pred_cause pd_cause_told(const pd_ledger *ledger, pd_record *record, const pd_state *state,
                         const pd_finding *finding)
{
    const pd_progress *progress = &ledger->progress;
    if (progress->demanded && progress->demand != PRED_CAUSE_LATE_INPUT)
        return progress->demand;
    if (finding->deliberate && !finding->mispredicted)
        return finding->deliberate_cause;
    if (has_overdue_command(ledger, state->tick))
        return PRED_CAUSE_COMMAND_REFUSED;
    bool missed = ledger->session.missed_tick > progress->judged ||
                  (state->input_tick && state->input_tick < state->tick);
    if (progress->demanded || missed)
        return PRED_CAUSE_LATE_INPUT;
    if (record && finding->peer_differs &&
        pd_ledger_is_peers(ledger, pd_world_role(&record->world, finding->first.entity)))
        return PRED_CAUSE_PEER_INPUT;
    return finding->deliberate ? finding->deliberate_cause : PRED_CAUSE_UNEXPLAINED;
}
