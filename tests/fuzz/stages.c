#include "stages.h"

#include "reach.h"
#include "target.h"

#include <stdio.h>

enum { STAGES = STAGE_UNKNOWN, DUTY_SETS = PRED_DUTY_ALL + 1 };

static void describe_case(uint32_t number)
{
    static const char *const stage_names[STAGES] = {"made", "stepped", "sent", "answered",
                                                    "released"};
    static const char *const incident_names[INCIDENTS] = {"PRED_ACCEPTED",
                                                          "PRED_MOVED",
                                                          "PRED_REFUSED",
                                                          "PRED_ABORTED",
                                                          "PRED_OMITTED_UNKNOWN",
                                                          "PRED_OMITTED_UNCHANGED",
                                                          "PRED_OMITTED_GONE",
                                                          "a part of a state",
                                                          "a removal",
                                                          "a late press",
                                                          "a mark",
                                                          "an effect",
                                                          "a relay",
                                                          "a dropped message",
                                                          "the session's end"};
    (void)fprintf(stderr, "%s, for a command just %s, with duties %u\n",
                  incident_names[number / DUTY_SETS / STAGES],
                  stage_names[number / DUTY_SETS % STAGES], number % DUTY_SETS);
}

void stages_start(stages *it, const audit *books, uint32_t duties)
{
    reach_expect(INCIDENTS * STAGES * DUTY_SETS, describe_case);
    it->books = books;
    it->duties = duties;
    it->known = it->released = it->present = 0;
}

static bool is_passed(const stages *it, uint32_t id)
{
    const pred_verdict *answer = &it->books->answers[id];
    pred_tick judged = it->clock.judged_tick;
    return answer->command && (answer->outcome > PRED_MOVED || answer->tick <= judged) &&
           it->trails[id].tick <= judged && it->trails[id].made_after < judged;
}

void stages_follow(stages *it, const pred_client *client)
{
    it->clock.size = sizeof it->clock;
    pred_client_clock(client, &it->clock);
    if (it->books->commands < it->known)
        it->known = it->released = 0;
    while (it->known < it->books->commands)
        it->trails[++it->known] = (command_trail){.made_after = it->clock.input_tick};
    while (it->released < it->known && is_passed(it, it->released + 1))
        it->released++;
    it->present = it->released ? 1U << STAGE_RELEASED : 0;
    for (uint32_t id = it->released + 1; id <= it->known; id++)
        it->present |= 1U << stages_of(it, id);
}

void stages_see(stages *it, const pred_command *command, bool sent)
{
    require(command->id >= 1 && command->id <= it->known, "only a command that was made is used");
    command_trail *trail = &it->trails[command->id];
    require(!sent || !it->books->answers[command->id].command, "an answered command is not sent");
    require(!trail->tick || trail->tick == command->tick, "a command keeps its tick");
    trail->tick = command->tick;
    trail->sent |= sent;
}

stage stages_of(const stages *it, uint32_t id)
{
    if (id < 1 || id > it->known)
        return STAGE_UNKNOWN;
    const command_trail *trail = &it->trails[id];
    if (it->books->answers[id].command)
        return id <= it->released ? STAGE_RELEASED : STAGE_ANSWERED;
    if (trail->tick)
        return trail->sent ? STAGE_SENT : STAGE_STEPPED;
    return trail->made_after == it->clock.input_tick ? STAGE_MADE : STAGE_UNKNOWN;
}

uint32_t stages_find(const stages *it, stage wanted)
{
    if (wanted == STAGE_RELEASED)
        return it->released;
    for (uint32_t id = it->released + 1; id <= it->known; id++)
        if (stages_of(it, id) == wanted)
            return id;
    return 0;
}

static void note_case(const stages *it, uint32_t what, uint32_t at)
{
    reach_note((what * STAGES + at) * DUTY_SETS + it->duties);
}

void stages_note_verdict(const stages *it, uint32_t outcome, stage at)
{
    if (at != STAGE_UNKNOWN)
        note_case(it, INCIDENT_ACCEPTED + outcome, at);
}

void stages_note(const stages *it, incident what)
{
    for (uint32_t at = 0; at < STAGES; at++)
        if (it->present >> at & 1)
            note_case(it, what, at);
}
