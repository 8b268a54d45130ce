/* The request that opens a WebTransport session. A browser's own is in the page's tests. */
#include "common.h"
#include "net/quic/h3.h"

/* QPACK: no table is used; then ":method" from the static one, and a ":protocol" written out. */
#define CONNECT "\0\0\xCF"
#define GET "\0\0\xD1"
#define PROTOCOL "\x27\x02:protocol"
#define WEBTRANSPORT PROTOCOL "\x0Cwebtransport"

/* The verdict must be the same however the bytes are cut. */
static pd_h3_verdict verdict_on(const char *bytes, size_t size)
{
    pd_h3_verdict verdict = PD_H3_UNDECIDED;
    for (size_t step = 1; step <= size; step++) {
        pd_h3_request request = {0};
        for (size_t at = 0; at < size; at += step)
            pd_h3_read(&request, (const uint8_t *)bytes + at, size - at < step ? size - at : step);
        pd_h3_release(&request);
        assert_true(step == 1 || request.verdict == verdict);
        verdict = request.verdict;
    }
    return verdict;
}

#define assert_verdict(bytes, verdict)                                                             \
    assert_int_equal(verdict_on(bytes, sizeof(bytes) - 1), verdict)

static void a_request_for_webtransport_is_accepted_after_any_unknown_frames(void **state)
{
    (void)state;
    assert_verdict("\1\x1B" CONNECT WEBTRANSPORT, PD_H3_ACCEPTED);
    assert_verdict("\x21\0\x40\x40\2??\1\x80\0\0\x1B" CONNECT WEBTRANSPORT "\0\1!", PD_H3_ACCEPTED);
    assert_verdict("\1\x1C" CONNECT WEBTRANSPORT, PD_H3_UNDECIDED);
}

static void any_other_request_is_refused(void **state)
{
    (void)state;
    assert_verdict("\1\x1B" GET WEBTRANSPORT, PD_H3_REFUSED);
    assert_verdict("\1\x18" CONNECT PROTOCOL "\x09websocket", PD_H3_REFUSED);
    assert_verdict("\1\3" CONNECT, PD_H3_REFUSED);
    assert_verdict("\1\x1A" CONNECT WEBTRANSPORT, PD_H3_REFUSED);
    assert_verdict("\1\0", PD_H3_REFUSED);
    assert_verdict("\0\1!", PD_H3_REFUSED);
    assert_verdict("\1\3\2\0\x80", PD_H3_REFUSED); /* From a table that it was not given. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_for_webtransport_is_accepted_after_any_unknown_frames),
        cmocka_unit_test(any_other_request_is_refused),
    };
    return cmocka_run_group_tests_name("h3", tests, NULL, NULL);
}
