/* The snowball fight's server: server [PORT]. Ctrl-C stops it. */
#define _POSIX_C_SOURCE 200809L
#include "game.h"

#include <pred/ws.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile sig_atomic_t stopping;

static void stop(int number)
{
    stopping = number;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static pred_result serve(pred_ws *ws, pred_error *error)
{
    pred_game game;
    game_describe(&game);
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.hooks.join = game_join;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, pred_ws_server(ws));

    pred_room *room = NULL;
    const pred_result result = pred_room_listen(&config, &listen, &room, error);
    while (result == PRED_OK && !stopping) {
        pred_room_update(room, now_ns());
        pred_ws_wait(ws, 1);
    }
    pred_room_destroy(room);
    return result;
}

int main(int argc, char **argv)
{
    char *rest = "";
    const unsigned long port = argc > 1 ? strtoul(argv[1], &rest, 10) : 7777;
    if (*rest || port > 65535) {
        fprintf(stderr, "Usage: server [PORT]\n");
        return 2;
    }
    signal(SIGINT, stop);

    pred_ws_config config;
    pred_ws_config_init(&config, sizeof config);
    config.port = (uint32_t)port;
    pred_ws *ws = NULL;
    pred_error error;
    pred_result result = pred_ws_listen(&config, &ws, &error);
    if (result == PRED_OK) {
        fprintf(stderr, "ws://%s:%u\n", pred_ws_address(ws), pred_ws_port(ws));
        result = serve(ws, &error);
    }
    pred_ws_destroy(ws);
    if (result != PRED_OK)
        fprintf(stderr, "%s\n", error.message);
    return result != PRED_OK;
}
