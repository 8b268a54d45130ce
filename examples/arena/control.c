/* From a frame's controls to input and commands. */
#include "arena.h"
#include "maths.h"

pred_entity arena_me(const pred_client *client)
{
    return pred_client_player(client);
}

/* A command over its rate is simply not made, as with a weapon that is not ready. */
static uint32_t command(pred_client *client, uint32_t type, const Aim *aim, scene_sent *sent)
{
    uint32_t id = 0;
    if (pred_client_command(client, type, arena_me(client), aim, &id) != PRED_OK)
        return 0;
    sent->ids[sent->count++] = id;
    return id;
}

scene_sent arena_control(pred_client *client, const scene_controls *controls)
{
    const Input input = {controls->move, controls->sprint, controls->jump};
    pred_client_set_input(client, &input);

    scene_sent sent = {0};
    const Body *body = pred_client_simulated(client, arena_me(client), TRAIT_BODY);
    if (!body)
        return sent;
    /* atan2f is safe here: its result travels in the command, so both sides use the same bits. */
    const Aim aim = {length(controls->aim) > 0 ? atan2f(controls->aim.y, controls->aim.x)
                                               : body->facing};
    if (controls->dash)
        command(client, COMMAND_DASH, NULL, &sent);
    if (controls->use)
        command(client, COMMAND_USE, NULL, &sent);
    if (controls->lob)
        command(client, COMMAND_LOB, &aim, &sent);
    if (controls->shoot)
        sent.shot = command(client, COMMAND_SHOOT, &aim, &sent);
    return sent;
}
