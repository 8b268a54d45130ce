#include "scenario/drawing/drawing.h"

toy_body drawn_body(const rig_client *client, pred_entity entity)
{
    toy_body body;
    assert_ok(pred_client_drawn(client->handle, entity, TOY_BODY, &body));
    return body;
}

bool is_drawn(const rig_client *client, pred_entity entity)
{
    toy_body body;
    return pred_client_drawn(client->handle, entity, TOY_BODY, &body) == PRED_OK;
}

void set_body(test_rig *rig, pred_entity entity, toy_body body)
{
    assert_ok(pred_room_set(rig->room, entity, TOY_BODY, &body));
}

void spawn_mover(test_rig *rig, pred_entity entity, uint32_t role_flags, float z_m, float speed_mps)
{
    assert_ok(pred_room_spawn(rig->room, &(pred_role){entity, 0, role_flags}));
    set_body(rig, entity, (toy_body){.position.z = z_m, .velocity.x = speed_mps, .rotation.w = 1});
}

void await_event(rig_client *client, pred_event_kind kind)
{
    int64_t limit_ns = client->side.rig->now_ns + 2 * SECOND;
    for (uint32_t before = rig_count(client, kind); rig_count(client, kind) == before;) {
        assert_true(client->side.rig->now_ns < limit_ns);
        rig_frames(client, 1);
    }
}

speed_range watch_speed(rig_client *client, pred_entity entity, uint32_t frames)
{
    speed_range range = {INFINITY, -INFINITY};
    for (; frames > 0; frames--) {
        double before = drawn_x(client, entity);
        rig_frames(client, 1);
        double speed = (drawn_x(client, entity) - before) * client->frame_hz;
        range = (speed_range){fmin(range.least, speed), fmax(range.most, speed)};
    }
    return range;
}

uint32_t count_events(const rig_client *client, pred_event_kind kind, pred_entity entity)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < client->event_count; i++)
        count += client->events[i].kind == (uint32_t)kind && client->events[i].entity == entity;
    return count;
}

static bool drop_effects(letter *sent, void *user)
{
    (void)user;
    sent->report.effect_count = 0;
    return true;
}

void assert_story(const rig_client *client, uint32_t type, const char *wanted)
{
    char story[16] = "";
    size_t length = 0;
    for (const pred_event *it = client->events; it < client->events + client->event_count; it++)
        if (it->effect.type == type && length + 1 < sizeof story)
            story[length++] = "SCXU"[it->kind - PRED_EVENT_EFFECT_STARTED];
    assert_string_equal(story, wanted);
}

void list_no_effects(test_rig *rig)
{
    rig->duties &= ~(uint32_t)PRED_DUTY_EFFECTS;
    rig->clients[0].down.edit = drop_effects;
}
