#include "server.h"

#include <string.h>

#define STEP_NS (1e9 / STEP_HZ)

enum { REPEAT_STEPS = 15, PATROL_STEPS = 120 };

static int after(uint16_t a, uint16_t b)
{
    return (int16_t)(a - b);
}

void server_start(server *self, stage chosen, uint16_t first_step)
{
    *self = (server){.stage = chosen,
                     .world = {.count = 2, .ids = {[PLAYER_SLOT] = 4711, [GUARD_SLOT] = 23}},
                     .step = first_step,
                     .newest_move = first_step};
}

static void answer_dash(server *self, dash asked, dash_result result)
{
    server_packet *news = &self->news;
    if (self->stage != STAGE_REPORTS)
        return;
    if (news->answer_count == MAX_DASHES)
        memmove(news->answers, news->answers + 1, --news->answer_count * sizeof(answer));
    news->answers[news->answer_count++] = (answer){asked, (uint16_t)result};
}

static void step_player(server *self)
{
    order *due = &self->orders[++self->step % HELD_STEPS];
    Stick *stick = &self->world.sticks[PLAYER_SLOT];
    self->steps_without_move = due->has_move ? 0 : self->steps_without_move + 1;
    if (due->has_move)
        *stick = due->stick;
    else if (self->steps_without_move > REPEAT_STEPS)
        *stick = (Stick){0};
    self->news.missed = self->stage == STAGE_REPORTS && !due->has_move;
    if (due->has_dash)
        answer_dash(self, due->asked,
                    world_dash(&self->world, PLAYER_SLOT) ? DASH_DONE : DASH_TIRED);
    world_step(&self->world, PLAYER_SLOT);
    *due = (order){0};
}

static void note_arrival(server *self, uint16_t step, int64_t now_ns)
{
    const double steps = (double)(self->beats + after(step, self->step)) - (double)now_ns / STEP_NS;
    const int16_t early = (int16_t)((steps < -100 ? -100 : steps) * EARLY_UNITS_PER_STEP);
    if (self->stage == STAGE_REPORTS && (!self->news.arrived || early < self->news.early)) {
        self->news.arrived = true;
        self->news.arrival_step = step;
        self->news.early = early;
    }
}

static void take_move(server *self, move given, int64_t now_ns)
{
    const int ahead = after(given.step, self->step);
    if (after(given.step, self->newest_move) <= 0 || ahead >= HELD_STEPS)
        return;
    self->newest_move = given.step;
    note_arrival(self, given.step, now_ns);
    if (ahead <= 0) { /* Too late for its step, but it is the one to repeat. */
        self->world.sticks[PLAYER_SLOT] = given.stick;
        self->steps_without_move = (uint32_t)-ahead;
        return;
    }
    self->orders[given.step % HELD_STEPS].has_move = true;
    self->orders[given.step % HELD_STEPS].stick = given.stick;
    while (self->stage == STAGE_SEQUENCE && self->step != given.step)
        step_player(self);
}

static void take_dash(server *self, dash asked)
{
    const int ahead = after(asked.step, self->step);
    if (after(asked.id, self->newest_dash) <= 0 || ahead >= HELD_STEPS)
        return;
    self->newest_dash = asked.id;
    if (ahead <= 0) {
        answer_dash(self, asked, DASH_LATE);
        return;
    }
    self->orders[asked.step % HELD_STEPS].has_dash = true;
    self->orders[asked.step % HELD_STEPS].asked = asked;
}

void server_receive(server *self, const client_packet *packet, int64_t now_ns)
{
    if (packet->move_count > MAX_MOVES || packet->dash_count > MAX_DASHES)
        return;
    self->connected = true;
    self->echo_offset_ms = (uint16_t)(packet->sent_ms - now_ns / 1000000);
    for (int i = 0; i < packet->dash_count; i++)
        take_dash(self, packet->dashes[i]);
    for (int i = 0; i < packet->move_count; i++)
        take_move(self, packet->moves[i], now_ns);
}

bool server_update(server *self, int64_t now_ns, server_packet *packet)
{
    if ((double)now_ns < (double)(self->beats + 1) * STEP_NS)
        return false;
    self->world.sticks[GUARD_SLOT].y = self->beats++ / PATROL_STEPS % 2 ? -64 : 64;
    world_step(&self->world, GUARD_SLOT);
    if (self->stage != STAGE_SEQUENCE)
        step_player(self);

    *packet = self->news;
    self->news.arrived = false;
    packet->step = self->step;
    packet->time_ms = (uint16_t)(now_ns / 1000000);
    packet->echo_ms = (uint16_t)(packet->time_ms + self->echo_offset_ms);
    packet->yours = self->world.ids[PLAYER_SLOT];
    packet->unit_count = self->world.count;
    memcpy(packet->ids, self->world.ids, sizeof packet->ids);
    memcpy(packet->motions, self->world.motions, sizeof packet->motions);
    memcpy(packet->energies, self->world.energies, sizeof packet->energies);
    return self->connected;
}

void server_knock_player(server *self)
{
    self->world.motions[PLAYER_SLOT].position[1] += 1;
}

void server_drain_player(server *self)
{
    self->world.energies[PLAYER_SLOT].points = 0;
}
