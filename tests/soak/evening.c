/* The second half of a seed: visitors at a gate talk, drop out, come back and are moved. The
 * venue's model checks each message as it comes, and here nothing may be missing in the end. */
#include "dice.h"
#include "run.h"
#include "scenario/match/venue.h"

#include <string.h>

enum { FAULTY_FRAMES = 8 * 60, LONGEST_PEACE_FRAMES = 90 * 60, SETTLING_FRAMES = 3 * 60 };

static dice cup;
static bool peace;
static uint32_t purchases[VENUE_LIVES]; /* That each life's client has asked for. */

static uint32_t some_size(void)
{
    return roll(&cup, one_in(&cup, 60) ? PRED_MAX_MESSAGE_SIZE + 1 : one_in(&cup, 8) ? 3000 : 60);
}

static pred_sim_conditions some_weather(void)
{
    pred_sim_conditions it = {.round_trip_ms = between(&cup, 0, 300)};
    it.jitter_ms = between(&cup, 0, 40);
    it.loss_pct = one_in(&cup, 4) ? 100 : between(&cup, 0, 15);
    it.duplicate_pct = between(&cup, 0, 10);
    it.up_kbps = it.down_kbps = one_in(&cup, 4) ? between(&cup, 100, 500) : 0;
    return it;
}

static bool greet_or_refuse(hall *at, pred_player player)
{
    if (!peace && venue.moving && one_in(&cup, 6))
        return false;
    venue_tell(at->seats[player], roll(&cup, 60));
    return true;
}

static void answer_or_move(hall *at, pred_player player)
{
    if (!peace && one_in(&cup, 4))
        venue_tell(at->seats[player], some_size());
    if (!peace && one_in(&cup, 50))
        venue_move(at->seats[player], roll(&cup, VENUE_ROOMS));
}

static void set_up_venue(void)
{
    venue_init(PRED_ORDERED);
    venue.visitor_count = 1 + roll(&cup, 3);
    venue.hesitates = true;
    venue.on_join = greet_or_refuse;
    venue.on_message = answer_or_move;
    for (pred_sim_config *link = venue.links; link < venue.links + 2; link++) {
        link->seed = roll(&cup, UINT32_MAX);
        link->max_message_size = 512 + roll(&cup, 700);
    }
    venue.config.max_players = 4 + roll(&cup, 4);
    for (hall *it = venue.halls; it < venue.halls + VENUE_ROOMS; it++) {
        it->config.max_players = 3 + roll(&cup, 2);
        it->listen.timeout_s = between(&cup, 1, 3);
        it->listen.hold_s = one_in(&cup, 5) ? 0 : between(&cup, 0.5F, 6);
    }
    for (visitor *it = venue.visitors; it < venue.visitors + VENUE_VISITORS; it++) {
        it->delivery = roll(&cup, 2);
        it->token[1] = (uint8_t)roll(&cup, VENUE_ROOMS);
        it->connect.token_size = 2 + (one_in(&cup, 4) ? roll(&cup, PRED_MAX_TOKEN_SIZE - 1) : 0);
        it->connect.timeout_s = between(&cup, 1, 3);
    }
    venue_open();
}

static void make_mischief(visitor *it, totals *sum)
{
    life *seated = it->admitted && it->admitted->player ? it->admitted : NULL;
    if (one_in(&cup, 15))
        visitor_say(it, some_size());
    if (seated && one_in(&cup, 15))
        venue_tell(seated, some_size());
    if (it->life && one_in(&cup, 10)) {
        pred_entity body = FIRST_BODY + pred_client_player(it->client);
        purchases[it->life - venue.lives] +=
            pred_client_command(it->client, BUY, body, &(Buy){1}, NULL) == PRED_OK;
    }
    if (seated && one_in(&cup, 150))
        sum->moves += venue_move(seated, roll(&cup, VENUE_ROOMS)) == PRED_OK;
    if (one_in(&cup, 90))
        visitor_set_link(it, some_weather());
    if (one_in(&cup, 200))
        visitor_break(it);
    if (one_in(&cup, 1000))
        pred_client_rejoin(it->client);
    if (one_in(&cup, it->asleep ? 60 : 600))
        it->asleep = !it->asleep;
}

static void play_evening_frame(totals *sum)
{
    for (visitor *it = venue.visitors; it < venue.visitors + venue.visitor_count; it++) {
        if (!peace)
            make_mischief(it, sum);
        if (peace || one_in(&cup, 8))
            pred_room_admit(venue.halls[it->token[1]].room, it->ticket, NULL, 0);
    }
    venue_run(1);
    for (life *it = venue.lives; it < venue.lives + venue.life_count; it++)
        venue_require(!it->player || venue_body(it)->bought <= purchases[it - venue.lives],
                      "no command runs twice");
}

/* Each visitor plays where the rooms think that it does, and has had all that was sent. */
static bool all_is_settled(void)
{
    uint32_t seated = 0;
    for (const life *it = venue.lives; it < venue.lives + venue.life_count; it++)
        seated += it->player != 0;
    for (const visitor *it = venue.visitors; it < venue.visitors + venue.visitor_count; it++) {
        const life *own = it->life;
        if (!own || !own->player || own->player != pred_client_player(it->client) ||
            own->room != it->level || own->up.got != own->up.sent ||
            own->down.got != own->down.sent || pred_client_pending_messages(it->client) ||
            !pred_client_received(it->client, FIRST_BODY + own->player, BODY))
            return false;
    }
    return seated == venue.visitor_count;
}

failure run_evening(uint64_t seed, totals *sum)
{
    cup = (dice){seed};
    peace = false;
    memset(purchases, 0, sizeof purchases);
    set_up_venue();
    for (int frame = 0; frame < FAULTY_FRAMES && !venue.broken; frame++)
        play_evening_frame(sum);
    failure outcome = {.peace_began_s = (double)venue.now_ns * 1e-9};
    peace = true;
    for (visitor *it = venue.visitors; it < venue.visitors + venue.visitor_count; it++) {
        visitor_set_link(it, (pred_sim_conditions){.round_trip_ms = 30});
        it->asleep = false;
    }
    int settled = 0;
    for (int frame = 0; frame < LONGEST_PEACE_FRAMES && settled < SETTLING_FRAMES && !venue.broken;
         frame++) {
        play_evening_frame(sum);
        settled = all_is_settled() ? settled + 1 : 0;
    }
    venue_require(settled == SETTLING_FRAMES, "in peace all play again, and every message arrives");
    for (const life *it = venue.lives; it < venue.lives + venue.life_count; it++)
        sum->messages += it->up.got + it->down.got;
    for (const visitor *it = venue.visitors; it < venue.visitors + venue.visitor_count; it++)
        sum->resumes += it->resumes;
    outcome.rule = venue.broken;
    outcome.at_s = (double)venue.now_ns * 1e-9;
    venue_close();
    return outcome;
}
