/* Health and the pickup are streamed: the room's alone. Seeing health come back after a wrong
 * guess would be worse than seeing it drop a moment late, and two players may race for a pickup. */
#include "maths.h"
#include "yard.h"

#define PICKUP_RANGE_M 1.0F
#define PICKUP_AWAY_S 4.0F

void arena_hurt(pred_step *step, pred_entity victim, pred_entity attacker, uint16_t points)
{
    Health *health = pred_step_write(step, victim, TRAIT_HEALTH);
    if (health->points > points) {
        health->points = (uint16_t)(health->points - points);
        return;
    }
    health->points = MAX_HEALTH;
    Health *winner = pred_step_write(step, attacker, TRAIT_HEALTH);
    if (winner)
        winner->knockouts++;
}

/* Runs on the room only. */
void arena_grant_pickups(pred_step *step, void *user)
{
    const arena_side *side = user;
    const pred_rows rows = pred_step_rows(step, TRAIT_WALKER);
    Walker *walkers = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        const Body *body = pred_step_read(step, rows.entities[i], TRAIT_BODY);
        const pred_entity entity = yard_entity(yard_at(body->position), FIXTURE_PICKUP);
        Pickup *pickup = pred_step_write(step, entity, TRAIT_PICKUP);
        if (pred_step_tick(step) >= pickup->back_at)
            pickup->back_at = 0;
        if (pickup->back_at || !within(body->position, pickup->position, PICKUP_RANGE_M))
            continue;

        pickup->back_at = pred_step_tick(step) + ticks_in(step, PICKUP_AWAY_S);
        ((Health *)pred_step_write(step, rows.entities[i], TRAIT_HEALTH))->points = MAX_HEALTH;
        /* Charges are predicted. The mark tells their client that it made no mistake. */
        if (side->pickups_recharge && walkers[i].charges < MAX_CHARGES) {
            walkers[i].charges = MAX_CHARGES;
            pred_step_mark(step, rows.entities[i], TRAIT_WALKER, PRED_MARK_GRANT);
        }
    }
}
