#include "support/test.h"

#include "base/error.h"
#include "base/map.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/siphash.h"
#include "base/sort.h"

static void a_short_tick_unwraps_to_the_nearest(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 10000; round++) {
        uint32_t bits = 2 + test_random(&seed) % 31;
        uint64_t half = (uint64_t)1 << (bits - 1);
        pred_tick reference = half + ((pred_tick)test_random(&seed) << round % 16);
        pred_tick tick = reference - half + 1 + test_random(&seed) % (2 * half);
        assert_int_equal(pred_tick_unwrap((uint32_t)(tick % (2 * half)), bits, reference), tick);
    }
    assert_int_equal(pred_tick_unwrap(250, 8, 3), 250);
    assert_int_equal(pred_tick_unwrap(70000, 0, 3), 70000);
    assert_int_equal(pred_tick_unwrap(70000, 33, 3), 70000);
}

static void sorting_orders_by_key_then_index_and_loses_nothing(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (uint32_t count = 0; count < 5000; count += 1 + count / 50) {
        static pd_ranked items[5000];
        static uint64_t keys[5000];
        for (uint32_t i = 0; i < count; i++) {
            uint64_t kinds = count % 3 ? 20 : UINT32_MAX;
            keys[i] = count % 5 ? test_random(&seed) % kinds << (count % 2 ? 59 : 0) : i;
            items[i] = (pd_ranked){keys[i], i};
        }
        pd_sort(items, count);
        for (const pd_ranked *it = items; it < items + count; it++) {
            assert_int_equal(it->key, keys[it->index]);
            assert_true(it == items || it[-1].key < it->key ||
                        (it[-1].key == it->key && it[-1].index < it->index));
        }
    }
}

static void the_median_is_the_upper_one(void **state)
{
    (void)state;
    assert_near(pd_median((double[]){9, 1, 5}, 3), 5, 0);
    assert_near(pd_median((double[]){4, 3, 2, 1}, 4), 3, 0);
}

static void an_arena_gives_aligned_zeroed_pieces_within_what_it_measured(void **state)
{
    (void)state;
    static const size_t sizes[] = {1, 0, 65, 64, 1000};
    pd_arena arena = {0};
    for (uint32_t i = 0; i < PRED_COUNT(sizes); i++)
        assert_null(pd_arena_take(&arena, sizes[i], 1));
    size_t size = pd_arena_size(&arena);
    assert_ok(pd_arena_open(&arena, &(pred_allocator){0}, NULL));
    for (uint32_t i = 0; i < PRED_COUNT(sizes); i++) {
        uint8_t *piece = pd_arena_take(&arena, sizes[i], 1);
        assert_int_equal((uintptr_t)piece % (sizes[i] > 1 ? 64 : 16), 0);
        assert_true(piece + sizes[i] <= arena.block + size);
        for (size_t at = 0; at < sizes[i]; at++)
            assert_int_equal(piece[at]++, 0);
    }
    pd_arena_close(&arena);
}

static void a_layout_whose_size_overflows_is_refused(void **state)
{
    (void)state;
    pd_arena arena = {0};
    pd_arena_take(&arena, SIZE_MAX / 4 + 1, 4);
    pd_arena_take(&arena, SIZE_MAX / 2, 1);
    assert_int_equal(pd_arena_open(&arena, &(pred_allocator){0}, NULL), PRED_ERROR_MEMORY);
}

static void copied_text_is_cut_to_fit_and_printable(void **state)
{
    (void)state;
    char text[5];
    pd_text_copy(text, sizeof text, "a\n\x7F\xC3zzz", SIZE_MAX);
    assert_string_equal(text, "a???");
    pd_text_copy(text, sizeof text, "abc", 2);
    assert_string_equal(text, "ab");
    pd_text_copy(text, sizeof text, NULL, 2);
    assert_string_equal(text, "");
}

#define ASSERT_OWN_LINES(text, Type, count)                                                        \
    for (int i = 0; i <= (count); i++) {                                                           \
        assert_int_equal(strcmp(text((Type)i), "unknown") == 0, i == (count));                     \
        for (int earlier = 0; earlier < i; earlier++)                                              \
            assert_string_not_equal(text((Type)i), text((Type)earlier));                           \
    }

static void every_code_has_a_line_of_its_own(void **state)
{
    (void)state;
    ASSERT_OWN_LINES(pred_result_text, pred_result, PRED_ERROR_FORMAT + 1)
    ASSERT_OWN_LINES(pred_leave_reason_text, pred_leave_reason, PRED_LEAVE_MOVED + 1)
    ASSERT_OWN_LINES(pred_drop_text, pred_drop, PRED_DROP_COUNT)
    ASSERT_OWN_LINES(pred_cause_text, pred_cause, PRED_CAUSE_COUNT)
    ASSERT_OWN_LINES(pred_reason_text, uint32_t, PRED_REASON_MOMENT + 1)
    assert_contains(pred_reason_text(PRED_REASON_GAME + 1), "game");
}

static void rotations_blend_the_short_way_round(void **state)
{
    (void)state;
    pred_quat half = pd_quat_blend(pd_quat_identity(), (pred_quat){-0.6F, 0, 0, -0.8F}, 0.5F);
    pred_quat whole = pd_quat_multiply(half, half);
    assert_near(whole.x, 0.6, 1e-6);
    assert_near(pd_quat_multiply(whole, pd_quat_inverse(whole)).w, 1, 1e-6);
    assert_near(pd_quat_blend((pred_quat){0}, (pred_quat){0}, 0.5F).w, 0, 0);
}

/* The key is the bytes 0 to 15 and the message 0 to 31. OpenSSL gives the same. */
static void siphash_gives_the_published_result(void **state)
{
    (void)state;
    const uint64_t counting[] = {0x0706050403020100U, 0x0F0E0D0C0B0A0908U, 0x1716151413121110U,
                                 0x1F1E1D1C1B1A1918U};
    assert_true(pd_siphash(counting, counting, 4) == 0x7127512F72F27CCEU);
}

static void a_map_keeps_each_row_in_its_slot_through_any_changes(void **state)
{
    (void)state;
    enum { IDS = 200, CAPACITY = 60 };
    pd_arena arena = {0};
    pd_map_make(&arena, CAPACITY, sizeof(uint32_t));
    assert_ok(pd_arena_open(&arena, &(pred_allocator){0}, NULL));
    pd_map map = pd_map_make(&arena, CAPACITY, sizeof(uint32_t));
    uint32_t *rows[IDS] = {0};
    uint32_t count = 0;
    uint64_t seed = 1;
    for (uint32_t round = 1; round <= 20000; round++) {
        uint32_t index = test_random(&seed) % IDS;
        uint64_t id = (uint64_t)(index + 1) << index % 2 * 40;
        assert_ptr_equal(pd_map_get(&map, id), rows[index]);
        if (rows[index]) {
            assert_int_equal(*rows[index], index);
            assert_true(pd_map_drop(&map, id));
            rows[index] = NULL;
            count--;
        } else if ((rows[index] = pd_map_put(&map, id)) != NULL) {
            assert_int_equal(*rows[index], 0);
            *rows[index] = index;
            count++;
        } else {
            assert_int_equal(count, CAPACITY);
        }
        if (round % 5000 == 0) {
            pd_map_clear(&map);
            memset((void *)rows, 0, sizeof rows);
            count = 0;
        }
    }
    pd_arena_close(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_tick_unwraps_to_the_nearest),
        cmocka_unit_test(sorting_orders_by_key_then_index_and_loses_nothing),
        cmocka_unit_test(the_median_is_the_upper_one),
        cmocka_unit_test(an_arena_gives_aligned_zeroed_pieces_within_what_it_measured),
        cmocka_unit_test(a_layout_whose_size_overflows_is_refused),
        cmocka_unit_test(copied_text_is_cut_to_fit_and_printable),
        cmocka_unit_test(every_code_has_a_line_of_its_own),
        cmocka_unit_test(rotations_blend_the_short_way_round),
        cmocka_unit_test(siphash_gives_the_published_result),
        cmocka_unit_test(a_map_keeps_each_row_in_its_slot_through_any_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
