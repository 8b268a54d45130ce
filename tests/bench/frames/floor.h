/* The floor of a frame: plain C that does the least that the client's picture needs.
 *
 * A script is written beforehand, untimed, from what the client knew and drew in each frame. For
 * each trait, a frame of the floor then
 *   1. reads from the script the rows that came or went and, for each row whose newest value
 *      changed, the difference of each member in steps of its precision, all as byte varints;
 *   2. adds the differences up and scales them to floats, keeping the value before;
 *   3. copies every id and row to the picture, with one memcpy each;
 *   4. blends the floats of the rows that the client drew moving, linearly between the two values.
 *
 * The script names rows by slot and says which move, so nothing is searched, sorted or compared. A
 * row that went leaves a hole, with id 0, until another comes. Predicted rows are read like any
 * other. There is no clock, input, acknowledgement, check, rollback, smoothing or event, and
 * rotations are not normalised. */
#ifndef FLOOR_H
#define FLOOR_H

#include "picture.h"

typedef struct frame_floor frame_floor;

frame_floor *floor_make(const pred_game *game);
void floor_free(frame_floor *it);

/* Adds to the script the frame that the client has just drawn. */
void floor_note(frame_floor *it, pred_client *client, const picture *drawn);

/* Goes back to an empty world and the script's first frame. */
void floor_rewind(frame_floor *it);

void floor_frame(frame_floor *it, picture *out);

/* Whether the floor's last frame has the entities that were noted last, at the values noted. */
bool floor_arrived(const frame_floor *it, const picture *out);

#endif
