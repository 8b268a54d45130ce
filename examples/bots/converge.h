/* Judges whether resting bots agree with the room.
 *
 * What a bot predicts for a tick is noted when it first steps it, and later compared with what the
 * room had for that tick: its own entities if it is in this process, or else its state as received.
 * A record that was corrected since would agree whatever the bot had predicted. */
#ifndef BOTS_CONVERGE_H
#define BOTS_CONVERGE_H

#include "match.h"

typedef struct judge judge;

/* Null means no memory. */
judge *judge_create(match *watched);
void judge_destroy(judge *self);

void judge_bot_updated(judge *self, uint32_t bot);
void judge_room_updated(judge *self);

/* Whether each bot's predicted set has equalled the room's, bit for bit, for half a second. */
bool judge_converged(const judge *self);

#endif
