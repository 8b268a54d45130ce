/* A client of the club. */
#include "recipes.h"

#include <stdio.h>
#include <string.h>

/* The bytes are another player's, and last only for this call. */
static void hear(pred_client *client, const void *data, uint32_t size, void *user)
{
    (void)client;
    member *self = user;
    snprintf(self->chat, sizeof self->chat, "%.*s", (int)size, (const char *)data);
}

pred_result member_connect(const pred_client_config *config, pred_transport end, const char *token,
                           pred_client **client)
{
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, end);
    connect.token = token;
    connect.token_size = (uint32_t)strlen(token);
    connect.game_version = GAME_VERSION;
    connect.message = hear;
    connect.flags = PRED_CONNECT_SLOW_LOAD;
    return pred_client_connect(config, &connect, client, NULL);
}

void member_read_events(member *self, pred_client *client)
{
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(client, &event);) {
        if (event.kind == PRED_EVENT_JOINED) {
            self->building = true; /* Call pred_client_loaded when that is done. */
            self->status[0] = '\0';
        } else if (event.kind == PRED_EVENT_LEFT) {
            const char *next = event.flags & PRED_RESUMING   ? "One moment"
                               : event.flags & PRED_RETRYING ? "Trying again"
                                                             : "Disconnected";
            snprintf(self->status, sizeof self->status, "%s: %s", next, event.text);
        }
    }
}
