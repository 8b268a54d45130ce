/* All of the core. Each transport has a header and a library of its own. */
#ifndef PRED_PRED_H
#define PRED_PRED_H

#include <pred/character.h>
#include <pred/check.h>
#include <pred/client.h>
#include <pred/match.h>
#include <pred/record.h>
#include <pred/room.h>
#include <pred/wire.h>

#endif
