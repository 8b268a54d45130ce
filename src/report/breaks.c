/* Times when the client, the link or the room stood still. */
#include "findings.h"

#include <math.h>

#define HITCH_S 0.2     /* A frame this long, if that is also twice the usual. */
#define AFTERMATH_S 1.0 /* Each spoils so much more, by corrections and a longer lead. */
#define STALL_TOLD_S 0.5
#define LONG_BREAK_S 1.0 /* One of these is a finding in a recording of any length. */
#define LOST_WEIGHT 2.0  /* A lost connection outweighs anything that a player can play through. */

enum { MOST_TOLD_LOSSES = 5 };

/* Breaks of one kind. */
typedef struct breaks {
    uint32_t count;
    double total_s, longest_s, longest_at_s;
} breaks;

static void note_break(breaks *all, double length_s, double end_s)
{
    all->count++;
    all->total_s += length_s + AFTERMATH_S;
    if (length_s > all->longest_s) {
        all->longest_s = length_s;
        all->longest_at_s = end_s - length_s;
    }
}

static void tell_breaks(findings *all, const breaks *some, finding found, const char *what)
{
    found.weight = story_share(all->told, some->total_s);
    found.time_s = some->longest_at_s;
    if (some->count == 1 && some->longest_s >= LONG_BREAK_S)
        findings_add(all, found, "%s for %.1f s, at %.1f s.", what, some->longest_s, found.time_s);
    else if (some->count > 1 &&
             (found.weight >= NOTICEABLE_SHARE || some->longest_s >= LONG_BREAK_S))
        findings_add(all, found, "%s %u times, for up to %.0f ms, which was at %.1f s.", what,
                     some->count, some->longest_s * 1e3, found.time_s);
}

/* A room that has stood still says so with the states that end the silence. */
static bool was_the_rooms(const story *told, const span *end)
{
    const span *after = told->spans.items + told->spans.count;
    double stalled_s = 0;
    for (const span *it = end; it < after && it->time_s <= end->time_s + STALL_TOLD_S; it++)
        stalled_s += it->room_stalled_s;
    return stalled_s >= end->silence_s / 2;
}

static void find_pauses(findings *all)
{
    const story *told = all->told;
    const double hitch_s = fmax(HITCH_S, 2 * STORY_MEDIAN(told, longest_frame_s));
    const double silence_s = findings_least_silence_s(all);
    breaks hitches = {0}, stalls = {0}, freezes = {0}, unended = {0};
    STORY_EACH (span, it, told->spans) {
        const bool last = it + 1 == told->spans.items + told->spans.count;
        const bool was_playing = it > told->spans.items && it[-1].playing;
        if (it->longest_frame_s >= hitch_s && was_playing)
            note_break(&hitches, it->longest_frame_s, it->time_s);
        const bool ends = last || it[1].silence_s <= it->silence_s;
        const bool began_here = !was_playing || it[-1].silence_s < it->silence_s;
        if (it->silence_s < silence_s || !ends || !began_here || !was_playing)
            continue;
        breaks *kind = last || !it->playing || !it[1].playing ? &unended : &stalls;
        note_break(was_the_rooms(told, it) ? &freezes : kind, it->silence_s, it->time_s);
    }
    tell_breaks(all, &hitches,
                (finding){BLAME_FRAMES, "hitches",
                          .advice = "Find what blocks the game's loop, and keep calling "
                                    "pred_client_update while loading."},
                "The client stopped updating");
    tell_breaks(all, &stalls,
                (finding){BLAME_LINK, "stalls",
                          .advice = "If this is WebSocket or TCP, move to datagrams, where a lost "
                                    "packet holds up no others. If it is Wi-Fi, try a cable."},
                "The link stalled");
    tell_breaks(
        all, &unended,
        (finding){BLAME_LINK, "silence",
                  .advice = "The client cannot tell a dead link from a room that has hung or died. "
                            "See in the room's log whether others were cut off too."},
        "Nothing more came from the room");
    tell_breaks(
        all, &freezes,
        (finding){
            BLAME_ROOM, "freezes",
            .advice =
                "Profile the room's process for long ticks, blocking calls and a shared core."},
        "The room stood still");
}

/* The longest frame that ended just before a time, or ends with it. */
static const span *hitch_before(const story *told, double time_s)
{
    const span *longest = NULL;
    STORY_EACH (span, it, told->spans) {
        const bool near = it->time_s >= time_s - AFTERMATH_S && it->time_s - it->length_s <= time_s;
        if (near && it->longest_frame_s >= LONG_BREAK_S / 2 &&
            (!longest || it->longest_frame_s > longest->longest_frame_s))
            longest = it;
    }
    return longest;
}

static void tell_loss(findings *all, const pred_observation *left, bool had_joined)
{
    const uint32_t reason = left->event.detail;
    const char *what = reason == PRED_LEAVE_TIMEOUT ? "timed out" : "lost its connection";
    const span *hitch = had_joined ? hitch_before(all->told, left->time_s) : NULL;
    finding found = {BLAME_LINK, reason == PRED_LEAVE_TIMEOUT ? "timeout" : "disconnected",
                     "Check the player's network, and that the room was running. With hold_s, a "
                     "player keeps the seat.",
                     left->time_s, .weight = LOST_WEIGHT};
    if (hitch) {
        found.party = BLAME_FRAMES;
        found.advice = "Keep calling pred_client_update while loading or in the background, or "
                       "raise the room's timeout_s.";
        findings_add(all, found, "The client %s at %.1f s, after it had not updated for %.1f s.",
                     what, found.time_s, hitch->longest_frame_s);
    } else if (!had_joined) {
        found.advice = "Check the address, that the room is running, and that its port is open.";
        findings_add(all, found, "The client could not reach the room: it %s at %.1f s.", what,
                     found.time_s);
    } else if (reason == PRED_LEAVE_RESTART) {
        found.party = BLAME_ROOM;
        found.advice = "See in the room's log why it closed or started again.";
        findings_add(all, found, "The room closed, or forgot this client, at %.1f s.",
                     found.time_s);
    } else {
        findings_add(all, found, "The client %s at %.1f s.", what, found.time_s);
    }
}

/* False if the room did not turn the client away or throw it out. */
static bool tell_rejection(findings *all, const pred_observation *left)
{
    const pred_event *event = &left->event;
    const char *why = pred_leave_reason_text(event->detail);
    finding found = {
        BLAME_ROOM, "rejected",
        "See in the room's log why, or whether it was full. The code is the host's own.",
        left->time_s, .weight = LOST_WEIGHT};
    if (event->detail == PRED_LEAVE_MISMATCH) {
        found.party = BLAME_CODE;
        found.kind = "mismatch";
        found.advice = "Build the client and the room from the same game and release.";
    } else if (event->detail != PRED_LEAVE_REFUSED && event->detail != PRED_LEAVE_KICKED &&
               event->detail != PRED_LEAVE_ABUSE) {
        return false;
    }
    findings_add(all, found, "The room would not have the client at %.1f s: %s (code %u).",
                 left->time_s, why, event->code);
    return true;
}

/* The attempts that fail after a loss are part of it. */
static void find_losses(findings *all)
{
    const story *told = all->told;
    bool joined = told->spans.count && told->recording.began_late && told->spans.items->playing;
    bool known = false;
    STORY_EACH (pred_observation, it, told->events) {
        const uint32_t reason = it->event.detail;
        if (it->event.kind == PRED_EVENT_JOINED) {
            joined = true;
            known = false;
        }
        if (it->event.kind != PRED_EVENT_LEFT || known || all->count == MOST_TOLD_LOSSES)
            continue;
        known = reason == PRED_LEAVE_TIMEOUT || reason == PRED_LEAVE_TRANSPORT ||
                (joined && reason == PRED_LEAVE_RESTART);
        if (known)
            tell_loss(all, it, joined);
        else
            known = tell_rejection(all, it);
        joined = false;
    }
}

void find_breaks(findings *all)
{
    find_losses(all);
    find_pauses(all);
}
