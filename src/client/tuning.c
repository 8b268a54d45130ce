/* What the host sets on a running client, besides the player's actions. */
#include "client/client.h"
#include "client/settings.h"

static pd_known *must_know(pred_client *client, pred_entity entity)
{
    pd_known *known = pd_entities_get(&client->entities, entity);
    if (!known)
        pd_error_set(&client->error, PRED_ERROR_NOT_FOUND, "entity %llu is not known",
                     (unsigned long long)entity);
    return known;
}

pred_result pred_client_tune(pred_client *client, pred_entity entity, const pred_tuning *tuning)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!tuning)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "tuning is null");
    pred_client_config tuned = client->ledger.config;
    tuned.tuning = *tuning;
    if (pd_client_settings_check(&tuned, &client->error))
        return PRED_ERROR_SETTING;
    pd_known *known = must_know(client, entity);
    if (!known)
        return PRED_ERROR_NOT_FOUND;
    pd_entities_tune(&client->entities, known, tuning);
    return pd_client_done(client, (pd_call){PD_CALL_TUNE, .entity = entity, tuning});
}

pred_result pred_client_set_pointer(pred_client *client, pred_entity entity, void *pointer)
{
    if (!client)
        return PRED_ERROR_ARGUMENT;
    pd_known *known = must_know(client, entity);
    if (known)
        known->pointer = pointer;
    return known ? PRED_OK : PRED_ERROR_NOT_FOUND;
}

pred_result pred_client_set_predicting(pred_client *client, bool predicting)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    pd_choice *choice = &client->predictor.choice;
    choice->outdated |= choice->predicts_nothing == predicting;
    choice->predicts_nothing = !predicting;
    return pd_client_done(client, (pd_call){PD_CALL_SET_PREDICTING, .number = predicting});
}

pred_result pred_client_tell_world(pred_client *client, uint32_t flags, const void *bytes,
                                   uint32_t size)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (flags > (PRED_WORLD_CHANGED | PRED_WORLD_CONTACT) ||
        size > (bytes ? (uint32_t)PRED_MAX_WORLD_SIZE : 0))
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT,
                       "news of the world needs known flags, and at most %d bytes",
                       PRED_MAX_WORLD_SIZE);
    pd_ledger *ledger = &client->ledger;
    ledger->progress.outdated |= flags & PRED_WORLD_CHANGED;
    if (flags)
        ledger->progress.touched = client->predictor.tick + 1;
    if (size && ledger->config.hooks.world) {
        client->in_callback = true;
        ledger->config.hooks.world(bytes, size, ledger->config.user);
        client->in_callback = false;
    }
    return pd_client_done(client, (pd_call){PD_CALL_TELL_WORLD, flags, size, bytes});
}
