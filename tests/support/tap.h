/* A transport around another, which watches what passes and breaks it on demand. */
#ifndef TESTS_SUPPORT_TAP_H
#define TESTS_SUPPORT_TAP_H

#include <pred/transport.h>

enum { TAP_MESSAGE_SIZE = 20000, TAP_WINDOW_STEPS = 10, TAP_STEP_NS = 10000000 };

typedef struct tap_message {
    uint32_t peer;
    uint32_t size;
    uint8_t data[TAP_MESSAGE_SIZE];
} tap_message;

typedef struct test_tap {
    pred_transport inner;
    /* Optional. A message for which it returns true is lost, though it counts as sent. */
    bool (*lose)(const struct test_tap *tap, const tap_message *message);
    /* Optional. Sees each packet that is received, and null as each poll begins. */
    void (*watch)(const pred_packet *packet, void *user);
    void *user;
    /* Unless it is 0, a send is refused while so many bytes have gone in the last 100 ms, as by a
     * congestion window. */
    uint32_t window_bytes;
    struct {
        int64_t step;
        uint32_t bytes;
    } lately[TAP_WINDOW_STEPS];
    int64_t step;        /* Of the last poll. */
    uint32_t calls;      /* Of `send` and `open`. */
    uint32_t fail_call;  /* This call, counted from 1, fails... */
    uint32_t fail_count; /* and this many in all... */
    pred_result failure; /* with this. */
    bool deaf;           /* Leaves packets unread. */
    bool truncates;      /* Each message arrives after every shorter beginning of it. */
    uint32_t truncations;
    uint32_t sent;
    uint32_t largest;
    tap_message last_sent;
    tap_message arriving;
    uint32_t copies; /* Of `arriving`, yet to be received. */
    uint32_t cut;    /* The size of its next truncation. */
} test_tap;

pred_transport tap_wrap(test_tap *it, pred_transport inner);

/* Has this end receive a message that nobody sent, before anything else. */
void tap_inject(test_tap *it, uint32_t peer, const void *data, uint32_t size, uint32_t copies);

#endif
