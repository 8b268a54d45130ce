/* How far what a bot predicts is drawn from where the room has it at the same moment. */
#ifndef BOTS_DRAWN_H
#define BOTS_DRAWN_H

#include "figures.h"
#include "match.h"

typedef struct drawn_meter drawn_meter;

/* Null means no memory. */
drawn_meter *drawn_create(match *watched);
void drawn_destroy(drawn_meter *self);

/* The largest error is of all frames, like a recording's. The percentile is of those `measured`. */
void drawn_bot_updated(drawn_meter *self, uint32_t bot, bool measured);
void drawn_room_updated(drawn_meter *self);

/* Adds drawn_error_p99_m and drawn_error_max_m. */
void drawn_report(const drawn_meter *self, cJSON *figures);

#endif
