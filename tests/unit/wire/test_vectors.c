/* The test vectors of docs/wire-format.md, read from the page itself. */
#include "base/bits.h"
#include "scenario/wire/dots.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_BYTES = 64, HEX_SIZE = 3 * MOST_BYTES + 1 };
enum { MOST_FRAMES = 16, TICK_NS = 1000000000 / DOTS_TICK_RATE_HZ + 1 };

static char page[65536];

/* A row of a table: the text of its first cell, and the rest of the row. */
typedef struct row {
    const char *first;
    const char *rest;
} row;

/* Moves to the next row of the table that `at` is in or before. False after the last. */
static bool next_row(const char **at, row *it)
{
    const char *line = strchr(*at, '\n');
    if (!line || line[1] != '|')
        return false;
    *it = (row){line + 3, strchr(line + 2, '|')};
    *at = line + 1;
    return true;
}

static const char *table_after(const char *heading)
{
    const char *at = strstr(page, heading);
    assert_non_null(at);
    return at ? strstr(at, "| ---") : "";
}

/* The bytes between the next backquotes. */
static uint32_t read_hex(const char *text, uint8_t *data)
{
    uint32_t size = 0;
    for (char *at = strchr(text, '`') + 1; *at != '`' && size < MOST_BYTES;)
        data[size++] = (uint8_t)strtoul(at, &at, 16);
    return size;
}

static void assert_hex(const char *text, const uint8_t *data, uint32_t size)
{
    uint8_t wanted[MOST_BYTES];
    if (read_hex(text, wanted) == size && !memcmp(wanted, data, size))
        return;
    char hex[HEX_SIZE] = "";
    for (size_t i = 0; i < size && i < MOST_BYTES; i++)
        (void)snprintf(hex + 3 * i, 4, " %02x", data[i]);
    fail_msg("the page has %.40s, but the bytes are%s", text, hex);
}

static void numbers_have_the_pages_codes(void **state)
{
    (void)state;
    uint32_t count = 0;
    row it;
    for (const char *at = table_after("## Test vectors"); next_row(&at, &it); count++) {
        uint8_t data[MOST_BYTES];
        pd_bits bits = pd_bits_writer(data, sizeof data - PD_BITS_SLACK);
        uint32_t order = (uint32_t)strtoul(strchr(it.rest, '(') + 1, NULL, 10);
        pd_pass_number(&bits, strtoull(it.first, NULL, 10), order);
        assert_hex(strchr(it.rest + 1, '|'), data, pd_bits_finish(&bits));
    }
    assert_true(count >= 4);
}

/* The transport: it gives the room the client's rows, and checks what it sends against its own. */
typedef struct replay {
    const char *at;
    uint8_t data[MOST_BYTES];
    bool row_due; /* One for each update. */
    bool closed;
} replay;

static bool take_row(replay *session, const char *from, row *it)
{
    const char *at = session->at;
    if (!next_row(&at, it) || strncmp(it->first, from, strlen(from)) != 0)
        return false;
    session->at = at;
    return true;
}

static bool replay_receive(pred_packet *packet, void *user)
{
    replay *session = user;
    row it;
    if (!session->row_due || !take_row(session, "client", &it))
        return false;
    session->row_due = false;
    *packet = (pred_packet){.data = session->data, .size = read_hex(it.rest, session->data)};
    return true;
}

static pred_result replay_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    (void)peer;
    row it = {.rest = "`` (no row)"};
    take_row(user, "room", &it);
    assert_hex(it.rest, data, size);
    return PRED_OK;
}

static void replay_poll(int64_t now_ns, void *user)
{
    (void)now_ns;
    ((replay *)user)->row_due = true;
}

static void replay_flush(void *user)
{
    (void)user;
}

static void replay_close(uint32_t peer, void *user)
{
    (void)peer;
    ((replay *)user)->closed = true;
}

/* Returns where the player's dot last was. */
static pred_vec2 play_session(const char *heading, pred_delivery delivery)
{
    replay session = {.at = table_after(heading)};
    pred_room *room = dots_room(
        (pred_transport){sizeof(pred_transport), delivery, 1200, 1, &session, NULL, replay_poll,
                         replay_receive, replay_send, replay_flush, replay_close, NULL, NULL});
    pred_vec2 dot = {0};
    for (int64_t frame = 0; frame < MOST_FRAMES && !session.closed; frame++) {
        const pred_vec2 *now = pred_room_get(room, 1, DOT);
        dot = now ? *now : dot;
        assert_int_equal(pred_room_update(room, frame * TICK_NS), PRED_OK);
    }
    row left;
    assert_true(session.closed && !next_row(&session.at, &left));
    pred_room_destroy(room);
    return dot;
}

static void a_room_answers_the_ordered_session_as_the_page_says(void **state)
{
    (void)state;
    pred_vec2 dot = play_session("### An ordered session", PRED_ORDERED);
    assert_true(dot.x == 0.25F && dot.y == 1.5F);
}

static void a_room_answers_the_datagram_session_as_the_page_says(void **state)
{
    (void)state;
    pred_vec2 dot = play_session("### A datagram session", PRED_DATAGRAM);
    assert_true(dot.x == 0.25F && dot.y == 1.5F);
}

static void a_room_refuses_another_version_as_the_page_says(void **state)
{
    (void)state;
    play_session("### Another version", PRED_ORDERED);
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(page, 1, sizeof page - 1, file);
    if (fclose(file) || size == sizeof page - 1)
        return 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_the_pages_codes),
        cmocka_unit_test(a_room_answers_the_ordered_session_as_the_page_says),
        cmocka_unit_test(a_room_answers_the_datagram_session_as_the_page_says),
        cmocka_unit_test(a_room_refuses_another_version_as_the_page_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
