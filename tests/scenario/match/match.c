#include "match.h"

int match_setup_ordered(void **state)
{
    (void)state;
    venue_init(PRED_ORDERED);
    return 0;
}

int match_setup_datagram(void **state)
{
    (void)state;
    venue_init(PRED_DATAGRAM);
    return 0;
}

int match_teardown(void **state)
{
    (void)state;
    venue_close();
    if (venue.broken)
        fail_msg("broke the rule: %s", venue.broken);
    return 0;
}

visitor *arrive(void)
{
    venue_open();
    venue_run(2 * SECOND);
    return venue.visitors;
}

pred_stats stats_of(const visitor *it)
{
    pred_stats stats = {.size = sizeof stats};
    assert_ok(pred_client_stats(it->client, &stats));
    return stats;
}

uint32_t players_in(uint32_t room)
{
    pred_room_stats stats = {.size = sizeof stats};
    assert_ok(pred_room_get_stats(venue.halls[room].room, 0, &stats));
    return stats.players;
}

void assert_left(const visitor *it, pred_leave_reason reason, uint32_t flags, const char *words)
{
    assert_true(it->leaves > 0);
    assert_int_equal(it->left.detail, reason);
    assert_int_equal(it->left.flags, flags);
    assert_contains(it->left.text, words);
}

void assert_plays(visitor *it)
{
    life *own = it->life;
    assert_true(own && own->player == pred_client_player(it->client) && own->room == it->level);
    const pred_entity body = FIRST_BODY + own->player;
    const uint32_t bought = venue_body(own)->bought;
    assert_ok(pred_client_command(it->client, BUY, body, &(Buy){3}, NULL));
    assert_ok(visitor_say(it, 20));
    assert_ok(venue_tell(own, 30));
    venue_run(SECOND);
    assert_int_equal(venue_body(own)->bought, bought + 3);
    assert_memory_equal(pred_client_simulated(it->client, body, BODY), venue_body(own),
                        sizeof(Body));
    assert_int_equal(own->up.got, own->up.sent);
    assert_int_equal(own->down.got, own->down.sent);
}
