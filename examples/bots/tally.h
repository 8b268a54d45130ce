/* Counts over all bots: their stats, their commands and what they hear from the room. */
#ifndef BOTS_TALLY_H
#define BOTS_TALLY_H

#include "figures.h"
#include "match.h"

/* Every side's counters at one moment. */
typedef struct reading {
    pred_stats bots; /* Added up. */
    pred_room_stats room;
    double state_ticks; /* Added up over the bots: how far the states that they got have moved. */
    usage used;
} reading;

typedef struct bot_tally {
    uint32_t counted[2 * PRED_MAX_PENDING_COMMANDS]; /* The ids of commands that were measured. */
    pred_tick state_tick;
    bool joined;
    bool broke; /* Since it last joined. */
} bot_tally;

typedef struct tally {
    match *watched;
    bool measuring;
    reading first, last;
    double state_ticks, error_max_m;
    uint64_t commands_sent, outcomes[4];
    uint32_t unanswered;   /* Commands, measured or not. */
    uint32_t bots_in_view; /* When measuring ended. */
    uint32_t playing, joins, disconnects, failed_joins, resumes, moves;
    bool turned_away;                         /* By the room itself: trying again is no use. */
    char trouble[sizeof(pred_event){0}.text]; /* Why a bot last left, or could not join. */
    bot_tally bots[];
} tally;

/* Release it with free. */
tally *tally_create(match *watched);

reading tally_read(const tally *self);

/* Begins or ends the part of the run that is measured. */
void tally_measure(tally *self, bool measuring);

void tally_sent(tally *self, uint32_t bot, const scene_sent *sent);
void tally_bot_updated(tally *self, uint32_t bot);
void tally_event(tally *self, uint32_t bot, const pred_event *event);

void tally_report(const tally *self, cJSON *figures);

#endif
