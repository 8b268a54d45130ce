/* How far each of a client's commands has come, as far as its host can tell, and which messages
 * have met a command at which stage. */
#ifndef TEST_FUZZ_STAGES_H
#define TEST_FUZZ_STAGES_H

#include "soak/audit.h"

typedef enum stage {
    STAGE_MADE, /* No tick has taken it. */
    STAGE_STEPPED,
    STAGE_SENT,
    STAGE_ANSWERED,
    STAGE_RELEASED, /* A judged state has passed it and all before it. */
    STAGE_UNKNOWN   /* Never made, or a tick may have taken it without running it. */
} stage;

/* What may happen to a client while it has commands. The verdicts are in pred_outcome's order, and
 * the states in pred_omitted's. */
typedef enum incident {
    INCIDENT_ACCEPTED,
    INCIDENT_MOVED,
    INCIDENT_REFUSED,
    INCIDENT_ABORTED,
    INCIDENT_STATE_UNKNOWN,
    INCIDENT_STATE_UNCHANGED,
    INCIDENT_STATE_GONE,
    INCIDENT_PART,
    INCIDENT_REMOVAL,
    INCIDENT_LATE_PRESS,
    INCIDENT_MARK,
    INCIDENT_EFFECT,
    INCIDENT_RELAY,
    INCIDENT_DROPPED,
    INCIDENT_END,
    INCIDENTS
} incident;

typedef struct command_trail {
    pred_tick made_after; /* The newest tick with input when it was made. */
    pred_tick tick;       /* The one that took it, once that is known. */
    bool sent;
} command_trail;

typedef struct stages {
    const audit *books;
    uint32_t duties;
    uint32_t known, released; /* Ids up to these. */
    uint32_t present;         /* A bit for each stage that some command is at. */
    pred_clock clock;
    command_trail trails[AUDITED_COMMANDS + 1];
} stages;

/* A session begins. */
void stages_start(stages *it, const audit *books, uint32_t duties);

/* Catches up with the client. Due after every call, once its events are read. */
void stages_follow(stages *it, const pred_client *client);

/* A system ran the command, or else the client gave it to be sent. */
void stages_see(stages *it, const pred_command *command, bool sent);

stage stages_of(const stages *it, uint32_t id);

/* The oldest command at a stage, since that one holds up the rest, or the last released; else 0. */
uint32_t stages_find(const stages *it, stage wanted);

/* These count an incident as reached: a verdict with its own command's stage, and any other with
 * every stage that was present. Each is due before stages_follow. */
void stages_note_verdict(const stages *it, uint32_t outcome, stage at);
void stages_note(const stages *it, incident what);

#endif
