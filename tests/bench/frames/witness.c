#include "witness.h"

#include "../bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static pred_stats stats_of(const pred_client *client)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    return stats;
}

witness witness_begin(const snowfight *fight, pred_client *client)
{
    const scene *where = fight->scene;
    return (witness){.scene = where,
                     .at_start = stats_of(client),
                     .last_heard = bench_alloc(where->kids + where->crates + 1, sizeof(pred_vec3))};
}

/* How far a row is drawn from where the room has it now. A position comes first in its trait. */
static float error_m(pred_room *room, const picture *drawn, uint32_t trait, uint32_t row)
{
    const sheet *rows = &drawn->sheets[trait];
    const pred_vec3 *truth = pred_room_get(room, rows->ids[row], trait);
    const word *at = sheet_row(rows, row);
    bench_check(truth != NULL, "what is drawn exists");
    return hypotf(hypotf(at[0].real - truth->x, at[2].real - truth->z), at[1].real - truth->y);
}

static uint32_t count_shown(pred_room *room, pred_player player, uint32_t trait)
{
    pred_column column = pred_room_column(room, trait);
    uint32_t shown = 0;
    for (uint32_t row = 0; row < column.count; row++)
        shown += pred_room_shows(room, player, column.entities[row], 0);
    return shown;
}

static void check_counts(pred_room *room, pred_player player, const picture *drawn)
{
    double kids = count_shown(room, player, MOTION);
    double crates = count_shown(room, player, CRATE);
    for (uint32_t trait = MOTION; trait <= CRATE; trait++) {
        double shown = trait == CRATE ? crates : kids;
        bench_check(shown > 0 && fabs(drawn->sheets[trait].count - shown) <= 0.02 * shown,
                    "every kid and crate in sight is drawn, with all its traits");
    }
}

void witness_frame(witness *it, pred_room *room, pred_client *client, const picture *drawn)
{
    enum { FRAMES_A_COUNT = 10 };
    const sheet *kids = &drawn->sheets[MOTION];
    const sheet *crates = &drawn->sheets[CRATE];
    const sheet *snowballs = &drawn->sheets[SNOWBALL];
    if (it->frames++ % FRAMES_A_COUNT == 0)
        check_counts(room, pred_client_player(client), drawn);
    it->kids += kids->count;
    it->crates += crates->count;
    for (uint32_t row = 0; row < kids->count; row++) {
        it->kid_error_m += error_m(room, drawn, MOTION, row);
        const pred_vec3 *heard = pred_client_received(client, kids->ids[row], MOTION);
        pred_vec3 *last = &it->last_heard[kids->ids[row]];
        if (heard && memcmp(heard, last, sizeof *last) != 0) {
            it->kids_with_news++;
            *last = *heard;
        }
    }
    for (uint32_t row = 0; row < crates->count; row++)
        it->trailing_crates += error_m(room, drawn, CRATE, row) > 0.01F;
    for (uint32_t row = 0; row < snowballs->count; row++) {
        bool own = pred_client_is_predicted(client, snowballs->ids[row]);
        it->own_snowballs += own;
        it->other_snowballs += !own;
    }
}

uint64_t witness_bytes_received(const witness *it, pred_client *client)
{
    return stats_of(client).traffic.bytes_received - it->at_start.traffic.bytes_received;
}

double witness_end(witness *it, pred_client *client)
{
    bool takes_turns = it->scene->budget_bytes > 0;
    pred_stats stats = stats_of(client);
    double kids = (double)it->kids;
    double crates = (double)it->crates;
    double trailing = (double)it->trailing_crates / crates;
    bench_check(it->kid_error_m / kids < (takes_turns ? 2 : 1),
                "the kids are drawn just behind where they are");
    bench_check(trailing > 0.002 && trailing < 0.04,
                "a few crates slide, and the rest are drawn where they lie");
    bench_check(((double)it->kids_with_news / kids < 0.4) == takes_turns,
                "the kids take turns under a budget, and only then");
    bench_check(it->own_snowballs > it->frames && it->other_snowballs > it->frames,
                "the player's snowballs and the others' are drawn");
    bench_check(stats.causes[PRED_CAUSE_SHOVE] > it->at_start.causes[PRED_CAUSE_SHOVE] &&
                    stats.corrections - it->at_start.corrections < it->frames / 10,
                "a shove corrects now and then, and little else does");
    free(it->last_heard);
    return (kids + crates + (double)(it->own_snowballs + it->other_snowballs)) / it->frames;
}
