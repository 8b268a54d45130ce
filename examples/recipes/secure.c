/* Encrypted play with no set-up. */
#include "secure.h"

#include <stdio.h>

pred_result secure_listen(const char *address, const char *host, pred_quic **server,
                          char url[URL_SIZE], pred_error *error)
{
    pred_quic_config config;
    pred_quic_config_init(&config, sizeof config);
    config.address = address;
    const pred_result result = pred_quic_listen(&config, server, error);
    if (result == PRED_OK) /* The backend hands this to players. */
        snprintf(url, URL_SIZE, "quic://%s:%u#%s", host, pred_quic_port(*server),
                 pred_quic_hash(*server));
    return result;
}
