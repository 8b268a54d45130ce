/* What was too slow, too narrow or too lossy, for long enough to matter. */
#include "findings.h"

#include <math.h>

#define LASTING_SHARE 0.1 /* Of the time, that a strain must hold. */
#define LONG_TRIP_S 0.25
#define LONG_WAIT_S 0.09   /* Of lead beyond the trip and a frame, which covers uneven delay. */
#define SLOW_FRAME_S 0.045 /* Under 22 a second. */
#define SLOW_ROOM 0.97
#define HEAVY_LOSS 0.03
#define LATE_SHARE 0.01
/* Against the share of the time: how much of it one in a hundred lost or late spoils. */
#define SPOILED_BY_LOSS 5
#define SPOILED_BY_LATENESS 5

/* When and how much some measure was past its limit. */
typedef struct strain {
    double seconds, sum, began_s;
} strain;

static void note_strain(strain *it, const span *during, bool holds, double value)
{
    if (!holds || !during->playing)
        return;
    if (it->seconds == 0)
        it->began_s = during->time_s - during->length_s;
    it->seconds += during->length_s;
    it->sum += value * during->length_s;
}

static void tell_strain(findings *all, const strain *it, finding found, const char *what,
                        const char *unit)
{
    found.weight = findings_share(all, it->seconds);
    found.time_s = it->began_s;
    if (found.weight >= LASTING_SHARE)
        findings_add(all, found, "%s %.0f%s for %.0f%% of the time, from %.1f s.", what,
                     it->sum / it->seconds, unit, found.weight * 100, found.time_s);
}

static bool blames(const findings *all, blame party)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].party == party)
            return true;
    return false;
}

/* Not those that an outage took, or that the room held back for a narrow link or a late tick. */
static double lost_share(const story *told)
{
    const double outage_s = STORY_MEDIAN(told, silence_s) + SILENCE_S;
    double came = 0, missed = 0;
    STORY_EACH (span, it, told->spans) {
        const bool outage =
            it->silence_s >= outage_s || (it > told->spans.items && it[-1].silence_s >= outage_s);
        if (outage || it->limit_kbps > 0 || it->room_stalled_s > 0)
            continue;
        came += it->states;
        missed += it->states_missed - it->states_overtaken;
    }
    return fmax(missed, 0) / fmax(came + missed, 1);
}

/* Input comes late and the lead grows whoever holds things up, so these are the link's only if the
 * client and the room are not at fault. */
static void find_uneven_link(findings *all, const strain *wait)
{
    const story *told = all->told;
    const double ticks = fmax(STORY_SUM(told, ticks), 1);
    const double late = STORY_SUM(told, late_inputs) / ticks;
    const double lost = lost_share(told);
    if (blames(all, BLAME_FRAMES) || blames(all, BLAME_ROOM))
        return;
    tell_strain(
        all, wait,
        (finding){BLAME_LINK, "jitter",
                  .advice = "Play on datagrams if this is WebSocket, where each lost packet stalls "
                            "the rest. A lower caution trades corrections for less delay."},
        "The link's delay was so uneven that input was sent an extra", " ms ahead");
    if (lost >= HEAVY_LOSS)
        findings_add(all,
                     (finding){BLAME_LINK, "loss",
                               "Look at the player's Wi-Fi or router. If many players lose as "
                               "much, look at the room's network.",
                               STORY_PEAK_S(told, states_missed),
                               .weight = fmin(lost * SPOILED_BY_LOSS, 1)},
                     "%.0f%% of the room's states never came over the link.", lost * 100);
    if (late >= LATE_SHARE)
        findings_add(all,
                     (finding){BLAME_LINK, "late_input",
                               "See where the arrival margin is below zero, and raise caution.",
                               STORY_PEAK_S(told, late_inputs),
                               .weight = fmin(late * SPOILED_BY_LATENESS, 1)},
                     "The link brought input too late for %.1f%% of ticks.", late * 100);
}

void find_strains(findings *all)
{
    const story *told = all->told;
    const double tick_s = 1.0 / told->recording.tick_rate_hz;
    strain trip = {0}, wait = {0}, narrow = {0}, frames = {0}, room = {0};
    STORY_EACH (span, it, told->spans) {
        const double frame_s = it->frames > 0 ? it->length_s / it->frames : 0;
        const double wait_s = it->lead_ticks * tick_s / it->room_speed - it->trip_s / 2;
        note_strain(&frames, it, frame_s >= SLOW_FRAME_S && it->length_s < 1, 1 / frame_s);
        /* Frames are timed into the round trip, by up to one. */
        note_strain(&trip, it, it->trip_s - frame_s >= LONG_TRIP_S, it->trip_s * 1e3);
        note_strain(&wait, it, wait_s - fmax(frame_s, tick_s) >= LONG_WAIT_S, wait_s * 1e3);
        note_strain(&narrow, it, it->limit_kbps > 0, it->limit_kbps);
        note_strain(&room, it, it->room_speed < SLOW_ROOM, it->room_speed * 100);
    }
    tell_strain(all, &frames,
                (finding){BLAME_FRAMES, "slow_frames",
                          .advice = "Profile the game's frame. Each frame's length adds to the "
                                    "delay of input and of others."},
                "The client ran at", " frames a second");
    tell_strain(all, &room,
                (finding){BLAME_ROOM, "slow_room",
                          .advice = "The room is overloaded. Profile its tick, or give it fewer "
                                    "players or more processor."},
                "The room ran at", "% of its tick rate");
    tell_strain(all, &trip,
                (finding){BLAME_LINK, "delay",
                          .advice = "Give this player a nearer room. An input_delay_share makes "
                                    "the corrections smaller."},
                "The link's round trip was", " ms");
    tell_strain(all, &narrow,
                (finding){BLAME_LINK, "bandwidth",
                          .advice = "The link is too narrow, or very uneven. Send less: coarser "
                                    "precisions, a sight_m or a lower send rate."},
                "Data queued up on the link, which held the room to", " kbit/s");
    find_uneven_link(all, &wait);
}
