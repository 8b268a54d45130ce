#include "tally.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

tally *tally_create(match *watched)
{
    tally *self = calloc(1, sizeof *self + watched->plan.chosen->bots * sizeof(bot_tally));
    if (self)
        self->watched = watched;
    return self;
}

static void add_stats(pred_stats *total, const pred_stats *one)
{
    total->over_cap += one->over_cap;
    total->error_sum_m += one->error_sum_m;
    total->late_inputs += one->late_inputs;
    total->corrections += one->corrections;
    total->mispredictions += one->mispredictions;
    total->suppressed += one->suppressed;
    total->rebases += one->rebases;
    total->snaps += one->snaps;
    total->jumps += one->jumps;
    total->rerun_ticks += one->rerun_ticks;
    total->rerun_entity_ticks += one->rerun_entity_ticks;
    total->frames += one->frames;
    total->starved_frames += one->starved_frames;
    total->traffic.bytes_sent += one->traffic.bytes_sent;
    total->traffic.bytes_received += one->traffic.bytes_received;
    for (uint32_t cause = 0; cause < PRED_CAUSE_COUNT; cause++)
        total->causes[cause] += one->causes[cause];
    for (uint32_t why = 0; why < PRED_DROP_COUNT; why++)
        total->traffic.drops[why] += one->traffic.drops[why];
}

reading tally_read(const tally *self)
{
    reading now = {.room = host_stats(&self->watched->host),
                   .state_ticks = self->state_ticks,
                   .used = usage_now(match_now(self->watched))};
    for (uint32_t bot = 0; bot < self->watched->plan.chosen->bots; bot++) {
        pred_stats one = {.size = sizeof one};
        pred_client_stats(self->watched->players[bot].client, &one);
        add_stats(&now.bots, &one);
    }
    return now;
}

/* The fewest bots that any one of them draws. A player's body has the player's number as its id. */
static uint32_t least_in_view(const match *watched)
{
    const uint32_t bots = watched->plan.chosen->bots;
    uint32_t least = bots;
    for (uint32_t viewer = 0; viewer < bots; viewer++) {
        uint32_t seen = 0;
        for (uint32_t bot = 0; bot < bots; bot++) {
            _Alignas(max_align_t) char body[PRED_MAX_TRAIT_SIZE];
            seen += match_room_of(watched, viewer) == match_room_of(watched, bot) &&
                    pred_client_drawn(watched->players[viewer].client,
                                      pred_client_player(watched->players[bot].client),
                                      watched->plan.chosen->scene->body_trait, body) == PRED_OK;
        }
        least = seen < least ? seen : least;
    }
    return least;
}

void tally_measure(tally *self, bool measuring)
{
    self->measuring = measuring;
    *(measuring ? &self->first : &self->last) = tally_read(self);
    if (!measuring)
        self->bots_in_view = least_in_view(self->watched);
}

static uint32_t *counted(tally *self, uint32_t bot, uint32_t id)
{
    return &self->bots[bot].counted[id % PRED_COUNT(self->bots[bot].counted)];
}

void tally_sent(tally *self, uint32_t bot, const scene_sent *sent)
{
    self->unanswered += sent->count;
    for (uint32_t i = 0; self->measuring && i < sent->count; i++) {
        *counted(self, bot, sent->ids[i]) = sent->ids[i];
        self->commands_sent++;
    }
}

void tally_bot_updated(tally *self, uint32_t bot)
{
    pred_clock clock = {.size = sizeof clock};
    pred_client_clock(self->watched->players[bot].client, &clock);
    const pred_tick before = self->bots[bot].state_tick;
    if (before && clock.state_tick > before)
        self->state_ticks += (double)(clock.state_tick - before);
    self->bots[bot].state_tick = clock.state_tick;
}

static void count_leaving(tally *self, uint32_t bot, const pred_event *event)
{
    const bool joined = self->bots[bot].joined;
    self->playing -= joined;
    self->bots[bot].joined = false;
    if (event->detail == PRED_LEAVE_MOVED) {
        self->moves++;
        return;
    }
    ++*(joined ? &self->disconnects : &self->failed_joins);
    self->bots[bot].broke = true;
    self->turned_away = event->detail == PRED_LEAVE_MISMATCH || event->detail == PRED_LEAVE_REFUSED;
    snprintf(self->trouble, sizeof self->trouble, "%s",
             *event->text ? event->text : pred_leave_reason_text(event->detail));
}

void tally_event(tally *self, uint32_t bot, const pred_event *event)
{
    if (event->kind == PRED_EVENT_JOINED) {
        self->bots[bot].joined = true;
        self->joins++;
        self->playing++;
        self->resumes += self->bots[bot].broke && event->flags & PRED_RESUMING;
        self->bots[bot].broke = false;
    } else if (event->kind == PRED_EVENT_LEFT) {
        count_leaving(self, bot, event);
    } else if (event->kind == PRED_EVENT_CORRECTION && self->measuring) {
        self->error_max_m = fmax(self->error_max_m, event->correction.error_m);
    } else if (event->kind == PRED_EVENT_VERDICT) {
        uint32_t *id = counted(self, bot, event->verdict.command);
        self->outcomes[event->verdict.outcome] += *id == event->verdict.command;
        self->unanswered--;
        *id = 0;
    }
}

/* How much a counter rose in the measured part of the run. */
#define RISE(counter) ((double)(self->last.counter - self->first.counter))

void tally_report(const tally *self, cJSON *figures)
{
    const double ticks = self->watched->host.room ? RISE(room.player_ticks) : RISE(state_ticks);
    figures_add(figures, "ticks", ticks);
    figures_add(figures, "late_input_pct", 100 * RISE(room.late_inputs) / RISE(room.player_ticks));
    figures_add(figures, "late_input_reports", RISE(bots.late_inputs));
    figures_add(figures, "frames_per_second",
                RISE(bots.frames) / RISE(used.time_s) / self->watched->plan.chosen->bots);
    figures_add(figures, "bots_in_view", self->bots_in_view);
    figures_add(figures, "starved_frames_pct", 100 * RISE(bots.starved_frames) / RISE(bots.frames));

    const double mispredictions = RISE(bots.mispredictions);
    figures_add(figures, "corrections", RISE(bots.corrections));
    figures_add(figures, "mispredictions", mispredictions);
    figures_add(figures, "suppressed", RISE(bots.suppressed));
    figures_add(figures, "rebases", RISE(bots.rebases));
    figures_add(figures, "snaps", RISE(bots.snaps));
    figures_add(figures, "clock_jumps", RISE(bots.jumps));
    figures_add(figures, "over_cap", self->last.bots.over_cap);
    figures_add(figures, "rerun_ticks", RISE(bots.rerun_ticks));
    figures_add(figures, "rerun_entity_ticks", RISE(bots.rerun_entity_ticks));
    figures_add(figures, "error_mean_m", RISE(bots.error_sum_m) / fmax(mispredictions, 1));
    figures_add(figures, "error_max_m", self->error_max_m);
    cJSON *causes = cJSON_AddObjectToObject(figures, "causes");
    for (uint32_t cause = 0; cause < PRED_CAUSE_COUNT; cause++)
        figures_add(causes, pred_cause_text(cause), RISE(bots.causes[cause]));

    figures_add(figures, "commands_sent", (double)self->commands_sent);
    figures_add(figures, "commands_accepted", (double)self->outcomes[PRED_ACCEPTED]);
    figures_add(figures, "commands_moved", (double)self->outcomes[PRED_MOVED]);
    figures_add(figures, "commands_refused", (double)self->outcomes[PRED_REFUSED]);
    figures_add(figures, "commands_aborted", (double)self->outcomes[PRED_ABORTED]);

    figures_add(figures, "up_bytes_per_tick", RISE(bots.traffic.bytes_sent) / ticks);
    figures_add(figures, "down_bytes_per_tick", RISE(bots.traffic.bytes_received) / ticks);
    figures_add_drops(figures, &self->first.bots.traffic, &self->last.bots.traffic);
    figures_add(figures, "disconnects", self->disconnects);
    if (self->watched->plan.chosen->scene->series) {
        figures_add(figures, "resumes", self->resumes);
        figures_add(figures, "moves", self->moves);
    }
    /* A run on virtual time repeats exactly, and these would not. */
    if (!self->watched->plan.virtual_time)
        figures_add_usage(figures, self->first.used, self->last.used);
}
