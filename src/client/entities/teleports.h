/* The ticks on which an entity teleported, as far back from the newest as a word has bits. */
#ifndef PD_CLIENT_TELEPORTS_H
#define PD_CLIENT_TELEPORTS_H

#include <pred/base.h>

enum { PD_TELEPORT_TICKS = 64 };

typedef struct pd_teleports {
    pred_tick newest;
    uint64_t ticks; /* Bit n is for n ticks before `newest`. */
} pd_teleports;

/* Whether there was one after the tick `after`, through `through`. */
static inline bool pd_teleports_between(const pd_teleports *teleports, pred_tick after,
                                        pred_tick through)
{
    if (teleports->newest <= after)
        return false;
    uint64_t later = teleports->newest > through ? teleports->newest - through : 0;
    uint64_t span = teleports->newest - after - later;
    uint64_t ticks = later < PD_TELEPORT_TICKS ? teleports->ticks >> later : 0;
    return (span < PD_TELEPORT_TICKS ? ticks & (((uint64_t)1 << span) - 1) : ticks) != 0;
}

/* False if it was already known, or is too old to tell. */
static inline bool pd_teleports_add(pd_teleports *teleports, pred_tick tick)
{
    if (tick > teleports->newest) {
        uint64_t passed = tick - teleports->newest;
        *teleports =
            (pd_teleports){tick, passed < PD_TELEPORT_TICKS ? teleports->ticks << passed : 0};
    }
    uint64_t age = teleports->newest - tick;
    uint64_t before = teleports->ticks;
    teleports->ticks |= age < PD_TELEPORT_TICKS ? (uint64_t)1 << age : 0;
    return teleports->ticks != before;
}

#endif
