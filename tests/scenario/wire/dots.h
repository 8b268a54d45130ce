/* The game of the wire format's test vectors. */
#ifndef TEST_WIRE_DOTS_H
#define TEST_WIRE_DOTS_H

#include <pred/wire.h>

enum { DOT, DRIFTER = 9 };

/* Null if it could not be made. */
pred_room *dots_room(pred_transport transport);

#endif
