/* A client: its token, its level, its controls and chat. */
#include "football.h"

#include <stdio.h>
#include <string.h>

#define CHAT_EVERY_S 20

static void build_level(const pred_session *session, void *user)
{
    if (session->level_size == sizeof(Level))
        memcpy(&((football_side *)user)->level, session->level, sizeof(Level));
}

void football_configure_client(pred_client_config *config)
{
    config->hooks.join = build_level;
}

static void hear(pred_client *client, const void *data, uint32_t size, void *user)
{
    (void)client;
    football_side *side = user;
    memmove(side->chat, side->chat + 1, sizeof side->chat - CHAT_SIZE);
    football_copy_text(side->chat[SCENE_CHAT_LINES - 1], CHAT_SIZE, data, size);
}

void football_configure_connect(pred_connect_config *connect, void *user, uint32_t match,
                                const char *name)
{
    football_side *side = user;
    side->token[0] = (char)match;
    snprintf(side->token + 1, NAME_SIZE, "%s", name);
    connect->token = side->token;
    connect->token_size = 1 + (uint32_t)strlen(side->token + 1);
    connect->message = hear;
}

uint32_t football_room_of(const void *user)
{
    return ((const football_side *)user)->level.room;
}

scene_controls football_think(scene_mind *mind, pred_client *client, double now_s)
{
    const pred_entity car = pred_client_player(client);
    scene_controls controls =
        football_decide(mind, pred_client_simulated(client, car, PHYSICS_BODY),
                        pred_client_received(client, car, FOOTBALL_DRIVER),
                        pred_client_simulated(client, BALL_ENTITY, PHYSICS_BODY), now_s);
    if (car && now_s >= mind->act_at_s) {
        controls.use = true;
        mind->act_at_s = now_s + CHAT_EVERY_S * (0.5 + scene_random(&mind->random));
    }
    return controls;
}

scene_sent football_control(pred_client *client, const scene_controls *controls)
{
    pred_client_set_input(client, &(Pedals){controls->move, controls->sprint, controls->jump});
    const char *line = controls->use ? "Good luck!" : controls->shoot ? "What a shot!" : NULL;
    if (line)
        pred_client_send_message(client, line, (uint32_t)strlen(line));
    return (scene_sent){0};
}
