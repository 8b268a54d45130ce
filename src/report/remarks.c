/* What blames nobody, but bears on how the rest is read. */
#include "findings.h"

void find_remarks(findings *all)
{
    const story *told = all->told;
    if (told->recording.cut_short)
        findings_add(all,
                     (finding){BLAME_NOBODY, "cut_short",
                               "If the game crashed, its replay runs up to the frame that did.",
                               .time_s = told->to_s},
                     "The recording was cut short at %.1f s.", told->to_s);
    if (STORY_SUM(told, ticks) == 0)
        findings_add(all,
                     (finding){BLAME_NOBODY, "idle", "Record for longer, or see the page's events.",
                               .time_s = told->from_s},
                     "The client never stepped a tick.");
    if (!story_has_sightings(told))
        findings_add(all,
                     (finding){BLAME_NOBODY, "old_format",
                               "Record again with a newer release to see that.",
                               .time_s = told->from_s},
                     "A recording of format 1 does not say what was drawn.");
    STORY_EACH (pred_observation, it, told->events)
        if (it->event.kind == PRED_EVENT_WARNING && !findings_find(all, "warning"))
            findings_add(all,
                         (finding){BLAME_NOBODY, "warning", "The page's events have any others.",
                                   .time_s = it->time_s},
                         "The client warned: %s.", it->event.text);
    STORY_EACH (span, it, told->spans)
        if (it->over_cap > 0) {
            findings_add(all,
                         (finding){BLAME_NOBODY, "over_cap",
                                   "Raise max_unowned if they touch the player.",
                                   .time_s = it->time_s},
                         "The cap kept %.0f entities from being predicted, from %.1f s.",
                         it->over_cap, it->time_s);
            break;
        }
}
