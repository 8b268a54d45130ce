/* What the transports' tests share. */
#ifndef TESTS_NET_COMMON_H
#define TESTS_NET_COMMON_H

#include <pred/transport.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MS INT64_C(1000000)

#define assert_ok(call) assert_int_equal(call, PRED_OK)

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

static inline pred_result send_number(pred_transport end, uint32_t peer, uint32_t number)
{
    return end.send(peer, &number, sizeof number, end.user);
}

static inline uint32_t number_in(const pred_packet *packet)
{
    uint32_t number;
    assert_int_equal(packet->kind, PRED_PACKET_MESSAGE);
    assert_true(packet->size >= sizeof number);
    memcpy(&number, packet->data, sizeof number);
    return number;
}

/* Each test_ function runs a group and gives the number of failures. */
int test_sim(void);
int test_browser(void);

#endif
