/* A stand-alone room, with any bots that the options ask for. */
#ifndef BOTS_SERVE_H
#define BOTS_SERVE_H

#include "match.h"

/* Says on standard error where it listens, serves until --seconds, SIGINT or SIGTERM, and prints
 * its figures. Gives the program's exit status. `prepare` may be null; it is called once the ports
 * are bound. */
int serve(const options *chosen, bool (*prepare)(const match *served, pred_error *error));

#endif
