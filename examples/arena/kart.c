/* The kart: control that changes hands. Every client predicts a free kart, so that boarding shows
 * at once. A driven one gets its driver's input, and the other clients interpolate it. */
#include "maths.h"
#include "yard.h"

#define TOP_SPEED_MPS 11.0F
#define ENGINE_MPS2 14.0F
#define TURN_RAD_PER_S 3.0F
#define SEAT_HEIGHT_M 0.4F

static void board(pred_step *step, const pred_command *use, Body *body, Walker *walker)
{
    const pred_entity entity = yard_entity(yard_at(body->position), FIXTURE_KART);
    const Body *chassis = pred_step_read(step, entity, TRAIT_BODY);
    if (!chassis || !within(body->position, chassis->position, USE_RANGE_M))
        return;
    Kart *kart = pred_step_write(step, entity, TRAIT_KART);
    if (!kart || kart->driver)
        return;
    kart->driver = use->entity;
    walker->seat = body->base = entity;
    body->velocity = (pred_vec3){0};
    pred_step_set_role(step, &(pred_role){.entity = entity, .owner = use->player});
}

static void alight(pred_step *step, Body *body, Walker *walker)
{
    Kart *kart = pred_step_write(step, walker->seat, TRAIT_KART);
    if (!kart)
        return;
    pred_step_set_role(step, &(pred_role){.entity = walker->seat, .flags = PRED_ROLE_PREDICTED});
    kart->driver = walker->seat = body->base = 0;
}

void arena_board_karts(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *use = NULL; (use = pred_step_command(step, COMMAND_USE, use));) {
        Body *body = arena_actor(step, use);
        if (!body)
            continue;
        Walker *walker = pred_step_write(step, use->entity, TRAIT_WALKER);
        if (walker->seat)
            alight(step, body, walker);
        else
            board(step, use, body, walker);
    }
}

void arena_drive_karts(pred_step *step, void *user)
{
    (void)user;
    const float delta = pred_step_delta(step);
    const pred_rows rows = pred_step_rows(step, TRAIT_KART);
    const Kart *karts = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *chassis = pred_step_write(step, rows.entities[i], TRAIT_BODY);
        if (!chassis)
            continue;
        /* A kart that nobody owns gets the rest input, and rolls to a stop. */
        const Input *input = pred_step_input(step, rows.entities[i]);
        const pred_vec2 stick = at_most(input->move, 1);
        const float speed = length(on_ground(chassis->velocity));
        const float change =
            clamp(length(stick) * TOP_SPEED_MPS - speed, -ENGINE_MPS2 * delta, ENGINE_MPS2 * delta);
        chassis->facing = turned(chassis->facing, stick, TURN_RAD_PER_S * delta);
        chassis->velocity =
            shifted((pred_vec3){0}, scaled(direction(chassis->facing), speed + change));
        yard_move(step, chassis, KART_RADIUS_M);

        Body *driver = pred_step_write(step, karts[i].driver, TRAIT_BODY);
        if (driver) {
            driver->position = (pred_vec3){chassis->position.x, SEAT_HEIGHT_M, chassis->position.z};
            driver->facing = chassis->facing;
        }
    }
}
