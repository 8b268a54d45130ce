#include "verdict.h"

enum { MOST_LISTED_ENTITIES = 64 };

static const struct {
    const char *name, *summary;
} verdicts[BLAMES] = {
    [BLAME_NOBODY] = {"healthy", "Healthy: nothing was wrong for long enough to notice."},
    [BLAME_LINK] = {"link", "The link is to blame."},
    [BLAME_FRAMES] = {"frames", "The client's own frames are to blame."},
    [BLAME_ROOM] = {"room", "The room is to blame."},
    [BLAME_CONTACT] = {"contact", "Contact with what the client cannot foresee is to blame."},
    [BLAME_CODE] = {"code", "The game's code is to blame."},
};

static void weigh_parties(const findings *all, double weights[BLAMES])
{
    for (const finding *it = all->items; it < all->items + all->count; it++)
        weights[it->party] += it->party == BLAME_NOBODY ? 0 : fmax(it->weight, 1e-9);
}

/* The guiltiest party's come first, the heaviest of those at the top. */
static void sort_findings(findings *all, const double weights[BLAMES])
{
    for (size_t done = 1; done < all->count; done++)
        for (finding *it = all->items + done; it > all->items; it--) {
            const finding before = it[-1];
            if (it->party == before.party ? it->weight <= before.weight
                                          : weights[it->party] <= weights[before.party])
                break;
            it[-1] = *it;
            *it = before;
        }
}

static void add_findings(cJSON *list, const findings *all)
{
    for (const finding *it = all->items; it < all->items + all->count; it++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(list, entry);
        cJSON_AddStringToObject(entry, "blame", it->party ? verdicts[it->party].name : "nobody");
        cJSON_AddStringToObject(entry, "kind", it->kind);
        json_add_number(entry, "time_s", it->time_s);
        cJSON_AddStringToObject(entry, "text", it->text);
        cJSON_AddStringToObject(entry, "advice", it->advice);
        json_add_number(entry, "weight", it->weight);
        cJSON *entities = cJSON_AddArrayToObject(entry, "entities");
        for (size_t i = 0; i < MOST_NAMED && it->entities[i]; i++)
            cJSON_AddItemToArray(entities, json_of_id(it->entities[i]));
    }
}

static void add_entities(cJSON *verdict, const story *told)
{
    blemish worst[MOST_LISTED_ENTITIES];
    double largest_m = told->sampled_error_m;
    STORY_EACH (blemish, it, told->blemishes)
        largest_m = fmax(largest_m, it->off_m);
    json_add_number(verdict, "drawn_error_max_m", story_has_sightings(told) ? largest_m : NAN);
    cJSON *list = cJSON_AddArrayToObject(verdict, "entities");
    const size_t count = story_worst_entities(told, UINT32_MAX, worst, PRED_COUNT(worst));
    for (const blemish *it = worst; it < worst + count; it++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(list, entry);
        cJSON_AddItemToObject(entry, "entity", json_of_id(it->entity));
        json_add_number(entry, "drawn_error_max_m", it->off_m);
        json_add_number(entry, "time_s", it->time_s);
        cJSON_AddStringToObject(entry, "cause", pred_cause_text(it->cause));
        json_add_number(entry, "far_off_pct", 100 * story_share(told, it->far_s));
        json_add_number(entry, "slid_max_m", it->slid_m);
        json_add_number(entry, "jumped_max_m", it->jumped_m);
    }
}

cJSON *verdict_make(const story *told)
{
    findings all = {.told = told};
    double weights[BLAMES] = {0};
    find_breaks(&all);
    find_strains(&all);
    find_errors(&all);
    find_remarks(&all);
    weigh_parties(&all, weights);
    sort_findings(&all, weights);
    const blame party = all.count ? all.items->party : BLAME_NOBODY;

    cJSON *verdict = cJSON_CreateObject();
    cJSON_AddStringToObject(verdict, "verdict", verdicts[party].name);
    cJSON_AddStringToObject(verdict, "summary",
                            party || STORY_SUM(told, ticks) > 0 ? verdicts[party].summary
                                                                : "There is no play to judge.");
    add_findings(cJSON_AddArrayToObject(verdict, "findings"), &all);
    json_add_number(verdict, "from_s", told->from_s);
    json_add_number(verdict, "to_s", told->to_s);
    json_add_number(verdict, "far_off_m", told->far_m);
    json_add_number(verdict, "round_trip_ms", STORY_MEDIAN(told, trip_s) * 1e3);
    json_add_number(verdict, "corrections", (double)told->corrections.count);
    add_entities(verdict, told);
    return verdict;
}
