/* A match's players go together from the lobby to each map in turn, and back. */
#include "football.h"

#include <math.h>
#include <string.h>

#define LOBBY_S 2.0F
#define IDLE_S 2 /* The house and the final whistle wait for people who do nothing this long. */

static const char *const team_names[TEAMS] = {"Blue", "Orange"};

static bool is_person(const seat *one)
{
    return *one->name && !one->house;
}

/* Counts the people in a room, or only those who are `loading`. */
static uint32_t count_people(const football_side *side, bool loading)
{
    uint32_t count = 0;
    for (pred_player player = 1; player <= football_seats(&side->setup); player++)
        count += is_person(&side->seats[player]) && (!loading || side->seats[player].loading);
    return count;
}

/* A latecomer goes where the others are. */
pred_room *football_choose_room(const scene_room *rooms, uint32_t matches, const void *token,
                                uint32_t token_size)
{
    const size_t match = token_size ? *(const uint8_t *)token % matches : 0;
    const scene_room *own = &rooms[match * STAGES];
    for (uint32_t stage = STAGE_FIRST_MAP; stage < STAGES; stage++)
        if (count_people(own[stage].side, false))
            return own[stage].room;
    return own[STAGE_LOBBY].room;
}

/* The drivers go first, so that they keep their cars and who watches goes on watching. */
static void move_all(const scene_room *from, const scene_room *to)
{
    const football_side *side = from->side;
    for (int driving = 1; driving >= 0; driving--)
        for (pred_player player = 1; player <= football_seats(&side->setup); player++) {
            char token[NAME_SIZE + 1] = {0};
            memcpy(token + 1, side->seats[player].name, NAME_SIZE);
            if (is_person(&side->seats[player]) &&
                (pred_room_get(from->room, player, FOOTBALL_DRIVER) != NULL) == driving)
                pred_room_move(from->room, player, to->room, token,
                               1 + (uint32_t)strlen(token + 1));
        }
}

static void tell_goals(pred_room *room, football_side *side)
{
    const Score *score = pred_room_get(room, RINK_ENTITY, FOOTBALL_SCORE);
    const uint32_t goals = (uint32_t)score->goals[0] + score->goals[1];
    if (goals > side->goals_told)
        football_announce(room, "Goal! %s %u, %s %u", team_names[0], score->goals[0], team_names[1],
                          score->goals[1]);
    side->goals_told = goals;
}

static void direct_stage(const scene_room *rooms, uint32_t stage, bool resting)
{
    pred_room *room = rooms[stage].room;
    football_side *side = rooms[stage].side;
    const pred_tick now = pred_room_tick(room);
    const bool used = count_people(side, false) > 0;
    if (!used) {
        side->began = 0;
    } else if (!side->began && !count_people(side, true)) {
        side->began = side->stirred = now;
        pred_room_set(room, RINK_ENTITY, FOOTBALL_SCORE,
                      &(Score){.kickoff = now + side->setup.tick_rate_hz / 2});
    }
    resting |=
        stage != STAGE_LOBBY && now - side->stirred > (pred_tick)IDLE_S * side->setup.tick_rate_hz;
    football_run_house(room, side, side->began && stage != STAGE_LOBBY, resting);
    tell_goals(room, side);

    const float lobby_s = fminf(LOBBY_S, side->setup.match_s / STAGES);
    const float length_s = stage == STAGE_LOBBY ? lobby_s : (side->setup.match_s - lobby_s) / 2;
    if (resting || !side->began ||
        (float)(now - side->began) < length_s * (float)side->setup.tick_rate_hz)
        return;
    football_announce(room, stage == STAGE_LOBBY ? "The match begins" : "Full time");
    move_all(&rooms[stage], &rooms[(stage + 1) % STAGES]);
}

void football_direct(const scene_room *rooms, bool resting)
{
    for (uint32_t stage = 0; stage < STAGES; stage++)
        direct_stage(rooms, stage, resting);
}
