#include "shots.h"

#include "histogram.h"

#include <stdlib.h>
#include <string.h>

#define CLOSE_M 0.02F

typedef struct sighting {
    pred_entity target;
    pred_vec3 position;
    uint32_t id;
} sighting;

struct shot_meter {
    match *watched;
    double fired, close;
    histogram error_m;
    sighting sightings[][PRED_MAX_PENDING_COMMANDS]; /* By player. */
};

shot_meter *shots_create(match *watched)
{
    shot_meter *self =
        calloc(1, sizeof *self + (watched->setup.max_players + 1) * sizeof self->sightings[0]);
    if (self) {
        self->watched = watched;
        self->error_m.step = 0.0001;
    }
    return self;
}

void shots_fired(shot_meter *self, uint32_t bot, uint32_t id, pred_entity target)
{
    pred_client *client = self->watched->players[bot].client;
    _Alignas(max_align_t) char body[PRED_MAX_TRAIT_SIZE];
    /* A target that the shooter predicts is not rewound. */
    if (!self->watched->host.room || pred_client_is_predicted(client, target) ||
        pred_client_drawn(client, target, self->watched->plan.chosen->scene->body_trait, body) !=
            PRED_OK)
        return;
    sighting *seen = &self->sightings[pred_client_player(client)][id % PRED_MAX_PENDING_COMMANDS];
    *seen = (sighting){.target = target, .id = id};
    memcpy(&seen->position, body, sizeof seen->position);
    self->fired++;
}

void shots_rewound(shot_meter *self, const pred_command *shot, pred_entity entity,
                   pred_vec3 position)
{
    sighting *seen = &self->sightings[shot->player][shot->id % PRED_MAX_PENDING_COMMANDS];
    if (seen->id != shot->id || seen->target != entity)
        return;
    seen->id = 0;
    const float error_m =
        hypotf(hypotf(position.x - seen->position.x, position.z - seen->position.z),
               position.y - seen->position.y);
    histogram_add(&self->error_m, error_m);
    self->close += error_m <= CLOSE_M;
}

void shots_report(const shot_meter *self, cJSON *figures)
{
    figures_add(figures, "shots", self->watched->host.room ? self->fired : NAN);
    /* Of all that were fired, so a shot that the room never judged counts against it. */
    figures_add(figures, "shots_within_2cm_pct", 100 * self->close / self->fired);
    figures_add(figures, "rewind_error_p99_m", histogram_quantile(&self->error_m, 0.99));
    figures_add(figures, "rewind_error_max_m", self->error_m.count ? self->error_m.most : NAN);
}
