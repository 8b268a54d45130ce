/* The real transports, behind one set of calls. */
#ifndef BOTS_CARRIERS_H
#define BOTS_CARRIERS_H

#include "options.h"

/* A handle is the transport's own. One that is left out of the build has only its name. */
typedef struct carrier {
    const char *name;
    /* These two give null if they fail. */
    void *(*listen)(const options *chosen, uint32_t port, pred_error *error);
    void *(*connect)(const options *chosen, const char *url, uint32_t clients, pred_error *error);
    const char *(*address)(const void *handle, uint32_t *port);
    const char *(*hash)(const void *handle); /* Of a server's certificate. May be null. */
    pred_transport (*server)(void *handle);
    pred_transport (*client)(void *handle, uint32_t number);
    void (*destroy)(void *handle);
} carrier;

/* By TRANSPORT_ value. */
extern const carrier carriers[TRANSPORT_SIM];

#endif
