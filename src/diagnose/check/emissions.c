#include "diagnose/check/emissions.h"

#include "base/hash.h"
#include "world/field.h"

/* In one tick: four times what a client keeps by default. A busier tick's go unchecked. */
enum { MOST_EMISSIONS = 1024 };

#define PAST_LAST_STAGE UINT32_MAX

pd_emissions pd_emissions_make(pd_arena *arena)
{
    return (pd_emissions){.list = PD_TAKE(arena, MOST_EMISSIONS, pd_emission)};
}

void pd_emissions_add(pd_emissions *emissions, const pred_effect *effect, uint32_t stage)
{
    /* A client knows an effect by these alone, so its value and position are free to differ. */
    const uint64_t known_by[] = {effect->entity, effect->type, effect->key, effect->command};
    if (emissions->count < MOST_EMISSIONS)
        emissions->list[emissions->count] =
            (pd_emission){*effect, pd_hash_bytes(0, known_by, sizeof known_by), stage};
    emissions->count++;
}

static uint64_t sum_identities(const pd_emissions *emissions)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < emissions->count; i++)
        sum += emissions->list[i].identity;
    return sum;
}

static uint32_t times_emitted(const pd_emissions *emissions, uint64_t identity, uint32_t through)
{
    uint32_t times = 0;
    for (uint32_t i = 0; i < emissions->count; i++)
        if (emissions->list[i].identity == identity && emissions->list[i].stage <= through)
            times++;
    return times;
}

static bool emitted_alike(const pd_emissions *first, const pd_emissions *second, bool counted,
                          uint64_t identity, uint32_t through)
{
    uint32_t a = times_emitted(first, identity, through);
    uint32_t b = times_emitted(second, identity, through);
    return counted ? a == b : (a > 0) == (b > 0);
}

static pred_value count_value(const pd_emissions *emissions, uint64_t identity)
{
    static const pred_field field = {.type = PRED_U32, .size = sizeof(uint32_t)};
    uint32_t times = times_emitted(emissions, identity, PAST_LAST_STAGE);
    return pd_field_value(&field, &times, 0);
}

bool pd_emissions_differ(const pd_emissions *first, const pd_emissions *second, bool counted,
                         pd_flaw *flaw, uint32_t *stage)
{
    if (PD_MAX(first->count, second->count) > MOST_EMISSIONS ||
        sum_identities(first) == sum_identities(second))
        return false;
    const pd_emission *odd = NULL;
    for (uint32_t i = 0; i < first->count + second->count; i++) {
        const pd_emission *it =
            i < first->count ? &first->list[i] : &second->list[i - first->count];
        if ((!odd || it->stage < odd->stage) &&
            !emitted_alike(first, second, counted, it->identity, PAST_LAST_STAGE) &&
            !emitted_alike(first, second, counted, it->identity, it->stage))
            odd = it;
    }
    if (!odd)
        return false;
    *stage = odd->stage;
    flaw->in_effect = true;
    flaw->effect = odd->effect;
    flaw->finding.entity = odd->effect.entity;
    flaw->finding.trait = PRED_WHOLE_ENTITY;
    flaw->finding.field = PRED_NO_FIELD;
    flaw->finding.first = count_value(first, odd->identity);
    flaw->finding.second = count_value(second, odd->identity);
    return true;
}
