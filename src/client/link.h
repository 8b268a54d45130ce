/* What the layers above may know of a client beyond its public functions. */
#ifndef PD_CLIENT_LINK_H
#define PD_CLIENT_LINK_H

#include "world/world.h"

#include <pred/client.h>

/* The config as the client took it, with a copy of the game. */
const pred_client_config *pd_client_config(const pred_client *client);

/* Where a call that fails leaves its line. */
pred_error *pd_client_error(pred_client *client);

/* What a link adds to the event of a join or a leave. */
typedef struct pd_link_news {
    uint32_t flags, code;
} pd_link_news;

pred_result pd_client_join(pred_client *client, const pred_session *session, pd_link_news news);
pred_result pd_client_leave(pred_client *client, pred_leave_reason reason, const char *text,
                            pd_link_news news);

/* Whether the host has called pred_client_leave since this was last asked. */
bool pd_client_take_host_left(pred_client *client);

/* The newest tick that was predicted, and what was for a tick. That is null if it is not kept. */
pred_tick pd_client_predicted_tick(const pred_client *client);
pd_world *pd_client_prediction(pred_client *client, pred_tick tick);

/* The longest turn that the timeline waits out, in ticks. */
double pd_client_longest_wait(const pred_client *client);

/* For a link to count in what only it can know. */
pred_stats *pd_client_tally(pred_client *client);

/* Steps one tick under the host's number. The host has sent that
 * input already, so it is kept however far ahead the client is, and even before the first state. */
void pd_client_step_as(pred_client *client, uint64_t number, float delta_s);

/* Why that would do nothing. */
pred_result pd_client_may_step_as(pred_client *client, uint64_t number, float delta_s);

/* Each public function that changes a client, and the members of pd_call that it sets. An update is
 * told as its parts. Recordings hold these numbers, so they never change. */
typedef enum pd_call_kind {
    PD_CALL_JOIN,           /* data: the pred_session. */
    PD_CALL_LEAVE,          /* number: the reason; data: the text, or null. */
    PD_CALL_SET_INPUT,      /* data. */
    PD_CALL_RELEASE_INPUT,  /* Nothing. */
    PD_CALL_COMMAND,        /* number: the type; entity; data: the clean payload. */
    PD_CALL_STATE,          /* data: the pred_state. */
    PD_CALL_REPORT,         /* data: the pred_report. */
    PD_CALL_ADVANCE,        /* number: now_ns. */
    PD_CALL_RECONCILE,      /* Nothing. */
    PD_CALL_STEP,           /* data: the float delta_s. */
    PD_CALL_PRESENT,        /* Nothing. */
    PD_CALL_TAKE_ACTIONS,   /* number: the delivery. */
    PD_CALL_SET_ROUND_TRIP, /* number. */
    PD_CALL_ALIAS,          /* entity: the server's id; data: the spawned pred_entity. */
    PD_CALL_SET_PREDICTING, /* number. */
    PD_CALL_TUNE,           /* entity; data: the pred_tuning. */
    PD_CALL_EVENT,          /* No call: data is a pred_event that was raised, masked or not. */
    PD_CALL_DESTROY,        /* Nothing. Told just before the client goes. */
    PD_CALL_STEP_AS,        /* entity: the host's number; data: the float delta_s. */
    PD_CALL_TELL_WORLD      /* number: the flags; entity: the size; data: the bytes. */
} pd_call_kind;

typedef struct pd_call {
    pd_call_kind kind;
    int64_t number;
    pred_entity entity;
    const void *data;
} pd_call;

/* Hears of each call after it has changed the client. Calls that fail change nothing and are not
 * told, except for a state or report that was dropped as far from the present, which is told bare.
 */
typedef struct pd_tap {
    void (*hear)(pred_client *client, const pd_call *call, void *user);
    void *user;
} pd_tap;

/* PRED_ERROR_ARGUMENT if the client has one already. A tap with a null function is always taken,
 * and ends the listening. */
pred_result pd_client_tap(pred_client *client, pd_tap tap);

/* Whether the client has yet to be given anything. */
bool pd_client_is_new(const pred_client *client);

/* Since its first frame. */
double pd_client_now_s(const pred_client *client);

/* Tells of calls that would give a new client this one's session and the room's newest state.
 * `roles` is scratch, for the game's `max_entities`. */
void pd_client_retell(pred_client *client, pred_role *roles, pd_tap to);

/* A hash of the described bytes of the predicted world, and of its tick. */
uint64_t pd_client_hash(pred_client *client);

/* Tells the tap alone what the client warned of as it was created. */
void pd_client_repeat_warnings(pred_client *client);

#endif
