/* A server whose messages come from the tape. They are mostly near what the client expects, since
 * wild ones are dropped at the door. */
#ifndef TEST_FUZZ_SERVER_H
#define TEST_FUZZ_SERVER_H

#include "game.h"
#include "host.h"
#include "stages.h"

enum { SERVER_SLOTS = 8, SERVER_LIST = 12 };

/* An entity, if `role.entity` is not 0. */
typedef struct server_slot {
    pred_role role;
    uint32_t traits; /* As bits. */
} server_slot;

typedef struct server {
    host *host;
    const stages *stages;
    pred_session session;
    server_slot slots[SERVER_SLOTS];
    pred_tick tick;
    int64_t stepped_ns;
    /* The last messages, and what they point to. */
    pred_state state;
    pred_role roles[SERVER_SLOTS];
    pred_column columns[CACHE];
    pred_entity entities[CACHE][SERVER_SLOTS];
    any_trait rows[CACHE][SERVER_SLOTS];
    pred_removal removals[SERVER_LIST];
    pred_report report;
    pred_verdict verdicts[SERVER_LIST];
    pred_late_press late_presses[SERVER_LIST];
    pred_mark marks[SERVER_LIST];
    pred_effect effects[SERVER_LIST];
    pred_input relays[SERVER_LIST];
    Input relayed[SERVER_LIST];
} server;

/* Each message lasts until the next of its kind. */
const pred_session *server_session(server *it);
const pred_state *server_state(server *it);
const pred_report *server_report(server *it);

/* The id that one of the client's recent commands gave, or would give, to what it throws. */
pred_entity server_spawn_id(server *it);

#endif
