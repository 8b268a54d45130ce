/* The numbers in a client's config: their defaults, their ranges, and which a recording holds. */
#ifndef PD_CLIENT_SETTINGS_H
#define PD_CLIENT_SETTINGS_H

#include <pred/client.h>

typedef struct pd_client_setting {
    pred_field field; /* A PRED_U32 or a PRED_FLOAT. */
    double initial, min, max;
    bool recorded; /* It bears on what a client predicts or draws. */
} pd_client_setting;

/* Null past the last. */
const pd_client_setting *pd_client_setting_at(uint32_t index);

double pd_client_setting_value(const pd_client_setting *setting, const pred_client_config *config);

/* Sets it to the nearest value that its type holds. */
void pd_client_setting_set(const pd_client_setting *setting, pred_client_config *config,
                           double value);

pred_result pd_client_settings_check(const pred_client_config *config, pred_error *error);

#endif
