/* Keeps the packets that reach a client, so that another client can be given the same ones in the
 * same updates with no room or link behind them. */
#ifndef TAPE_H
#define TAPE_H

#include <pred/transport.h>

typedef struct tape tape;

tape *tape_make(pred_transport live);
void tape_free(tape *it);

/* The live transport, with all that arrives kept. */
pred_transport tape_record(tape *it);

/* A transport that plays the tape from its start, and sends nowhere. */
pred_transport tape_play(tape *it);

/* Whether the playing reached the end, and was answered with as many bytes as the recording. */
bool tape_played_alike(const tape *it);

#endif
