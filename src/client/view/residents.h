/* What the client keeps for each entity that the host may know: it outlasts re-runs, and goes only
 * once the entity can no longer be drawn or come back. */
#ifndef PD_CLIENT_RESIDENTS_H
#define PD_CLIENT_RESIDENTS_H

#include "client/ledger/states.h"
#include "client/view/riders.h"
#include "client/view/smoothing.h"
#include "client/view/teleports.h"

/* When an id came to name the entity that it does, and when it names others. */
typedef struct pd_lifetime {
    pred_tick newest_tick; /* On which the newest of them that is known began. */
    uint64_t began_stamp;  /* States before this one have an earlier entity. */
    uint64_t ends_stamp;   /* States from this one on have a later one; 0 if none do. */
    uint64_t newest_stamp; /* The same for the last of the later ones. */
} pd_lifetime;

typedef struct pd_resident {
    bool predicted;
    bool drawn;
    bool withheld; /* Prediction ended it, so the room's older copies are not drawn. */
    pred_tuning tuning;
    pd_lifetime life;
    pd_riding riding;
    pd_teleports teleports, predicted_teleports;
    pd_slide slide;

    void *pointer;
    pred_tick predicted_until;
    double gone_at; /* The time of the first state without it; infinite while the newest has it. */
    /* The traits that the state with this serial found wrong, or changed on purpose. */
    uint64_t judged_serial, mispredicted, unpredicted;
} pd_resident;

/* Null if the entity is unknown. */
pd_resident *pd_resident_of(pred_client *client, pred_entity entity);

/* The same, ready to note what the state being judged finds. */
pd_resident *pd_resident_judged(pred_client *client, pred_entity entity);

/* From that tick and the state with that stamp on, an id names another entity. */
void pd_residents_replace(pred_client *client, pred_entity entity, pred_tick tick, uint64_t stamp);

static inline bool pd_resident_is_replaced(const pd_resident *resident, const pd_state *state)
{
    return resident->life.ends_stamp && resident->life.ends_stamp <= state->stamp;
}

/* Forgets an entity that a state has replaced, and knows its successor. */
void pd_resident_renew(pred_client *client, pred_entity entity, pd_resident *resident,
                       const pd_state *state);

pred_result pd_tuning_check(const pred_tuning *tuning, pred_error *error);

/* Takes in the entities of the newest state. */
void pd_residents_admit(pred_client *client, pd_state *state);

pred_result pd_residents_spawn(pred_step *step, pred_entity entity, pred_entity spawner);

/* Tells the host how the predicted world has changed since the last call. */
void pd_residents_follow(pred_client *client);

/* Lets the room's copies be drawn again of entities that exist and are no longer predicted. */
void pd_residents_reveal(pred_client *client, pd_state *state);

/* Raises the events for those that appear, vanish or are forgotten. */
void pd_residents_sweep(pred_client *client);

void pd_residents_forget_all(pred_client *client);

#endif
