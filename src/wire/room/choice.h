/* Which offers go in a send that has no room for all: first the player's own, then what it may
 * predict, then what it draws, and within a rank the most urgent. */
#ifndef PD_WIRE_ROOM_CHOICE_H
#define PD_WIRE_ROOM_CHOICE_H

#include "wire/room/offers.h"

/* Chooses entries of about so many bits, and at least one of each rank that has news. Only the
 * player's own may go past that, up to `owned_bits`. It may be called again with less. */
void pd_chooser_choose(pd_chooser *chooser, size_t bits, size_t owned_bits);

/* Notes that the chosen entries with keys below `end` went in the viewer's newest send. */
void pd_chooser_note_sent(const pd_chooser *chooser, uint32_t end);

#endif
