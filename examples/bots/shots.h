/* How far the room's rewind puts a target from where its shooter drew it. */
#ifndef BOTS_SHOTS_H
#define BOTS_SHOTS_H

#include "figures.h"
#include "match.h"

typedef struct shot_meter shot_meter;

/* Release it with free. */
shot_meter *shots_create(match *watched);

/* A bot has just made the command `id`, aiming at `target` as it is drawn now. */
void shots_fired(shot_meter *self, uint32_t bot, uint32_t id, pred_entity target);

/* What a scene_witness hears. */
void shots_rewound(shot_meter *self, const pred_command *shot, pred_entity entity,
                   pred_vec3 position);

/* Adds shots, shots_within_2cm_pct, rewind_error_p99_m and rewind_error_max_m. */
void shots_report(const shot_meter *self, cJSON *figures);

#endif
