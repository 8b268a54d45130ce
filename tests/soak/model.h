/* What must hold, as plain bookkeeping of what systems and hosts are shown. It shares no logic with
 * the library, and sees only what a game could. */
#ifndef SOAK_MODEL_H
#define SOAK_MODEL_H

#include "game.h"

enum { MOST_CLIENTS = 4, MOST_TOKENS = 4096, KEPT_TICKS = 1024, MOST_ENTITIES = 80 };
/* The last is the faulty server's, which keeps books of its own. */
enum { GUEST_CLIENT = MOST_CLIENTS };

typedef struct command_story {
    uint32_t client, life, id;
    pred_tick ran_at; /* On the room; 0 if it has not. */
    uint32_t verdicts, outcome;
    uint32_t starts[MOST_CLIENTS + 1], ends[MOST_CLIENTS + 1]; /* Of its effect, by who heard. */
} command_story;

/* A tick as a client first stepped it. */
typedef struct stepped_tick {
    pred_tick tick;
    uint32_t frame;
} stepped_tick;

typedef struct client_story {
    uint32_t life; /* Counts its sessions, and the handles that it has had. */
    uint32_t first_token;
    pred_player player;
    uint32_t presses_set, presses_run;
    uint32_t steps, rerun_steps, reruns; /* In this update. */
    pred_tick newest, rerun_at;
    double predicted_at, interpolated_at;
    stepped_tick ticks[KEPT_TICKS];
    pred_entity drawn[4 * MOST_ENTITIES];
    uint32_t drawn_count;
    bool outdated[MOST_PROPS]; /* It knows an entity by an id that another has taken since. */
} client_story;

typedef struct model {
    const char *broken; /* The first rule that did not hold. */
    uint32_t tokens;
    uint64_t corrections, verdicts[4];
    uint64_t liar_commands, liar_rewinds, forged_verdicts, replacements;
    client_story clients[MOST_CLIENTS + 1];
    command_story commands[MOST_TOKENS];
} model;

void model_expect(model *oracle, bool holds, const char *rule);

/* Called by the systems of the room (client 0) and of each client. */
void model_see_step(model *oracle, uint32_t client, const pred_step *step);
void model_see_input(model *oracle, uint32_t client, pred_step *step, pred_entity entity,
                     const Input *input);
void model_see_command(model *oracle, uint32_t token, pred_tick tick);

/* The room has despawned a prop, and at once spawned another with its id. */
void model_see_replacement(model *oracle, pred_entity prop);

/* The client's handle is destroyed, so nothing more is owed to it. */
void model_see_destroy(model *oracle, uint32_t client);

/* Reads the client's events after an update, and checks the update. */
void model_check_update(model *oracle, uint32_t client, pred_client *handle, uint32_t most_steps,
                        uint32_t most_rerun_steps);

/* The client, which draws `drawn_count` entities, must equal the room. */
void model_check_equal(model *oracle, pred_client *handle, uint32_t drawn_count, pred_room *room,
                       const random_game *game);

/* Once all is at rest: the client must equal the room, and be owed nothing. */
void model_check_rest(model *oracle, uint32_t client, pred_client *handle, pred_room *room,
                      const random_game *game);

#endif
