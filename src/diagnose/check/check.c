/* The self-check's settings, and its two builds of the world. */
#include "base/error.h"
#include "base/maths.h"
#include "diagnose/check/difference.h"
#include "diagnose/check/trials.h"

void pred_check_config_init(pred_check_config *config, size_t size, const pred_room_config *room)
{
    const pred_check_config defaults = {.players = room && room->max_players == 1 ? 1 : 2,
                                        .room = room,
                                        .play_s = 10,
                                        .rollback_s = 0.1F};
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static pred_result configure_check(pred_check_config *config, pred_room_config *room,
                                   const pred_check_config *given, pred_error *error)
{
    pred_check_config_init(config, sizeof *config, NULL);
    pred_room_config_init(room, sizeof *room, NULL);
    if (!pd_sized_take(config, sizeof *config, given) ||
        !pd_sized_take(room, sizeof *room, config->room))
        return pd_fail(error, PRED_ERROR_SETTING,
                       "config or its room is null, or not from its init function");
    room->link = (pred_room_link){0};
    bool saves = config->host_state_size > 0;
    if (saves != !!config->save || saves != !!config->load)
        return pd_fail(error, PRED_ERROR_SETTING, "host_state_size, save and load go together");
    const pd_setting settings[] = {
        PD_SETTING(config, players, 0, room->max_players),
        PD_SETTING(config, play_s, 0.1F, 1e6),
        PD_SETTING(config, rollback_s, 0, 10),
        PD_SETTING(config, host_state_size, 0, 1 << 30),
    };
    return pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
}

static pred_result build_checked_room(const pred_check_config *config,
                                      const pred_room_config *room_config, pred_room **room,
                                      pred_error *error)
{
    pred_result result = pred_room_create(room_config, room, error);
    if (result == PRED_OK && config->build) {
        pred_error said = {.message = "the build hook failed"};
        result = config->build(*room, room_config->user, &said);
        if (result != PRED_OK)
            pd_error_set(error, result, "%.*s", (int)sizeof said.message - 1, said.message);
    }
    for (uint32_t i = 0; result == PRED_OK && i < config->players; i++) {
        pred_session session;
        result = pred_room_join(*room, config->token, config->token_size, &session);
        if (result != PRED_OK)
            pd_error_set(error, result, "player %u could not join: %s", i + 1,
                         pred_room_error(*room));
    }
    return result;
}

static pred_result check_rooms(const pred_check_config *config, pred_room *room, pred_room *second,
                               pd_flaw *flaw, pred_error *error)
{
    if (!pd_worlds_differ(&second->world, &room->world, &flaw->finding))
        return pd_trials_run(room, config, flaw, error);
    flaw->variation = PD_VARY_BUILD;
    flaw->finding.tick = room->tick;
    return pd_flaw_report(flaw, &room->schema, error);
}

pred_result pred_self_check(const pred_check_config *given, pred_check_finding *finding,
                            pred_error *error)
{
    if (finding && !pd_sized_ready(finding))
        return pd_fail(error, PRED_ERROR_ARGUMENT, "the size of the finding is not set");
    pred_check_config config;
    pred_room_config room_config;
    pd_flaw flaw = {.finding.system = PRED_NO_SYSTEM};
    pred_room *room = NULL;
    pred_room *second = NULL;
    pred_result result = configure_check(&config, &room_config, given, error);
    if (result == PRED_OK) {
        /* The room that plays is built last, in case both builds leave things in one `user`. */
        pred_room_config second_config = room_config;
        second_config.user = config.second_user ? config.second_user : room_config.user;
        result = build_checked_room(&config, &second_config, &second, error);
    }
    if (result == PRED_OK)
        result = build_checked_room(&config, &room_config, &room, error);
    if (result == PRED_OK)
        result = check_rooms(&config, room, second, &flaw, error);
    pred_room_destroy(room);
    pred_room_destroy(second);
    if (finding)
        pd_sized_give(finding, finding->size, &flaw.finding, sizeof flaw.finding);
    return result;
}
