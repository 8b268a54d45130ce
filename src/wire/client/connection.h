/* The client's end of the wire. */
#ifndef PD_WIRE_CLIENT_CONNECTION_H
#define PD_WIRE_CLIENT_CONNECTION_H

#include "base/tick.h"
#include "wire/client/receiver.h"
#include "wire/mail/mail.h"

/* Bytes. Actions are written first and cut down after, so they need room to run over. */
enum { PD_ACTIONS_CAPACITY = 2 * PD_LARGEST_MESSAGE };

typedef enum pd_phase {
    PD_PHASE_WAITING,  /* For the next attempt. */
    PD_PHASE_OPENING,  /* The transport is connecting. */
    PD_PHASE_GREETING, /* A hello has yet to be answered. */
    PD_PHASE_PLAYING,
    PD_PHASE_OUT /* Until the host asks to rejoin. */
} pd_phase;

typedef struct pd_connection {
    pd_arena arena;
    pred_client *client;
    pred_connect_config config;
    pd_channel channel;
    pred_traffic traffic; /* Since it was last added to the stats. */
    pd_phase phase;
    pd_stopwatch watch;
    double now_s;
    double sent_s;
    double attempt_s; /* When to try next. */
    double backoff_s;
    uint32_t attempts;
    uint32_t first_epoch;
    pd_hello hello;
    pd_format format;
    pd_receiver receiver;
    pd_action_log log;
    pd_pieces pieces;
    uint8_t *buffer;
    uint32_t unsent_size; /* Of a message in the buffer that an ordered stream has yet to take. */
    uint32_t predicted;   /* The most entities that the client predicts. */

    /* What outlasts a connection, for as long as the room may know this client. */
    bool known;
    bool room_takes_messages;
    bool loaded, loaded_told; /* In this session. */
    uint32_t turn;            /* As in pd_resume. */
    pd_seat_key key;
    pd_mail mail;
    uint8_t *token; /* For the next attempt. The hello has that of this one. */
    uint32_t token_size;
} pd_connection;

/* The link that drives a connection, and frees it with its client. */
pred_client_link pd_connection_link(pd_connection *self);

/* Null unless the client is from pred_client_connect. */
pd_connection *pd_connection_of(const pred_client *client);

/* Leaves any session for good, and starts to join afresh. */
pred_result pd_connection_start_over(pd_connection *self);

#endif
