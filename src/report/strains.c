/* What was too slow, too narrow or too lossy, for long enough to matter. */
#include "findings.h"

#include <math.h>

#define LASTING_SHARE 0.1 /* Of the time, that a strain must hold. */
#define LASTING_S 2.0 /* Or without a pause, unless it is one that a single stall may set off. */
#define LONG_TRIP_S 0.25
#define LONG_WAIT_S 0.09   /* Of lead beyond the trip and a frame, which covers uneven delay. */
#define SLOW_FRAME_S 0.045 /* Under 22 a second. */
#define ROOM_SPEED_SLACK 0.03
#define HEAVY_LOSS 0.03
#define HEAVY_BURST 0.15 /* Within a few seconds, if that is also so many states. */
#define LEAST_BURST 10
#define LATE_SHARE 0.01
/* Against the share of the time: how much of it one in a hundred lost or late spoils. */
#define SPOILED_BY_LOSS 5
#define SPOILED_BY_LATENESS 5

#define UNEVEN_ADVICE                                                                              \
    "Look for other traffic that fills the link, above all on the way up. A higher caution makes " \
    "less input late, and a lower one less delayed."

/* When and how much some measure was past its limit. */
typedef struct strain {
    double seconds, sum, began_s;
    double spell_s, longest_s;
    bool lingers; /* After what set it off. */
} strain;

static void note_strain(strain *it, const span *during, bool holds, double value)
{
    it->spell_s = holds && during->playing ? it->spell_s + during->length_s : 0;
    if (it->spell_s == 0)
        return;
    if (it->spell_s > it->longest_s) {
        it->longest_s = it->spell_s;
        it->began_s = during->time_s - it->spell_s;
    }
    it->seconds += during->length_s;
    it->sum += value * during->length_s;
}

static void tell_strain(findings *all, const strain *it, finding found, const char *what,
                        const char *unit)
{
    found.weight = story_share(all->told, it->seconds);
    found.time_s = it->began_s;
    if (found.weight >= LASTING_SHARE || (it->longest_s >= LASTING_S && !it->lingers))
        findings_add(all, found,
                     "%s %.0f%s for %.0f s, or %.0f%% of the time, longest from %.1f s.", what,
                     it->sum / it->seconds, unit, it->seconds, found.weight * 100, found.time_s);
}

static bool blames(const findings *all, blame party)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].party == party)
            return true;
    return false;
}

/* Not the states that an outage took, or the full queue of a narrow link. */
static void find_loss(findings *all)
{
    const story *told = all->told;
    const double outage_s = findings_least_silence_s(all);
    double due = 0, lost = 0, lately_due = 0, lately_lost = 0, worst = 0, worst_s = 0;
    STORY_EACH (span, it, told->spans) {
        const bool outage =
            it->silence_s >= outage_s || (it > told->spans.items && it[-1].silence_s >= outage_s);
        if (outage || it->limit_kbps > 0)
            continue;
        const double kept = LASTING_S / (LASTING_S + it->length_s);
        due += it->states + it->states_lost;
        lost += it->states_lost;
        lately_due = lately_due * kept + it->states + it->states_lost;
        lately_lost = lately_lost * kept + it->states_lost;
        if (lately_lost >= LEAST_BURST && lately_lost > worst * lately_due) {
            worst = lately_lost / lately_due;
            worst_s = it->time_s;
        }
    }
    const double share = lost / fmax(due, 1);
    finding found = {BLAME_LINK, "loss",
                     "Look at the player's Wi-Fi or router. If many players lose as much, look at "
                     "the room's network.",
                     STORY_PEAK_S(told, states_lost), .weight = fmin(share * SPOILED_BY_LOSS, 1)};
    if (share >= HEAVY_LOSS) {
        findings_add(all, found, "%.0f%% of the room's states never came over the link.",
                     share * 100);
    } else if (worst >= HEAVY_BURST) {
        found.time_s = worst_s;
        findings_add(all, found,
                     "For some seconds up to %.1f s, %.0f%% of the room's states never came.",
                     worst_s, worst * 100);
    }
}

/* Input comes late and the lead grows whoever holds things up, so these are the link's only if the
 * client and the room are not at fault, and worth telling only if nothing else explains them. */
static void find_uneven_link(findings *all, const strain *wait)
{
    const story *told = all->told;
    const double ticks = fmax(STORY_SUM(told, ticks), 1);
    const double late = STORY_SUM(told, late_inputs) / ticks;
    if (blames(all, BLAME_FRAMES) || blames(all, BLAME_ROOM))
        return;
    find_loss(all);
    const double late_weight = fmin(late * SPOILED_BY_LATENESS, 1);
    finding *stalls = findings_find(all, "stalls");
    if (stalls)
        stalls->weight = fmin(stalls->weight + late_weight, 1);
    if (stalls || findings_find(all, "degraded"))
        return;
    tell_strain(all, wait, (finding){BLAME_LINK, "jitter", .advice = UNEVEN_ADVICE},
                "The link's delay was so uneven that input was sent an extra", " ms ahead");
    if (late >= LATE_SHARE)
        findings_add(all,
                     (finding){BLAME_LINK, "late_input", UNEVEN_ADVICE,
                               STORY_PEAK_S(told, late_inputs), .weight = late_weight},
                     "The link brought input too late for %.1f%% of ticks.", late * 100);
}

static void find_degrading(findings *all)
{
    STORY_EACH (pred_observation, it, all->told->events)
        if (it->event.kind == PRED_EVENT_DEGRADED && findings_find(all, "delay") &&
            !findings_find(all, "degraded"))
            findings_add(all,
                         (finding){BLAME_LINK, "degraded",
                                   "Raise max_lead_s, and the room's max_early_s by as much.",
                                   it->time_s, .weight = LASTING_SHARE},
                         "From %.1f s the round trip was more than the greatest lead covers, so "
                         "input was late.",
                         it->time_s);
}

void find_strains(findings *all)
{
    const story *told = all->told;
    const double tick_s = 1.0 / told->recording.tick_rate_hz;
    strain trip = {0}, wait = {.lingers = true}, narrow = {.lingers = true}, frames = {0},
           room = {0};
    STORY_EACH (span, it, told->spans) {
        const double frame_s = it->frames > 0 ? it->length_s / it->frames : 0;
        const double wait_s = it->lead_ticks * tick_s / it->room_speed - it->trip_s / 2;
        note_strain(&frames, it, frame_s >= SLOW_FRAME_S && it->length_s < 1, 1 / frame_s);
        /* Frames are timed into the round trip, by up to one. */
        note_strain(&trip, it, it->trip_s - frame_s >= LONG_TRIP_S, it->trip_s * 1e3);
        note_strain(&wait, it, wait_s - fmax(frame_s, tick_s) >= LONG_WAIT_S, wait_s * 1e3);
        note_strain(&narrow, it, it->limit_kbps > 0, it->limit_kbps);
        note_strain(&room, it, fabs(it->room_speed - 1) > ROOM_SPEED_SLACK, it->room_speed * 100);
    }
    tell_strain(all, &frames,
                (finding){BLAME_FRAMES, "slow_frames",
                          .advice = "Profile the game's frame. Each frame's length adds to the "
                                    "delay of input and of others."},
                "The client ran at", " frames a second");
    tell_strain(all, &room,
                (finding){BLAME_ROOM, "room_speed",
                          .advice = "A slow room is overloaded: profile its tick, or give it fewer "
                                    "players. A fast one is given the wrong time."},
                "The room ran at", "% of its tick rate");
    tell_strain(
        all, &trip,
        (finding){BLAME_LINK, "delay",
                  .advice = "If it climbs, the way up is too narrow. Otherwise give this player a "
                            "nearer room. An input_delay_share makes the corrections smaller."},
        "The link's round trip was", " ms");
    tell_strain(all, &narrow,
                (finding){BLAME_LINK, "bandwidth",
                          .advice = "The link is too narrow, or very uneven. Send less: coarser "
                                    "precisions, a sight_m or a lower send rate."},
                "Data queued up on the link, which held the room to", " kbit/s");
    find_degrading(all);
    find_uneven_link(all, &wait);
}
