/* The invariants of a whole client, asserted after each call that changes it. */
#include "client/client.h"
#include "world/audit.h"

#ifdef PD_CHECKS

static void validate_commands(const pd_commands *commands)
{
    PD_ASSERT(commands->first <= commands->unanswered);
    PD_ASSERT(commands->unanswered <= commands->unscheduled);
    PD_ASSERT(commands->unsent <= commands->unscheduled);
    PD_ASSERT(commands->unscheduled <= commands->next);
    PD_ASSERT(commands->next - commands->unanswered <= PRED_MAX_PENDING_COMMANDS);
    PD_ASSERT(commands->next - commands->first <= PD_KEPT_COMMANDS);
    for (uint32_t id = commands->first; id != commands->next; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        PD_ASSERT(kept->command.id == id);
        PD_ASSERT(kept->answered || id >= commands->unanswered);
    }
}

static void validate_inputs(const pred_client *client)
{
    const pd_inputs *inputs = &client->ledger.inputs;
    PD_ASSERT(client->predictor.tick <= inputs->newest);
    PD_ASSERT(inputs->taken <= inputs->newest && inputs->received <= inputs->newest);
    for (uint32_t press = 0; press < client->ledger.schema.press_count; press++)
        PD_ASSERT((inputs->press_counts[press] > 0) == (inputs->waiting >> press & 1));
}

static void validate_records(pd_audit *audit, const pd_records *records)
{
    uint32_t in_use = 0;
    PD_ASSERT(records->first <= records->end && records->end - records->first <= records->capacity);
    for (pred_tick tick = records->first; tick < records->end; tick++) {
        const pd_record *record = pd_records_at(records, tick);
        if (record) {
            pd_audit_world(audit, &record->world);
            in_use++;
        }
    }
    for (size_t i = 0; i < PD_DRAWN_TICKS; i++)
        PD_ASSERT(records->formers[i].revision == PD_UNREVISED);
    PD_ASSERT(in_use + records->spare_count == records->capacity);
}

/* How far the ring has moved since it came to a slot. */
static uint32_t slots_since(const pd_trail *trail, uint32_t slot)
{
    return trail->next > slot ? trail->next - slot : trail->next + trail->capacity - slot;
}

/* No change that a kept state needs has lost its slot. */
static void validate_trail(pd_audit *audit, const pd_states *states, uint32_t trait)
{
    const pd_trail *trail = pd_states_trail(states, trait);
    pd_audit_table(audit, &trail->latest);
    if (states->oldest == states->newest)
        return;
    uint32_t needed = trail->passed - trail->passed_by[states->oldest & states->mask];
    PD_ASSERT(needed + (trail->home ? trail->latest.count : 0) <= trail->capacity);
    for (uint32_t row = 0; row < trail->latest.count; row++)
        for (pd_change it = pd_trail_change(trail, row); it.state > states->oldest;
             it = pd_trail_earlier(trail, it))
            PD_ASSERT(slots_since(trail, it.slot) <= needed);
}

static void validate_states(pd_audit *audit, const pd_states *states)
{
    pd_audit_world(audit, &states->world);
    pd_audit_table(audit, &states->aliases);
    if (!pd_states_any(states))
        return;
    PD_ASSERT(states->newest - states->oldest < states->plan.capacity);
    PD_ASSERT(states->namings.count <= states->world.roster.count);
    for (uint64_t number = states->oldest; number < states->newest; number++) {
        const pd_state *earlier = pd_states_at(states, number);
        const pd_state *state = pd_states_at(states, number + 1);
        PD_ASSERT(earlier->when < state->when && earlier->tick <= state->tick);
        PD_ASSERT(earlier->serial < state->serial);
    }
    validate_trail(audit, states, PRED_WHOLE_ENTITY);
    PD_EACH_BIT (trait, states->world.traits)
        validate_trail(audit, states, trait);
}

/* An entity is on the unsettled list once at most, and has a look unless it is plainly drawn. */
static void validate_entities(pd_audit *audit, const pred_client *client)
{
    const pd_entities *entities = &client->entities;
    pd_table looks = client->view.looks.table;
    uint32_t listed = 0, revised = 0;
    pd_audit_table(audit, &entities->predicted);
    PD_ASSERT(pd_table_same_ids(&entities->predicted, &client->predictor.world.roster));
    for (uint32_t slot = 0; slot < entities->known.issued; slot++) {
        const pd_known *known = pd_map_row(&entities->known, slot);
        if (!entities->known.ids[slot])
            continue;
        const pd_look *look = pd_table_get(&looks, entities->known.ids[slot]);
        listed += known->listed ? 1 : 0;
        revised += known->revised ? 1 : 0;
        if (known->revised)
            PD_ASSERT(known->listed);
        else if (!client->view.smoothing.held.count)
            PD_ASSERT(pd_basis_of(known) == (look ? look->basis : PD_FROM_TIMELINE));
    }
    PD_ASSERT(listed == entities->unsettled_count && revised == entities->revised_count);
}

/* Offsets are their own look's, and go with it. */
static void validate_looks(const pd_looks *looks)
{
    uint32_t equipped = 0;
    for (uint32_t row = 0; row < looks->table.count; row++) {
        const pd_look *look = pd_table_row(&looks->table, row);
        PD_ASSERT(look->offsets == pd_map_get(&looks->offsets, looks->table.ids[row]));
        equipped += look->offsets ? 1 : 0;
    }
    PD_ASSERT(equipped == looks->offsets.count);
}

void pd_client_validate(const pred_client *client)
{
    pd_audit audit = {0};
    const pd_ledger *ledger = &client->ledger;
    validate_commands(&ledger->commands);
    validate_inputs(client);
    pd_audit_world(&audit, &client->predictor.world);
    validate_records(&audit, &ledger->records);
    validate_states(&audit, &ledger->states);
    validate_entities(&audit, client);
    validate_looks(&client->view.looks);
    pd_audit_table(&audit, &client->predictor.choice.chosen);
    pd_audit_table(&audit, &client->predictor.choice.was_chosen);
    PD_ASSERT(client->effects.count <= client->effects.capacity);
}

#endif
