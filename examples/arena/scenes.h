/* The arena as programs see it, without the names that its own files share. */
#ifndef ARENA_SCENES_H
#define ARENA_SCENES_H

#include "scene/scene.h"

/* Eight players share each yard. */
extern const scene arena_scene;
/* The same game with a yard for each player, so that nothing can surprise them. */
extern const scene open_scene;

#endif
