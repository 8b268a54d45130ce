/* The grenade: an entity that is spawned by prediction. The thrower sees it leave the hand at once;
 * whom it shoves is for the room alone to say. */
#include "maths.h"
#include "yard.h"

#define THROW_MPS 10.0F
#define LOFT_MPS 6.0F
#define HAND_HEIGHT_M 1.2F
#define FUSE_S 0.8F
#define SHOVE_MPS 12.0F

enum { BLAST_DAMAGE = 10 };

void arena_lob_grenades(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *lob = NULL; (lob = pred_step_command(step, COMMAND_LOB, lob));) {
        const Body *thrower = arena_actor(step, lob);
        pred_entity entity = 0;
        if (!thrower || pred_step_spawn(step, lob->entity, lob, &entity) != PRED_OK)
            continue;
        const pred_vec2 speed = scaled(direction(((const Aim *)lob->payload)->angle), THROW_MPS);
        Body body = {.position = thrower->position, .velocity = {speed.x, LOFT_MPS, speed.y}};
        body.position.y += HAND_HEIGHT_M;
        const Grenade grenade = {lob->entity, pred_step_tick(step) + ticks_in(step, FUSE_S)};
        pred_step_add(step, entity, TRAIT_BODY, &body);
        pred_step_add(step, entity, TRAIT_GRENADE, &grenade);
    }
}

static void shove_around(pred_step *step, pred_vec3 blast, pred_entity thrower)
{
    const pred_rows rows = pred_step_rows(step, TRAIT_WALKER);
    const Walker *walkers = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        const pred_entity victim = rows.entities[i];
        Body *body = pred_step_write(step, victim, TRAIT_BODY);
        if (victim == thrower || walkers[i].seat || !within(blast, body->position, BLAST_RADIUS_M))
            continue;
        const pred_vec2 away = at_most(scaled(way(blast, body->position), SHOVE_MPS), SHOVE_MPS);
        body->velocity = (pred_vec3){away.x, SHOVE_MPS / 3, away.y};
        pred_step_mark(step, victim, TRAIT_BODY, PRED_MARK_SHOVE);
        arena_hurt(step, victim, thrower, BLAST_DAMAGE);
    }
}

/* Runs on the room only. */
void arena_shove(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_GRENADE);
    const Grenade *grenades = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        const Body *body = pred_step_read(step, rows.entities[i], TRAIT_BODY);
        if (pred_step_tick(step) >= grenades[i].bursts_at)
            shove_around(step, body->position, grenades[i].thrower);
    }
}

void arena_fly_grenades(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_GRENADE);
    const Grenade *grenades = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = pred_step_write(step, rows.entities[i], TRAIT_BODY);
        if (!body)
            continue;
        if (pred_step_tick(step) >= grenades[i].bursts_at) {
            pred_step_emit(step, &(pred_effect){.type = EFFECT_BURST,
                                                .entity = rows.entities[i],
                                                .position = body->position});
            pred_step_despawn(step, rows.entities[i]);
            continue;
        }
        body->velocity.y -= GRAVITY_MPS2 * pred_step_delta(step);
        yard_move(step, body, GRENADE_RADIUS_M);
        if (body->position.y <= 0) {
            body->position.y = 0;
            body->velocity = (pred_vec3){0};
        }
    }
}
