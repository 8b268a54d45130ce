#include "support/test.h"

#include "room/notices.h"

enum { KEPT = 5, PLAYERS = 17, POSTS = 40 };

static bool may_hear(pred_tick tick, pred_player player)
{
    return (tick + player) % 3 == 0;
}

static void a_player_gets_the_newest_notices_after_a_tick_that_are_for_it(void **state)
{
    (void)state;
    pd_arena arena = {0};
    pd_notices_make(&arena, KEPT, sizeof(pred_tick), PLAYERS);
    assert_ok(pd_arena_open(&arena, &(pred_allocator){0}, NULL));
    pd_notices notices = pd_notices_make(&arena, KEPT, sizeof(pred_tick), PLAYERS);
    for (pred_tick newest = 1; newest <= POSTS; newest++) {
        pd_notices_post(&notices, &newest);
        for (pred_player player = 1; player <= PLAYERS; player++)
            if (may_hear(newest, player))
                pd_notices_admit(&notices, newest - 1, player);
        for (uint32_t query = 0; query < PLAYERS * POSTS; query++) {
            pred_player player = 1 + query % PLAYERS;
            pred_tick since = query / PLAYERS;
            pred_tick heard[KEPT];
            uint32_t count = pd_notices_collect(&notices, player, since, heard);
            uint32_t wanted = 0;
            for (pred_tick tick = since + 1; tick <= newest; tick++)
                if (tick + KEPT > newest && may_hear(tick, player))
                    assert_int_equal(heard[wanted++], tick);
            assert_int_equal(count, wanted);
        }
    }
    pd_arena_close(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_gets_the_newest_notices_after_a_tick_that_are_for_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
