#include "host.h"

#include "target.h"

#include <string.h>

void host_read_events(host *it)
{
    audit_read(&it->books, it->client);
    require(!it->books.broken, it->books.broken);
}

pred_entity host_entity(host *it)
{
    uint32_t which = tape_pick(it->choices, 16);
    if (which >= 14 || !it->books.drawn_count)
        return tape_near(it->choices, 0);
    return it->books.drawn[which % it->books.drawn_count];
}

static pred_result make_commands(host *it)
{
    /* The last is more than may wait for a verdict. */
    static const uint32_t bursts[] = {1, 2, 3, 1, 2, 1, 5, 1, 1, 2, 3, 1, 2, 1, 12, 70};
    const pred_game *game = it->config->game;
    uint32_t burst = TAPE_ONE_OF(it->choices, bursts);
    uint32_t type = tape_pick(it->choices, game->command_type_count + 1);
    pred_entity entity = 0;
    if (tape_one_in(it->choices, 4))
        entity = host_entity(it);
    else
        pred_client_controlled(it->client, &entity, 1);
    _Alignas(max_align_t) uint8_t payload[PRED_MAX_COMMAND_SIZE];
    tape_fill(it->choices, payload, sizeof payload);
    pred_result first = audit_command(&it->books, it->client, type, entity, payload);
    while (first == PRED_OK && --burst > 0)
        audit_command(&it->books, it->client, type, entity, payload);
    return first;
}

static pred_result set_input(host *it)
{
    _Alignas(max_align_t) uint8_t input[PRED_MAX_INPUT_SIZE];
    const pred_layout *layout = &it->config->game->input;
    tape_fill(it->choices, input, layout->size);
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].type == PRED_PRESS)
            input[layout->fields[i].offset] = (uint8_t)tape_pick(it->choices, 3);
    return pred_client_set_input(it->client, input);
}

static pred_result tune(host *it)
{
    pred_tuning tuning = it->config->tuning;
    float *numbers[] = {&tuning.position_tolerance_m, &tuning.jump_distance_m,
                        &tuning.jump_travel_s, &tuning.slide_min_s, &tuning.slide_max_s};
    float *number = TAPE_ONE_OF(it->choices, numbers);
    *number = tape_real(it->choices);
    tuning.flags = tape_pick(it->choices, 5);
    return pred_client_tune(it->client, host_entity(it), &tuning);
}

static uint64_t look_at_trait(host *it, uint64_t digest, pred_entity entity, uint32_t trait)
{
    _Alignas(max_align_t) static uint8_t value[HOST_LARGEST_TRAIT];
    uint32_t size = it->config->game->traits[trait].layout.size;
    bool drawn = pred_client_drawn(it->client, entity, trait, value) == PRED_OK;
    pred_update_kind kind = pred_client_update_kind(it->client, entity, trait);
    digest = digest_bytes(digest + kind, drawn ? value : NULL, size);
    digest = digest_bytes(digest, pred_client_simulated(it->client, entity, trait), size);
    return digest_bytes(digest, pred_client_received(it->client, entity, trait), size);
}

uint64_t host_look(host *it)
{
    _Alignas(max_align_t) static uint8_t values[HOST_MOST_DRAWN * HOST_LARGEST_TRAIT];
    pred_entity entities[HOST_MOST_DRAWN];
    pred_clock clock = {.size = sizeof clock};
    pred_stats stats = {.size = sizeof stats};
    pred_client_clock(it->client, &clock);
    pred_client_stats(it->client, &stats);
    memset(&stats.traffic, 0, sizeof stats.traffic);
    uint64_t digest = digest_bytes(digest_bytes(0, &clock, sizeof clock), &stats, sizeof stats);
    uint32_t count = pred_client_controlled(it->client, entities, HOST_MOST_DRAWN);
    digest = digest_bytes(digest, entities, count * sizeof *entities);
    for (uint32_t trait = 0; trait < it->config->game->trait_count; trait++) {
        count = pred_client_drawn_rows(it->client, trait, entities, values, HOST_MOST_DRAWN);
        for (uint32_t i = 0; i < count; i++)
            digest = look_at_trait(it, digest + entities[i], entities[i], trait);
    }
    return digest;
}

static pred_result step(host *it)
{
    return pred_client_step(it->client,
                            tape_one_in(it->choices, 8) ? tape_real(it->choices) / 4 : 0);
}

pred_result host_make_call(host *it, host_call call)
{
    const uint64_t usual_round_trip_ns = 50000000;
    switch (call) {
    case HOST_COMMANDS:
        return make_commands(it);
    case HOST_SET_INPUT:
        return set_input(it);
    case HOST_RELEASE_INPUT:
        return pred_client_release_input(it->client);
    case HOST_UPDATE:
        return pred_client_update(it->client, it->now_ns);
    case HOST_RECEIVE:
        return pred_client_receive(it->client, it->now_ns);
    case HOST_ADVANCE:
        return pred_client_advance(it->client, it->now_ns, NULL);
    case HOST_RECONCILE:
        return pred_client_reconcile(it->client);
    case HOST_STEP:
        return step(it);
    case HOST_PRESENT:
        return pred_client_present(it->client);
    case HOST_SEND:
        return pred_client_send(it->client);
    case HOST_TUNE:
        return tune(it);
    case HOST_SET_PREDICTING:
        return pred_client_set_predicting(it->client, !tape_one_in(it->choices, 4));
    case HOST_SET_ROUND_TRIP:
        return pred_client_set_round_trip(
            it->client, (int64_t)(tape_near(it->choices, 2) * usual_round_trip_ns));
    default:
        host_look(it);
        return PRED_OK;
    }
}

void host_finish(host *it)
{
    require(pred_client_leave(it->client, PRED_LEAVE_CLOSED, NULL) == PRED_OK,
            "a client can leave");
    host_read_events(it);
    pred_client_destroy(it->client);
}
