/* What a host may ask of a client that is joined to a transport. */
#include "base/error.h"
#include "client/link.h"
#include "wire/client/connection.h"

/* Null unless the client is from pred_client_connect. Its error then says so. */
static pd_connection *asked_connection(pred_client *client)
{
    pd_connection *self = pd_connection_of(client);
    if (client && !self)
        pd_error_set(pd_client_error(client), PRED_ERROR_ARGUMENT,
                     "the client is not from pred_client_connect");
    return self;
}

pred_result pred_client_rejoin(pred_client *client)
{
    pd_connection *self = asked_connection(client);
    return self ? pd_connection_start_over(self) : PRED_ERROR_ARGUMENT;
}

pred_result pred_client_set_token(pred_client *client, const void *token, uint32_t size)
{
    pd_connection *self = asked_connection(client);
    if (!self)
        return PRED_ERROR_ARGUMENT;
    if (size > (token ? (uint32_t)PRED_MAX_TOKEN_SIZE : 0))
        return pd_fail(pd_client_error(client), PRED_ERROR_ARGUMENT,
                       "the token is null, or over %d bytes", PRED_MAX_TOKEN_SIZE);
    if (size)
        memcpy(self->token, token, size);
    self->token_size = size;
    return PRED_OK;
}

pred_result pred_client_loaded(pred_client *client)
{
    pd_connection *self = asked_connection(client);
    if (!self)
        return PRED_ERROR_ARGUMENT;
    if (self->phase != PD_PHASE_PLAYING)
        return pd_fail(pd_client_error(client), PRED_ERROR_NOT_READY, "the client has not joined");
    self->loaded = true;
    return PRED_OK;
}

pred_result pred_client_send_message(pred_client *client, const void *data, uint32_t size)
{
    pd_connection *self = asked_connection(client);
    if (!self)
        return PRED_ERROR_ARGUMENT;
    pred_error *error = pd_client_error(client);
    pred_result result = pd_message_check(data, size, error);
    if (result != PRED_OK)
        return result;
    if (!self->config.message)
        return pd_fail(error, PRED_ERROR_REFUSED,
                       "a client with no message hook sends no messages");
    if (!self->known)
        return pd_fail(error, PRED_ERROR_NOT_READY, "the client has not joined");
    if (!self->room_takes_messages)
        return pd_fail(error, PRED_ERROR_REFUSED, "the room has no message hook");
    if (!pd_outtray_fits(&self->mail.out, size))
        return pd_fail(error, PRED_ERROR_FULL, "the queue of messages is full");
    pd_outtray_add_message(&self->mail.out, data, size);
    return PRED_OK;
}

uint32_t pred_client_pending_messages(const pred_client *client)
{
    const pd_connection *self = pd_connection_of(client);
    return self ? self->mail.out.messages : 0;
}
