#include "island.h"

#include <math.h>
#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>

#define DRAG_PER_S 0.3
#define SPIN_DRAG_PER_S 1.5
#define LEAST_BOUNCE_MPS 0.5
#define FOOTING_NORMAL_Y 0.6

enum { PLANES = 5, CONTACTS_PER_PAIR = 4 };

static const struct {
    dReal mass_kg, friction, bounce;
} materials[BODY_KIND_COUNT] = {
    [BODY_BALL] = {6, 0.4, 0},       [BODY_CRATE] = {2, 0.6, 0},
    [BODY_PUCK] = {1, 0.05, 0},      [BODY_CAR] = {8, 0, 0}, /* Its grip is the game's. */
    [BODY_FOOTBALL] = {1, 0.3, 0.6},
};

struct dynamics {
    dWorldID world; /* Empty between islands. */
    dJointGroupID contacts;
    dGeomID planes[PLANES];
    dGeomID shapes[2][BODY_KIND_COUNT]; /* Moved into place for each pair. */
    dMass masses[BODY_KIND_COUNT];
};

dynamics *dynamics_create(void)
{
    dynamics *self = calloc(1, sizeof *self);
    if (!self || !dInitODE2(0)) {
        free(self);
        return NULL;
    }
    if (!dAllocateODEDataForThread((unsigned)dAllocateMaskAll)) {
        dCloseODE();
        free(self);
        return NULL;
    }
    self->world = dWorldCreate();
    self->contacts = dJointGroupCreate(0);
    dWorldSetGravity(self->world, 0, -9.81, 0);
    dWorldSetContactSurfaceLayer(self->world, 0.002);
    dWorldSetContactMaxCorrectingVel(self->world, 3);

    for (int i = 0; i < PLANES; i++)
        self->planes[i] = dCreatePlane(NULL, 0, 1, 0, 0); /* The first stays, as the floor. */
    for (int i = 0; i < 2; i++) {
        const dReal side = 2 * CRATE_HALF_M;
        self->shapes[i][BODY_BALL] = dCreateSphere(NULL, BALL_RADIUS_M);
        self->shapes[i][BODY_CRATE] = dCreateBox(NULL, side, side, side);
        self->shapes[i][BODY_PUCK] = dCreateCylinder(NULL, PUCK_RADIUS_M, PUCK_HEIGHT_M);
        self->shapes[i][BODY_CAR] =
            dCreateBox(NULL, 2 * CAR_HALF_M.x, 2 * CAR_HALF_M.y, 2 * CAR_HALF_M.z);
        self->shapes[i][BODY_FOOTBALL] = dCreateSphere(NULL, FOOTBALL_RADIUS_M);
    }
    dMassSetSphere(&self->masses[BODY_BALL], 1, BALL_RADIUS_M);
    dMassSetBox(&self->masses[BODY_CRATE], 1, 2 * CRATE_HALF_M, 2 * CRATE_HALF_M, 2 * CRATE_HALF_M);
    /* Too hard to tip: a cylinder that can would rock on the floor for ever. */
    dMassSetParameters(&self->masses[BODY_PUCK], 1, 0, 0, 0, 1e9, 1e9,
                       PUCK_RADIUS_M * PUCK_RADIUS_M / 2, 0, 0, 0);
    dMassSetParameters(&self->masses[BODY_CAR], 1, 0, 0, 0, 1e9, CAR_HALF_M.x * CAR_HALF_M.x, 1e9,
                       0, 0, 0);
    dMassSetSphere(&self->masses[BODY_FOOTBALL], 1, FOOTBALL_RADIUS_M);
    for (int kind = 0; kind < BODY_KIND_COUNT; kind++)
        dMassAdjust(&self->masses[kind], materials[kind].mass_kg);
    return self;
}

void dynamics_destroy(dynamics *self)
{
    if (!self)
        return;
    for (int i = 0; i < PLANES; i++)
        dGeomDestroy(self->planes[i]);
    for (int i = 0; i < 2 * BODY_KIND_COUNT; i++)
        dGeomDestroy(self->shapes[i % 2][i / 2]);
    dJointGroupDestroy(self->contacts);
    dWorldDestroy(self->world);
    dCloseODE();
    free(self);
}

void dynamics_place_walls(dynamics *self, float half_m)
{
    dGeomPlaneSetParams(self->planes[1], 1, 0, 0, -half_m);
    dGeomPlaneSetParams(self->planes[2], -1, 0, 0, -half_m);
    dGeomPlaneSetParams(self->planes[3], 0, 0, 1, -half_m);
    dGeomPlaneSetParams(self->planes[4], 0, 0, -1, -half_m);
}

static void load(dynamics *self, member *one, float delta_s)
{
    const Body *body = &one->start;
    const pred_quat q = body->rotation;
    one->loaded = dBodyCreate(self->world);
    dBodySetMass(one->loaded, &self->masses[body->kind]);
    dBodySetGyroscopicMode(one->loaded, false);
    dBodySetDamping(one->loaded, DRAG_PER_S * delta_s, SPIN_DRAG_PER_S * delta_s);
    dBodySetPosition(one->loaded, body->position.x, body->position.y, body->position.z);
    dBodySetQuaternion(one->loaded, (dQuaternion){q.w, q.x, q.y, q.z});
    dBodySetLinearVel(one->loaded, body->velocity.x, body->velocity.y, body->velocity.z);
    dBodySetAngularVel(one->loaded, body->spin.x, body->spin.y, body->spin.z);
    one->result->grounded = false;
}

static pred_vec3 to_vec3(const dReal *v)
{
    return (pred_vec3){(float)v[0], (float)v[1], (float)v[2]};
}

static void store(member *one)
{
    const dReal *q = dBodyGetQuaternion(one->loaded);
    one->result->position = to_vec3(dBodyGetPosition(one->loaded));
    one->result->rotation = (pred_quat){(float)q[1], (float)q[2], (float)q[3], (float)q[0]};
    one->result->velocity = to_vec3(dBodyGetLinearVel(one->loaded));
    one->result->spin = to_vec3(dBodyGetAngularVel(one->loaded));
    dBodyDestroy(one->loaded);
}

static dGeomID place(const dGeomID *shapes, const Body *body)
{
    const pred_quat q = body->rotation;
    dQuaternion turn = {q.w, q.x, q.y, q.z};
    dNormalize4(turn);
    dGeomSetPosition(shapes[body->kind], body->position.x, body->position.y, body->position.z);
    dGeomSetQuaternion(shapes[body->kind], turn);
    return shapes[body->kind];
}

/* `b` is null for the floor and the walls. To ODE, a stand-in is as fixed as they are. */
static void collide(dynamics *self, member *a, dGeomID a_shape, member *b, dGeomID b_shape)
{
    dContactGeom points[CONTACTS_PER_PAIR];
    const int count = dCollide(a_shape, b_shape, CONTACTS_PER_PAIR, points, sizeof points[0]);
    const dReal friction =
        fmin(materials[a->start.kind].friction, b ? materials[b->start.kind].friction : 1);
    const dReal bounce =
        fmax(materials[a->start.kind].bounce, b ? materials[b->start.kind].bounce : 0);
    for (int i = 0; i < count; i++) {
        const dContact contact = {
            .surface = {.mode = dContactApprox1 | (bounce > 0 ? dContactBounce : 0),
                        .mu = friction,
                        .bounce = bounce,
                        .bounce_vel = LEAST_BOUNCE_MPS},
            .geom = points[i]};
        dJointAttach(dJointCreateContact(self->world, self->contacts, &contact), a->loaded,
                     b ? b->loaded : NULL);
        if (a->result && points[i].normal[1] > FOOTING_NORMAL_Y)
            a->result->grounded = true;
        if (b && b->result && points[i].normal[1] < -FOOTING_NORMAL_Y)
            b->result->grounded = true;
    }
}

/* By rising id. The order that dSpaceCollide picks depends on how the shapes moved before. */
static void find_contacts(dynamics *self, member *const *island, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        member *a = island[i];
        dGeomID shape = place(self->shapes[0], &a->start);
        for (int plane = 0; a->result && plane < PLANES; plane++)
            collide(self, a, shape, NULL, self->planes[plane]);
        for (uint32_t j = i + 1; j < count; j++) {
            member *b = island[j];
            if ((a->result || b->result) && members_near(a, b))
                collide(self, a, shape, b, place(self->shapes[1], &b->start));
        }
    }
}

void dynamics_solve(dynamics *self, member *const *island, uint32_t count, uint32_t seed,
                    float delta_s)
{
    for (uint32_t i = 0; i < count; i++)
        if (island[i]->result)
            load(self, island[i], delta_s);
    find_contacts(self, island, count);
    dRandSetSeed(seed); /* The solver shuffles its constraints. */
    if (!dWorldQuickStep(self->world, delta_s)) {
        /* Going on would leave these bodies a tick behind the other side's, with nothing said. */
        fputs("Out of memory: ODE could not step.\n", stderr);
        exit(EXIT_FAILURE);
    }
    dJointGroupEmpty(self->contacts);
    for (uint32_t i = 0; i < count; i++)
        if (island[i]->result)
            store(island[i]);
}
