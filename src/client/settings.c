#include "client/settings.h"

#include "base/error.h"
#include "world/body.h"

#include <float.h>

#define SETTING(member, type, ...)                                                                 \
    {                                                                                              \
        PRED_FIELD(pred_client_config, member, type), __VA_ARGS__                                  \
    }
#define WHOLE(member, initial, min, max) SETTING(member, PRED_U32, initial, min, max, true)
#define REAL(member, initial, min, max) SETTING(member, PRED_FLOAT, initial, min, max, true)
#define UNRECORDED(member, initial, min, max) SETTING(member, PRED_U32, initial, min, max, false)

#define ANY 1e9 /* Any size that makes sense, but not infinity. */

/* include/pred/client.h says what each one means. */
static const pd_client_setting settings[] = {
    WHOLE(flags, 0, 0, 2 * PRED_CLIENT_IGNORE_RELAYS - 1),
    WHOLE(estimator, PRED_LEAD_ADAPTIVE, 0, PRED_LEAD_RTT),
    REAL(caution, 0.5, 0, 1),
    REAL(max_lead_s, 0.75, 0.01F, 10),
    REAL(max_slew, 0.05, 0.001F, 0.5),
    REAL(jump_s, 10.0F / 60, 0.01F, 10),
    REAL(max_fill_s, 0.2, 0, 2),
    WHOLE(max_ticks_per_update, 5, 1, 1000),
    WHOLE(repeated_inputs, 2, 0, 32),
    REAL(input_delay_s, 0, 0, 1),
    REAL(input_delay_share, 0, 0, 2),
    REAL(max_input_delay_s, 0.1, 0, 1),
    REAL(history_s, 3.2, 0.1F, 60),
    REAL(record_s, 2, 0.1F, 60),
    REAL(max_rerun_s, 0, 0, 60),
    REAL(drift_s, 0.5, 0, 1e6),
    REAL(velocity_tolerance_mps, -1, -ANY, ANY),
    REAL(rotation_tolerance_rad, 0.0002, 0, 7),
    REAL(number_tolerance, 0.0001, 0, ANY),
    REAL(contact_distance_m, 3, 0, ANY),
    WHOLE(tuning.flags, 0, 0, PRED_TUNING_UNPREDICTED | PRED_TUNING_UNINTERPOLATED),
    REAL(tuning.position_tolerance_m, 0.05, 0, ANY),
    REAL(tuning.jump_distance_m, PD_JUMP_DISTANCE_M, 0, ANY),
    REAL(tuning.jump_travel_s, 0.4, 0, ANY),
    REAL(tuning.slide_min_s, 0.1, 0, 60),
    REAL(tuning.slide_max_s, 0.4, 0, 60),
    REAL(min_interpolation_s, 0, 0, 10),
    REAL(max_interpolation_s, 0.2, 0, 10),
    REAL(max_extrapolation_s, 0.05, 0, 0.2F),
    REAL(effect_match_s, 0.1, 0, 10),
    WHOLE(max_owned, 64, 0, PRED_MAX_ENTITIES),
    WHOLE(max_unowned, 64, 0, PRED_MAX_ENTITIES),
    WHOLE(max_relayed, 16, 0, 4096),
    WHOLE(max_states, 0, 0, 4096),
    WHOLE(max_effects, 256, 0, 1 << 16),
    WHOLE(max_memos, 16, 0, 1 << 16),
    UNRECORDED(max_events, 256, 1, 1 << 20),
    UNRECORDED(event_mask, ~(1U << PRED_EVENT_JUDGED | 1U << PRED_EVENT_MISDRAWN), 0, UINT32_MAX),
    UNRECORDED(host_state_size, 0, 0, 1 << 30),
};

const pd_client_setting *pd_client_setting_at(uint32_t index)
{
    return index < PRED_COUNT(settings) ? &settings[index] : NULL;
}

double pd_client_setting_value(const pd_client_setting *setting, const pred_client_config *config)
{
    double numbers[4];
    pd_field_numbers(&setting->field, config, 0, numbers);
    return numbers[0];
}

void pd_client_setting_set(const pd_client_setting *setting, pred_client_config *config,
                           double value)
{
    uint8_t *member = (uint8_t *)config + setting->field.offset;
    if (setting->field.type == PRED_FLOAT)
        memcpy(member, &(float){(float)pd_clamp(value, -FLT_MAX, FLT_MAX)}, sizeof(float));
    else
        memcpy(member, &(uint32_t){(uint32_t)pd_clamp(value, 0, UINT32_MAX)}, sizeof(uint32_t));
}

void pred_client_config_init(pred_client_config *config, size_t size, const pred_game *game)
{
    pred_client_config defaults = {.game = game};
    for (const pd_client_setting *it = settings; it < settings + PRED_COUNT(settings); it++)
        pd_client_setting_set(it, &defaults, it->initial);
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

pred_result pd_client_settings_check(const pred_client_config *config, pred_error *error)
{
    for (const pd_client_setting *it = settings; it < settings + PRED_COUNT(settings); it++) {
        const pd_setting range = {it->field.name, pd_client_setting_value(it, config), it->min,
                                  it->max};
        if (pd_settings_check(&range, 1, PRED_ERROR_SETTING, error))
            return PRED_ERROR_SETTING;
    }
    if (config->min_interpolation_s > config->max_interpolation_s)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "min_interpolation_s is over max_interpolation_s");
    if (config->max_states == 1)
        return pd_fail(error, PRED_ERROR_SETTING, "max_states is 1; it must be 0, or at least 2");
    bool has_host_state = config->host_state_size > 0;
    if (has_host_state != !!config->hooks.save || has_host_state != !!config->hooks.load)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "host_state_size, hooks.save and hooks.load go together");
    return PRED_OK;
}
