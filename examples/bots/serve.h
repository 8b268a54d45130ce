/* A stand-alone room, with any bots that the options ask for. */
#ifndef BOTS_SERVE_H
#define BOTS_SERVE_H

#include "options.h"

/* Says on standard error where it listens, serves until --seconds, SIGINT or SIGTERM, and prints
 * its figures. Gives the program's exit status. */
int serve(const options *chosen);

#endif
