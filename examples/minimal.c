/* The smallest whole program: one game, a room, a client and a simulated link between them. */
#include <pred/pred.h>
#include <pred/sim.h>
#include <stdio.h>

typedef struct Body {
    pred_vec2 position, velocity;
} Body;

typedef struct Input {
    pred_vec2 move;
} Input;

static const pred_field body_fields[] = {
    PRED_FIELD(Body, position, PRED_POSITION2),
    PRED_FIELD(Body, velocity, PRED_VELOCITY2),
};
static const pred_field input_fields[] = {PRED_FIELD(Input, move, PRED_VEC2, .min = -1, .max = 1)};

enum { TRAIT_BODY };
static const pred_trait traits[] = {{.layout = PRED_LAYOUT(Body, body_fields)}};

/* One function, run by the room, by the client and by every re-run. */
static void walk(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_BODY);
    Body *bodies = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        const Input *input = pred_step_input(step, rows.entities[i]);
        bodies[i].velocity = (pred_vec2){5 * input->move.x, 5 * input->move.y};
        bodies[i].position.x += bodies[i].velocity.x * pred_step_delta(step);
        bodies[i].position.y += bodies[i].velocity.y * pred_step_delta(step);
    }
}
static const pred_system systems[] = {{.name = "walk", .run = walk}};

/* The room gives each player a body, with the player's number as its id. */
static bool join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    (void)token, (void)size, (void)user;
    return pred_room_spawn(room, &(pred_role){.entity = player, .owner = player}) == PRED_OK &&
           pred_room_set(room, player, TRAIT_BODY, &(Body){0}) == PRED_OK;
}

/* Two seconds of frames, in which the player walks for half a second. */
static void play(pred_room *room, pred_client *client)
{
    for (int64_t frame = 0; frame < 120; frame++) {
        const int64_t now_ns = frame * 16666667;
        pred_room_update(room, now_ns);
        pred_client_set_input(client, &(Input){.move.x = frame >= 60 && frame < 90 ? 1 : 0});
        pred_client_update(client, now_ns);

        pred_entity me = 0;
        Body drawn;
        if (frame >= 60 && frame % 6 == 0 && pred_client_controlled(client, &me, 1) &&
            pred_client_drawn(client, me, TRAIT_BODY, &drawn) == PRED_OK) {
            const Body *heard = pred_client_received(client, me, TRAIT_BODY);
            printf("drawn at %.2f m; the room last said %.2f m\n", drawn.position.x,
                   heard->position.x);
        }
    }
}

int main(void)
{
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = traits;
    game.trait_count = PRED_COUNT(traits);
    game.input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);

    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.conditions.round_trip_ms = 150;
    pred_room_config room_config;
    pred_room_config_init(&room_config, sizeof room_config, &game);
    room_config.hooks.join = join;
    pred_client_config client_config;
    pred_client_config_init(&client_config, sizeof client_config, &game);

    pred_error error;
    pred_sim *sim = NULL;
    pred_room *room = NULL;
    pred_client *client = NULL;
    if (pred_sim_create(&link, &sim, &error) == PRED_OK) {
        /* A real game puts pred_ws_server and pred_ws_client here. */
        pred_listen_config listen;
        pred_listen_config_init(&listen, sizeof listen, pred_sim_server(sim));
        pred_connect_config connect;
        pred_connect_config_init(&connect, sizeof connect, pred_sim_client(sim, 0));
        if (pred_room_listen(&room_config, &listen, &room, &error) == PRED_OK)
            pred_client_connect(&client_config, &connect, &client, &error);
    }
    const bool started = client != NULL;
    if (started)
        play(room, client);
    else
        fprintf(stderr, "%s\n", error.message);

    pred_client_destroy(client);
    pred_room_destroy(room);
    pred_sim_destroy(sim);
    return started ? 0 : 1;
}
