/* The teleport pad. Both sides run it, so it corrects nothing. The mark has every client draw the
 * walker at the exit at once, instead of sliding it there. */
#include "maths.h"
#include "yard.h"

void arena_teleport(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_WALKER);
    const Walker *walkers = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = pred_step_write(step, rows.entities[i], TRAIT_BODY);
        if (!body || !walkers[i].grounded || walkers[i].seat)
            continue;
        const uint32_t yard = yard_at(body->position);
        if (within(body->position, yard_place(yard, FIXTURE_PAD), PAD_RADIUS_M)) {
            body->position = yard_place(yard, FIXTURE_PAD_EXIT);
            pred_step_mark(step, rows.entities[i], TRAIT_BODY, PRED_MARK_TELEPORT);
        }
    }
}
