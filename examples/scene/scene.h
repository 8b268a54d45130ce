/* A scene: all that the bots, the room and the playable clients need to know about a game.
 *
 * The ground is the x-z plane and y is up. Pairs of numbers on the ground are (x, z), and an angle
 * runs from +x towards +z. */
#ifndef SCENE_H
#define SCENE_H

#include <pred/match.h>

/* Hears where the room found an entity when it rewound for a shot. For measuring. */
typedef struct scene_witness {
    void (*rewound)(const pred_command *shot, pred_entity entity, pred_vec3 position, void *user);
    void *user;
} scene_witness;

typedef struct scene_setup {
    uint32_t tick_rate_hz;
    uint32_t max_players;  /* A client's must be at least its room's. */
    uint32_t bodies;       /* Loose bodies, in a scene that has any; 0 is its own choice. */
    scene_witness witness; /* Optional. */
    uint32_t room;         /* Which of a series' rooms, over all its matches. */
    float match_s;         /* How long a series takes from its first room to its last. */
    bool for_client;       /* A client may need room for fewer entities than its room does. */
} scene_setup;

/* What a player or a bot does in one frame. */
typedef struct scene_controls {
    pred_entity aimed_at; /* Whom a bot means to hit, or 0. For measuring. */
    pred_vec2 move;       /* Held. Each from -1 to 1. */
    pred_vec2 aim;        /* Of any length. Zero is straight ahead. */
    bool sprint;          /* Held. */
    /* Each of these is true for one frame. */
    bool jump, dash, use, lob, shoot;
} scene_controls;

/* The ids of the commands that a frame's controls became. */
typedef struct scene_sent {
    uint32_t ids[4];
    uint32_t count;
    uint32_t shot; /* Which of them is a shot, or 0. */
} scene_sent;

/* What a bot remembers. Start it as zeros, with a seed in `random`. */
typedef struct scene_mind {
    uint64_t random;
    double turn_at_s, act_at_s, errand_until_s;
    pred_vec2 move;
    uint32_t errand;
    bool sprint;
} scene_mind;

typedef enum scene_figure {
    SCENE_BOX,  /* `half_size` along its facing, up, and across. */
    SCENE_BALL, /* Of radius `half_size.x`. */
    SCENE_LINE  /* From `position`, `half_size.x` long, along its facing. */
} scene_figure;

enum {
    SCENE_GHOST = 1, /* Where the room last said a predicted entity was. Draw it as an outline. */
    SCENE_FOCUS = 2, /* The player's own body. */
    SCENE_FACES = 4, /* Show which way it faces. */
    SCENE_GROUND = 8 /* The floor: the part of the world to keep in view. */
};

/* One thing to draw. Lists are in painting order for a view from above. */
typedef struct scene_shape {
    pred_vec3 position; /* Its centre. */
    pred_vec3 half_size;
    float facing;
    uint32_t figure; /* A scene_figure. */
    uint32_t colour; /* 0xRRGGBBAA. */
    uint32_t flags;  /* SCENE_ bits. */
    char label[16];  /* Shown above it. */
} scene_shape;

enum { SCENE_CHAT_LINES = 5 };

/* Shapes past the capacity are left out. */
typedef struct scene_picture {
    scene_shape *shapes;
    uint32_t capacity;
    uint32_t count;
    char caption[64];                /* Such as the player's health. */
    char chat[SCENE_CHAT_LINES][64]; /* The newest last. */
} scene_picture;

typedef struct scene_room {
    pred_room *room;
    void *side;
} scene_room;

/* What a scene adds if a match of it takes several rooms, behind one gate. */
typedef struct scene_series {
    uint32_t rooms; /* For each match. */
    void (*configure_listen)(pred_listen_config *listen);
    /* The room for a client's token, out of those of all matches. */
    pred_room *(*choose_room)(const scene_room *rooms, uint32_t matches, const void *token,
                              uint32_t token_size);
    /* Runs one match's rooms, after each update. While `resting` nothing new begins. */
    void (*direct)(const scene_room *rooms, bool resting);

    /* For a client that wants that match, under that name. */
    void (*configure_connect)(pred_connect_config *connect, void *side, uint32_t match,
                              const char *name);
    /* The `room` of the setup of the room that a client last joined. */
    uint32_t (*room_of)(const void *side);
    /* Adds what a client knows apart from its entities. It comes before the scene's `draw`. */
    void (*draw_side)(const void *side, pred_client *client, scene_picture *picture);
} scene_series;

typedef struct scene {
    const char *name;
    uint32_t body_trait; /* The entity with a player's number has it. It starts with a position. */
    pred_entity watched; /* The one whose drawn error counts. 0 is all that are predicted. */
    const scene_series *series; /* Optional. */

    /* Completes a description that has its defaults and tick rate. See scene_describe. */
    void (*describe)(const scene_setup *setup, pred_game *game);
    /* A side is the `user` of one room or one client. Null means no memory. */
    void *(*create_side)(const scene_setup *setup);
    void (*destroy_side)(void *side);
    /* Set hooks, level and capacities in a config whose `user` is a side. The second is optional.
     */
    void (*configure_room)(pred_room_config *config);
    void (*configure_client)(pred_client_config *config);
    /* Puts into a new room what is there before any player. Optional. */
    pred_result (*build)(pred_room *room, void *side, pred_error *error);

    /* Decides a bot's frame. */
    scene_controls (*think)(scene_mind *mind, pred_client *client, double now_s);
    /* Hands a frame's controls to the client, as input and commands. */
    scene_sent (*control)(pred_client *client, const scene_controls *controls);
    /* Adds what the client shows in this frame. */
    void (*draw)(pred_client *client, scene_picture *picture);
    /* Adds an effect that started `age_s` ago, or returns false if it is over. Optional. */
    bool (*draw_effect)(const pred_effect *effect, float age_s, scene_picture *picture);
} scene;

void scene_describe(const scene *played, const scene_setup *setup, pred_game *game);

void scene_add_shape(scene_picture *picture, scene_shape shape);

/* A colour of its own for each player, as 0xRRGGBBAA. */
uint32_t scene_player_colour(pred_player player);

/* The next of a seeded run of numbers from 0 up to 1. Not for systems: see pred_step_random. */
float scene_random(uint64_t *state);

#endif
