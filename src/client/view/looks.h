/* How each entity is drawn. Nearly all are simply interpolated and have no entry here, so that they
 * can be drawn without being looked up. */
#ifndef PD_CLIENT_LOOKS_H
#define PD_CLIENT_LOOKS_H

#include "client/predict/predictor.h"
#include "client/view/slide.h"
#include "client/view/timeline.h"
#include "world/blend.h"

/* Where an entity's drawn values come from. */
typedef enum pd_basis {
    PD_FROM_TIMELINE,
    PD_FROM_RECORDS,
    PD_FROM_NEWEST,
    PD_FROM_FIRST_STATE, /* Its own first, until the timeline comes to that. */
    PD_FROM_NOWHERE
} pd_basis;

/* What a predicted rider takes an interpolated base to do. One with carried fields takes it to
 * stand still. Any other moves itself by the velocity that it reads, so it stands on the course
 * from the base's newest state. Its own predicted riders stand on the same. */
typedef struct pd_course {
    pred_entity base; /* 0 for any other entity. */
    bool carried;
    union {
        struct {
            pd_point position;
            pred_vec3 velocity;
            double time;
        };
        pred_quat drawn_rotation; /* If it is carried: the base's, in the last frame. */
    };
} pd_course;

/* What only a predicted entity needs, or one whose basis has lately changed. */
typedef struct pd_offsets {
    pd_slide slide;
    pd_course course;
    bool teleported; /* Since the last frame, so another course is no reason to slide. */
    bool switched;   /* The slide began with a change of basis. */
} pd_offsets;

typedef struct pd_look {
    pd_basis basis;
    /* Unless this is 0, it is interpolated, and up to this tick on the timeline it may be carried
     * by a base that is drawn ahead. */
    uint32_t lifted_until;
    pd_offsets *offsets; /* May be null. */
} pd_look;

typedef struct pd_looks {
    pd_ledger *ledger;
    pd_entities *entities;
    pd_predictor *predictor;
    pd_table table; /* Rows of pd_look. */
    pd_map offsets; /* Of pd_offsets, for those rows. */
    pd_timeline timeline;
    double predicted_at; /* Where predicted entities are drawn, in ticks since the first state: */
    float share;         /* so far past the first drawn record. */
    double presented_s;
    bool lifts_carrier; /* A carrier's own lift is being found. */
} pd_looks;

void pd_looks_lay_out(pd_looks *looks, pd_arena *arena, pd_predictor *predictor);

pd_basis pd_basis_of(const pd_known *known);

/* Never null: one with no entry gets the plain look. */
const pd_look *pd_looks_get(pd_looks *looks, pred_entity entity);

/* Gives a look offsets if it has none. False if there is no room, so that it must do without. */
static inline bool pd_looks_equip(pd_looks *looks, pred_entity entity, pd_look *look)
{
    if (!look->offsets)
        look->offsets = pd_map_put(&looks->offsets, entity);
    return look->offsets != NULL;
}

static inline bool pd_look_slides(const pd_looks *looks, const pd_look *look)
{
    return look->offsets && pd_slide_goes_on(&look->offsets->slide, looks->presented_s);
}

static inline bool pd_look_is_recorded(const pd_looks *looks, const pd_look *look, uint32_t trait)
{
    return look->basis == PD_FROM_RECORDS && looks->predictor->world.traits & pd_bit(trait);
}

/* Whether the entity was put elsewhere between the two drawn ticks, where it has these rows. */
bool pd_looks_leapt(pd_looks *looks, pred_entity entity, const pd_shape *shape,
                    const void *rows[2]);

/* A teleport is drawn at its end from the start of its tick. */
static inline void pd_looks_cut_leap(pd_looks *looks, pred_entity entity, const pd_shape *shape,
                                     const void *rows[2])
{
    if (rows[0] != rows[1] &&
        pd_entities_may_leap(looks->entities, looks->ledger->records.drawn, shape, rows[0],
                             rows[1]) &&
        pd_looks_leapt(looks, entity, shape, rows))
        rows[0] = rows[1];
}

/* The two rows that a predicted trait is drawn between. False if the entity does not have it. */
static inline bool pd_looks_recorded(pd_looks *looks, pred_entity entity, uint32_t trait,
                                     const void *rows[2])
{
    pd_records *records = &looks->ledger->records;
    for (uint32_t i = 0; i < PD_DRAWN_TICKS; i++) {
        pd_world *world = pd_records_drawn(records, looks->share > 0 ? i : 0, entity);
        rows[i] = world ? pd_world_get(world, entity, trait) : NULL;
    }
    if (!rows[1])
        rows[0] = rows[1] = pd_world_get(&looks->predictor->world, entity, trait);
    else if (!rows[0])
        rows[0] = rows[1];
    else
        pd_looks_cut_leap(looks, entity, &looks->ledger->schema.traits[trait], rows);
    return rows[1] != NULL;
}

bool pd_looks_sample_states(pd_looks *looks, pred_entity entity, const pd_look *look,
                            uint32_t trait, void *value);

/* Copies out a trait from the entity's basis, with no slide and whatever it rides. False if the
 * entity does not have it. */
static inline bool pd_looks_sample(pd_looks *looks, pred_entity entity, const pd_look *look,
                                   uint32_t trait, void *value)
{
    const void *rows[2];
    if (!pd_look_is_recorded(looks, look, trait))
        return pd_looks_sample_states(looks, entity, look, trait, value);
    if (!pd_looks_recorded(looks, entity, trait, rows))
        return false;
    pd_blend(&looks->ledger->schema.traits[trait], rows[0], rows[1], looks->share, value);
    return true;
}

/* Drops the entries and the offsets that are no longer needed. */
void pd_looks_prune(pd_looks *looks);

#endif
