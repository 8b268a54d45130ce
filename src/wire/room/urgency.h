/* The order of a queue that does not all fit.
 *
 * An entity's *urgency* is how wrong it would look, times how long it has waited, times its
 * nearness and the host's weight. That grows with the square of the wait, so nothing starves, and
 * none waits much longer than the rest. */
#ifndef PD_WIRE_ROOM_URGENCY_H
#define PD_WIRE_ROOM_URGENCY_H

#include "wire/room/offers.h"

/* Puts the most urgent of a rank's offers first in its `order`. */
void pd_chooser_sort(pd_chooser *chooser, pd_rank rank);

#endif
