/* Plays against the server of each stage: ten quiet seconds, then three knocks. */
#include "game.h"

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    static const char *const names[STAGE_COUNT] = {"runs input on arrival", "has a tick clock",
                                                   "also reports"};
    printf("%-24s%12s%20s%18s\n", "The server", "Lead, ticks", "Corrections: quiet",
           "after 3 knocks");
    for (stage each = 0; each < STAGE_COUNT; each++) {
        pred_error error;
        game *played = game_create((game_plan){each, 65000, 144, 100, 0}, &error);
        if (!played) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        game_run(played, 10000);
        const pred_stats quiet = game_stats(played);
        for (int knock = 0; knock < 3; knock++) {
            server_knock_player(&played->server);
            game_run(played, 1000);
        }
        printf("%-24s%12.1f%20" PRIu64 "%18" PRIu64 "\n", names[each], quiet.lead_ticks,
               quiet.corrections, game_stats(played).corrections);
        game_destroy(played);
    }
    return 0;
}
