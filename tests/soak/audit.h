/* What a client owes its host whatever its server says, judged from its events alone. */
#ifndef SOAK_AUDIT_H
#define SOAK_AUDIT_H

#include <pred/client.h>

/* A host that is audited keeps within these. */
enum { AUDITED_COMMANDS = 1024, AUDITED_EFFECTS = 256, AUDITED_ENTITIES = 320 };

/* Start it as zeros. */
typedef struct audit {
    const char *broken; /* The first rule that did not hold. */
    uint64_t events, verdicts, dropped;
    /* The rest is of this session. */
    bool joined;
    bool lossy;        /* The queue overflowed, so starts and comings may be missing. */
    uint32_t commands; /* Their ids run from 1 to this. */
    uint32_t effect_count, drawn_count;
    pred_verdict answers[AUDITED_COMMANDS + 1]; /* By id. `command` is 0 until it has come. */
    pred_effect effects[AUDITED_EFFECTS];       /* Started and not ended. */
    pred_entity drawn[AUDITED_ENTITIES];
} audit;

void audit_expect(audit *books, bool holds, const char *rule);

/* Makes a command and notes it. The events must have been read. */
pred_result audit_command(audit *books, pred_client *client, uint32_t type, pred_entity entity,
                          const void *payload);

/* Takes all of the client's events. The end of a session must leave nothing owed. */
void audit_read(audit *books, pred_client *client);

/* Whether every command has its verdict and every effect has ended. */
bool audit_is_settled(const audit *books);

#endif
