/* Serves the dots game on a loopback WebSocket, whose port it prints, until a player has come and
 * gone. Exits 0 if none of its messages was dropped. */
#include "dots.h"

#include <pred/ws.h>

#include <stdio.h>
#include <time.h>

static int64_t now_ns(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(void)
{
    pred_ws *ws = NULL;
    if (pred_ws_listen(NULL, &ws, NULL) != PRED_OK)
        return 1;
    pred_room *room = dots_room(pred_ws_server(ws));
    (void)printf("%u\n", pred_ws_port(ws));
    (void)fflush(stdout);
    pred_room_stats stats = {.size = sizeof stats};
    int64_t end_ns = now_ns() + INT64_C(60000000000);
    while (room && now_ns() < end_ns && (stats.players || !stats.player_ticks)) {
        pred_ws_wait(ws, 2);
        pred_room_update(room, now_ns());
        pred_room_get_stats(room, 0, &stats);
    }
    uint64_t drops = 0;
    for (uint32_t drop = 0; drop < PRED_DROP_UNSENT; drop++)
        drops += stats.traffic.drops[drop];
    pred_room_destroy(room);
    pred_ws_destroy(ws);
    return stats.players || !stats.player_ticks || drops;
}
