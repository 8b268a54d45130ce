/* The scene's shapes, seen from above. What is off the ground is drawn above its shadow. */
#include "labels.h"
#include "viewer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MARGIN 28.0F /* Around the ground, for a line of text. */
#define TEXT_SIZE 12.0F
#define LINE_HEIGHT 16.0F
#define NOTICE_SIZE 16.0F
#define NOTICE_LINE_HEIGHT 30.0F
#define LIFT 0.6F /* Metres up the picture for each metre of height. */
#define GRID_M 2.0F

enum { ROUND_POINTS = 48 };

#define BACKGROUND 0x12161CFFU
#define GRID 0xFFFFFF0AU
#define SHADOW 0x00000050U
#define INK 0x10141AE0U
#define DIM 0x8B96A5FFU
#define PALE 0xF2F5F8C0U
#define WHITE 0xF2F5F8FFU

typedef struct camera {
    const canvas *on;
    pred_vec3 centre;
    float scale; /* Points for each metre. */
} camera;

/* A point of a shape, in metres along its facing and across. */
static pred_vec2 project(const camera *eye, const scene_shape *shape, float along, float across)
{
    const float c = cosf(shape->facing), s = sinf(shape->facing);
    const float middle = eye->on->width / 2;
    return (pred_vec2){
        middle + (shape->position.x - eye->centre.x + along * c - across * s) * eye->scale,
        middle + (shape->position.z - eye->centre.z + along * s + across * c) * eye->scale};
}

static void paint_line(const camera *eye, const scene_shape *shape, pred_vec2 from, pred_vec2 to,
                       float width, uint32_t colour)
{
    const pred_vec2 ends[] = {project(eye, shape, from.x, from.y), project(eye, shape, to.x, to.y)};
    eye->on->path(ends, PRED_COUNT(ends), width, colour, eye->on->user);
}

/* Fills a box or a ball if `width` is 0. */
static void paint_outline(const camera *eye, const scene_shape *shape, float width, uint32_t colour)
{
    static const pred_vec2 corners[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const pred_vec3 half = shape->half_size;
    const uint32_t count = shape->figure == SCENE_BOX ? PRED_COUNT(corners) : ROUND_POINTS;
    pred_vec2 points[ROUND_POINTS + 1];
    for (uint32_t i = 0; i < count; i++) {
        const float angle = 6.2831853F * (float)i / ROUND_POINTS;
        points[i] = shape->figure == SCENE_BOX
                        ? project(eye, shape, corners[i].x * half.x, corners[i].y * half.z)
                        : project(eye, shape, cosf(angle) * half.x, sinf(angle) * half.x);
    }
    points[count] = points[0];
    eye->on->path(points, count + 1, width, colour, eye->on->user);
}

static void paint_grid(const camera *eye, const scene_shape *ground)
{
    const float x = ground->half_size.x, z = ground->half_size.z;
    const int lines = (int)(fmaxf(x, z) / GRID_M);
    for (int i = -lines; i <= lines; i++) {
        const float at = (float)i * GRID_M;
        if (fabsf(at) < x)
            paint_line(eye, ground, (pred_vec2){at, -z}, (pred_vec2){at, z}, 1, GRID);
        if (fabsf(at) < z)
            paint_line(eye, ground, (pred_vec2){-x, at}, (pred_vec2){x, at}, 1, GRID);
    }
}

static float height_of(const camera *eye, const scene_shape *shape)
{
    return fmaxf(0, shape->position.y - shape->half_size.y - eye->centre.y);
}

static void paint_shape(const camera *eye, scene_shape shape)
{
    const float height_m = height_of(eye, &shape);
    const float reach_m = shape.half_size.x;
    if (height_m > 0.05F && (shape.colour & 0xFF) == 0xFF && !(shape.flags & SCENE_GHOST))
        paint_outline(eye, &shape, 0, SHADOW);
    shape.position.z -= LIFT * height_m;

    if (shape.figure == SCENE_LINE)
        paint_line(eye, &shape, (pred_vec2){0, 0}, (pred_vec2){reach_m, 0}, 2.5F, shape.colour);
    else if (shape.flags & SCENE_GHOST)
        paint_outline(eye, &shape, 1.5F, shape.colour & 0xFFFFFFC0);
    else
        paint_outline(eye, &shape, 0, shape.colour);

    if (shape.flags & SCENE_GROUND)
        paint_grid(eye, &shape);
    if (shape.flags & SCENE_FACES)
        paint_line(eye, &shape, (pred_vec2){0.2F * reach_m, 0}, (pred_vec2){0.8F * reach_m, 0}, 3,
                   INK);
    if (shape.flags & SCENE_FOCUS)
        paint_outline(eye, &shape, 2, WHITE);
}

/* The point on the canvas above which a shape's label goes. */
static pred_vec2 top_of(const camera *eye, const scene_shape *shape)
{
    const pred_vec3 half = shape->half_size;
    const float reach_m = shape->figure == SCENE_BOX ? fabsf(sinf(shape->facing)) * half.x +
                                                           fabsf(cosf(shape->facing)) * half.z
                                                     : half.x;
    pred_vec2 top = project(eye, shape, 0, 0);
    top.y -= (reach_m + LIFT * height_of(eye, shape)) * eye->scale;
    return top;
}

/* The player's comes first, so that it is never left out. */
static void paint_labels(const camera *eye, const viewer *self)
{
    labels names = {.on = eye->on};
    const scene_shape *me = viewer_find(self, SCENE_FOCUS);
    if (me)
        labels_paint(&names, "you", top_of(eye, me), MARGIN, WHITE);
    for (uint32_t i = 0; i < self->picture.count; i++) {
        const scene_shape *shape = &self->shapes[i];
        if (*shape->label && !(shape->flags & (SCENE_GHOST | SCENE_FOCUS)))
            labels_paint(&names, shape->label, top_of(eye, shape), MARGIN, PALE);
    }
}

/* Broken at spaces, since the reason for a failed join can be long. */
static void paint_notice(const canvas *on, const char *notice)
{
    const float middle = on->width / 2;
    const int columns = (int)(on->width / (NOTICE_SIZE * CANVAS_LETTER_WIDTH));
    for (int row = 0; *notice; row++) {
        char line[VIEWER_NOTICE_SIZE];
        snprintf(line, sizeof line, "%.*s", columns, notice);
        char *space = strrchr(line, ' ');
        if (notice[strlen(line)] && space)
            space[1] = '\0';
        notice += strlen(line);
        const float centre = middle + NOTICE_LINE_HEIGHT * (float)row;
        canvas_fill(on, 0, centre - NOTICE_LINE_HEIGHT / 2, on->width, NOTICE_LINE_HEIGHT, INK);
        on->text(line, middle, centre + NOTICE_SIZE / 3, NOTICE_SIZE, 0.5F, WHITE, on->user);
    }
}

void viewer_paint_world(const viewer *self, const canvas *on)
{
    const float side = on->width, middle = side / 2;
    canvas_fill(on, 0, 0, side, side, BACKGROUND);
    const scene_shape *ground = viewer_find(self, SCENE_GROUND);
    if (ground) {
        const float half_m = fmaxf(ground->half_size.x, ground->half_size.z);
        const camera eye = {on, ground->position, (middle - MARGIN) / half_m};
        for (uint32_t i = 0; i < self->picture.count; i++)
            paint_shape(&eye, self->shapes[i]);
        paint_labels(&eye, self);
    }
    const float baseline = MARGIN / 2 + TEXT_SIZE / 3; /* Within a margin. */
    on->text(self->picture.caption, middle, baseline, TEXT_SIZE, 0.5F, WHITE, on->user);
    for (int i = 0; i < SCENE_CHAT_LINES; i++)
        on->text(self->picture.chat[i], MARGIN + 10,
                 side - MARGIN + 8 - LINE_HEIGHT * (float)(SCENE_CHAT_LINES - i), TEXT_SIZE, 0,
                 PALE, on->user);
    on->text(self->predicting ? "Outlines show where the room last had things."
                              : "Prediction is off: keys show a round trip later.",
             middle, side - MARGIN + baseline, TEXT_SIZE, 0.5F, DIM, on->user);
    char notice[VIEWER_NOTICE_SIZE];
    viewer_word_notice(self, notice);
    paint_notice(on, notice);
}
