/* The window, played with scripted keys on SDL's dummy driver and on virtual time.
 *
 * `window FILE.png [SCENE [WIDTH HEIGHT]]` saves a picture instead, such as docs/images/play.png.
 */
#include "arena/yard.h"
#include "play/viewer/layout.h"
#include "play/window.h"

#include <cairo.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { YARD_SIDE = LAYOUT_USUAL_HEIGHT, PHONE_WIDTH = 390, PHONE_HEIGHT = 700 };

static const uint32_t late_colour = 0xFFB74DFF; /* In the graph and its legend. */

typedef struct session {
    options chosen;
    window *opened;
    pred_client *client;
} session;

static session now;

static void run(int frames)
{
    for (int i = 0; i < frames; i++)
        assert_true(window_frame(now.opened));
}

/* Painting takes most of the time, so the window is hidden but for the frames that are looked at.
 */
static SDL_Surface *look(void)
{
    SDL_ShowWindow(now.opened->handle);
    run(1);
    SDL_HideWindow(now.opened->handle);
    return SDL_GetWindowSurface(now.opened->handle);
}

static void open_with(const char *scene_name, const char *bots, const char *rtt_ms)
{
    const char *line[] = {"play",   "--transport", "sim",   "--scene", scene_name,
                          "--bots", bots,          "--rtt", rtt_ms};
    pred_error error = {0};
    if (options_parse(&now.chosen, PROGRAM_PLAY, PRED_COUNT(line), line, &error))
        now.opened = window_open(&now.chosen, true, &error);
    assert_string_equal(error.message, "");
    now.client = now.opened->view.setup.client;
    SDL_HideWindow(now.opened->handle);
    run(180);
}

static int open_alone(void **state)
{
    (void)state;
    open_with("open", "0", "150");
    return 0;
}

static int close_window(void **state)
{
    (void)state;
    window_close(now.opened);
    options_free(&now.chosen);
    return 0;
}

static void send_key(SDL_Scancode code, uint32_t type, uint8_t repeat)
{
    SDL_Event event = {.key = {.type = type, .repeat = repeat, .keysym.scancode = code}};
    assert_int_equal(SDL_PushEvent(&event), 1);
}

static void press(SDL_Scancode code)
{
    send_key(code, SDL_KEYDOWN, 0);
}

static void hold(SDL_Scancode code, int frames)
{
    press(code);
    run(frames);
    send_key(code, SDL_KEYUP, 0);
}

static void tap(SDL_Scancode code)
{
    hold(code, 0);
}

static pred_vec3 me(void)
{
    const scene_shape *shape = viewer_find(&now.opened->view, SCENE_FOCUS);
    assert_non_null(shape);
    return shape->position;
}

static pred_stats stats(void)
{
    pred_stats read = {.size = sizeof read};
    pred_client_stats(now.client, &read);
    return read;
}

static int frames_until_moving(void)
{
    const float x = me().x;
    int frames = 0;
    for (press(SDL_SCANCODE_D); me().x == x && frames < 60; frames++)
        run(1);
    send_key(SDL_SCANCODE_D, SDL_KEYUP, 0);
    run(60);
    return frames;
}

/* Of the pixels of a colour in some columns of the window. */
typedef struct patch {
    int count;
    double mean_x;
} patch;

static patch find_colour(uint32_t colour, int from_x, int to_x)
{
    const SDL_Surface *surface = look();
    patch found = {0};
    for (int y = 0; y < surface->h; y++) {
        const uint32_t *row = (const uint32_t *)surface->pixels + y * (surface->pitch / 4);
        for (int x = from_x; x < to_x; x++)
            if ((row[x] & 0xFFFFFF) == colour >> 8)
                found.mean_x += (x - found.mean_x) / ++found.count;
    }
    return found;
}

static void skip_path(const pred_vec2 *points, uint32_t count, float width, uint32_t colour,
                      void *user)
{
    (void)points, (void)count, (void)width, (void)colour, (void)user;
}

enum { TEXT_SIZE = 2048 };

static void keep_text(const char *text, float x, float y, float size, float align, uint32_t colour,
                      void *user)
{
    (void)x, (void)y, (void)size, (void)align, (void)colour;
    SDL_strlcat(user, text, TEXT_SIZE);
    SDL_strlcat(user, "|", TEXT_SIZE);
}

/* All the text of the last frame. */
static const char *shown(void)
{
    static char all[TEXT_SIZE];
    all[0] = '\0';
    const canvas reader = {skip_path, keep_text, all, YARD_SIDE, YARD_SIDE};
    viewer_paint_world(&now.opened->view, &reader);
    viewer_paint_panel(&now.opened->view, &reader);
    return all;
}

static void assert_shown(const char *wanted)
{
    if (!SDL_strstr(shown(), wanted))
        fail_msg("'%s' is not in '%s'", wanted, shown());
}

static void a_key_shows_at_once_and_a_round_trip_later_without_prediction(void **state)
{
    (void)state;
    assert_in_range(frames_until_moving(), 1, 1);
    tap(SDL_SCANCODE_P);
    run(60);
    assert_shown("Prediction|off|");
    assert_in_range(frames_until_moving(), 9, 16);
    tap(SDL_SCANCODE_P);
    run(60);
    assert_in_range(frames_until_moving(), 1, 1);
}

static void the_pixels_follow_the_player(void **state)
{
    (void)state;
    const patch before = find_colour(scene_player_colour(1), 0, YARD_SIDE);
    hold(SDL_SCANCODE_RIGHT, 60);
    const patch after = find_colour(scene_player_colour(1), 0, YARD_SIDE);
    assert_in_range(after.count, 100, 500);
    assert_in_range(after.mean_x - before.mean_x, 100, 160);
    assert_int_equal(stats().corrections, 0);
}

static void the_ghost_trails_by_a_round_trip(void **state)
{
    (void)state;
    hold(SDL_SCANCODE_D, 40);
    const scene_shape *ghost = viewer_find(&now.opened->view, SCENE_FOCUS) - 1;
    assert_true(ghost->flags & SCENE_GHOST);
    /* 150 ms at 5 m/s, and a few ticks. */
    assert_in_range(100 * (me().x - ghost->position.x), 65, 110);
}

static void lost_focus_lets_go_of_the_keys(void **state)
{
    (void)state;
    press(SDL_SCANCODE_D);
    run(20);
    SDL_PushEvent(
        &(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    run(30);
    const float x = me().x;
    run(30);
    assert_true(me().x == x);
}

static void one_of_two_keys_for_a_direction_keeps_it_held(void **state)
{
    (void)state;
    press(SDL_SCANCODE_D);
    hold(SDL_SCANCODE_RIGHT, 10);
    run(30);
    const float x = me().x;
    run(12);
    assert_float_equal(me().x - x, 1, 0.1);
}

static void the_shortest_tap_acts_and_repeats_do_not(void **state)
{
    (void)state;
    tap(SDL_SCANCODE_Q);
    run(10);
    assert_shown("dashes 2");
    send_key(SDL_SCANCODE_Q, SDL_KEYDOWN, 1);
    run(10);
    assert_shown("dashes 2");
}

static void an_effect_is_drawn_until_it_is_over(void **state)
{
    (void)state;
    const scene_picture *picture = &now.opened->view.picture;
    const uint32_t quiet = picture->count;
    tap(SDL_SCANCODE_F);
    run(2);
    assert_int_equal(picture->count, quiet + 1);
    assert_int_equal(picture->shapes[quiet].figure, SCENE_LINE);
    assert_shown("F|shoot|G|throw|E|");
    run(30);
    assert_int_equal(picture->count, quiet);
}

static void a_cancelled_effect_is_no_longer_drawn(void **state)
{
    (void)state;
    const scene_picture *picture = &now.opened->view.picture;
    const uint32_t quiet = picture->count;
    /* The room puts the player against a wall, so the predicted footstep never falls. */
    pred_room *room = now.opened->played.host.room;
    const Body cornered = {.position = {.x = YARD_HALF_M - WALKER_RADIUS_M, .z = 3}};
    for (int i = 0; i < 60 && picture->count == quiet; i++)
        hold(SDL_SCANCODE_D, 1);
    pred_room_set(room, pred_client_player(now.client), TRAIT_BODY, &cornered);
    assert_int_equal(picture->count, quiet + 1);
    run(30);
    assert_int_equal(picture->count, quiet);
}

static void keys_change_the_delay_and_stop_at_none(void **state)
{
    (void)state;
    tap(SDL_SCANCODE_2);
    tap(SDL_SCANCODE_2);
    run(300);
    assert_shown("Added delay|250 ms|\u2212|1|2|+|");
    assert_in_range(stats().round_trip_s * 1e3, 245, 300);
    for (int i = 0; i < 7; i++)
        tap(SDL_SCANCODE_1);
    run(300);
    assert_shown("Added delay|0 ms|");
    assert_in_range(stats().round_trip_s * 1e3, 0, 50);
}

static void zigzag(int turns)
{
    for (int i = 0; i < turns; i++)
        hold(i % 2 ? SDL_SCANCODE_A : SDL_SCANCODE_D, 7);
}

static void jitter_from_the_keys_widens_the_buffer(void **state)
{
    (void)state;
    const double steady_s = stats().interpolation_delay_s;
    for (int i = 0; i < 4; i++)
        tap(SDL_SCANCODE_4);
    run(300);
    assert_shown("Jitter|40 ms|");
    assert_true(stats().interpolation_delay_s > steady_s + 0.03);
}

static void loss_from_the_keys_puts_corrections_in_the_graph(void **state)
{
    (void)state;
    const int legend = find_colour(late_colour, YARD_SIDE, LAYOUT_USUAL_WIDTH).count;
    for (int i = 0; i < 3; i++)
        tap(SDL_SCANCODE_6);
    zigzag(30);
    assert_shown("Loss|6%|");
    assert_shown("late_input|");
    assert_true(find_colour(late_colour, YARD_SIDE, LAYOUT_USUAL_WIDTH).count > legend);
    char line[32];
    snprintf(line, sizeof line, "Corrections|%d|", (int)stats().corrections);
    assert_shown(line);
}

static void a_lost_room_is_named(void **state)
{
    (void)state;
    pred_room_leave(now.opened->played.host.room, pred_client_player(now.client),
                    PRED_LEAVE_KICKED);
    run(30);
    assert_shown("Not in the room: ");
    assert_shown("Lead over the room|unknown|");
    assert_int_equal(find_colour(scene_player_colour(1), 0, YARD_SIDE).count, 0);
}

static void a_narrow_window_scrolls_to_the_foot_of_the_panel(void **state)
{
    (void)state;
    const int legend = find_colour(late_colour, YARD_SIDE, LAYOUT_USUAL_WIDTH).count;
    SDL_SetWindowSize(now.opened->handle, PHONE_WIDTH, PHONE_HEIGHT);
    assert_int_not_equal(find_colour(scene_player_colour(1), 0, PHONE_WIDTH).count, 0);
    assert_int_equal(find_colour(late_colour, 0, PHONE_WIDTH).count, 0);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -100}});
    assert_int_equal(find_colour(late_colour, 0, PHONE_WIDTH).count, legend);
}

static void the_things_in_the_yard_are_named(void **state)
{
    (void)state;
    static const char *const names[] = {"you|",       "|kart|",          "|platform|",     "|door|",
                                        "|teleport|", "|teleport exit|", "|health pickup|"};
    for (uint32_t i = 0; i < PRED_COUNT(names); i++)
        assert_shown(names[i]);
}

static void a_label_gives_way_to_the_players(void **state)
{
    (void)state;
    const Body at_the_door = {.position.z = 0.7F};
    pred_room_set(now.opened->played.host.room, pred_client_player(now.client), TRAIT_BODY,
                  &at_the_door);
    run(60);
    tap(SDL_SCANCODE_SPACE);
    run(10);
    assert_shown("you|");
    assert_null(SDL_strstr(shown(), "|door|"));
}

static void keys_narrow_the_link_and_free_it_again(void **state)
{
    (void)state;
    assert_shown("Bandwidth|no limit|\u2212|7|8|+|");
    for (int i = 0; i < 8; i++)
        tap(SDL_SCANCODE_7);
    run(600);
    assert_shown("Bandwidth|16 kbit/s|");
    assert_in_range(stats().link_limit_kbps, 1, 32);
    tap(SDL_SCANCODE_8);
    run(1);
    assert_shown("Bandwidth|32 kbit/s|");
    for (int i = 0; i < 8; i++)
        tap(SDL_SCANCODE_8);
    run(1200);
    assert_shown("Bandwidth|no limit|");
    assert_true(stats().link_limit_kbps == 0);
}

static void a_silent_room_gets_a_notice_within_two_seconds(void **state)
{
    (void)state;
    network *net = now.opened->played.net;
    assert_true(network_set_link(net, 0, &(pred_sim_conditions){.loss_pct = 100}, NULL));
    for (int frame = 0; frame < 120; frame++) {
        run(1);
        assert_null(SDL_strstr(shown(), "Lead over the room|-"));
    }
    assert_shown("No word from the room for 1 s|");
    assert_shown("Lead over the room|unknown|");
    assert_true(network_set_link(net, 0, &now.chosen.link, NULL));
    run(120);
    assert_null(SDL_strstr(shown(), "No word"));
    assert_shown(" ticks|");
}

static void escape_quits(void **state)
{
    (void)state;
    press(SDL_SCANCODE_ESCAPE);
    assert_false(window_frame(now.opened));
}

#ifdef WITH_PHYSICS
static void the_physics_scene_plays_and_lists_only_its_keys(void **state)
{
    (void)state;
    open_with("physics", "0", "150");
    assert_in_range(frames_until_moving(), 1, 2);
    assert_shown("Q|dash|");
    assert_false(SDL_strstr(shown(), "shoot"));
}
#endif

static int save_picture(const char *file, const char *scene_name, int width, int height)
{
    open_with(scene_name, "6", "150");
    SDL_SetWindowSize(now.opened->handle, width, height);
    tap(SDL_SCANCODE_4);
    tap(SDL_SCANCODE_6);
    zigzag(40);
    tap(SDL_SCANCODE_5);
    hold(SDL_SCANCODE_A, 60);
    hold(SDL_SCANCODE_S, 20);
    run(240);
    press(SDL_SCANCODE_LSHIFT);
    press(SDL_SCANCODE_D);
    run(30);
    tap(SDL_SCANCODE_G);
    run(18);
    const SDL_Surface *surface = look();
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        surface->pixels, CAIRO_FORMAT_RGB24, surface->w, surface->h, surface->pitch);
    const bool saved = cairo_surface_write_to_png(image, file) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(image);
    close_window(NULL);
    return !saved;
}

#define ALONE(test) cmocka_unit_test_setup_teardown(test, open_alone, close_window)

int main(int argc, char **argv)
{
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    if (argc > 1)
        return save_picture(argv[1], argc > 2 ? argv[2] : "arena",
                            argc > 4 ? SDL_atoi(argv[3]) : LAYOUT_USUAL_WIDTH,
                            argc > 4 ? SDL_atoi(argv[4]) : LAYOUT_USUAL_HEIGHT);
    const struct CMUnitTest tests[] = {
        ALONE(a_key_shows_at_once_and_a_round_trip_later_without_prediction),
        ALONE(the_pixels_follow_the_player),
        ALONE(the_ghost_trails_by_a_round_trip),
        ALONE(lost_focus_lets_go_of_the_keys),
        ALONE(one_of_two_keys_for_a_direction_keeps_it_held),
        ALONE(the_shortest_tap_acts_and_repeats_do_not),
        ALONE(an_effect_is_drawn_until_it_is_over),
        ALONE(a_cancelled_effect_is_no_longer_drawn),
        ALONE(keys_change_the_delay_and_stop_at_none),
        ALONE(jitter_from_the_keys_widens_the_buffer),
        ALONE(loss_from_the_keys_puts_corrections_in_the_graph),
        ALONE(a_lost_room_is_named),
        ALONE(a_narrow_window_scrolls_to_the_foot_of_the_panel),
        ALONE(the_things_in_the_yard_are_named),
        ALONE(a_label_gives_way_to_the_players),
        ALONE(keys_narrow_the_link_and_free_it_again),
        ALONE(a_silent_room_gets_a_notice_within_two_seconds),
        ALONE(escape_quits),
#ifdef WITH_PHYSICS
        cmocka_unit_test_teardown(the_physics_scene_plays_and_lists_only_its_keys, close_window),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
