#include "support/route.h"

void route_wire_open_room(test_rig *rig)
{
    pred_error error = {0};
    rig->listen.transport = tap_wrap(&rig->tap, pred_sim_server(rig->sim));
    if (pred_room_listen(&rig->config, &rig->listen, &rig->room, &error) != PRED_OK)
        fail_msg("%s", error.message);
}

void route_wire_open(test_rig *rig)
{
    pred_error error = {0};
    rig->link.delivery = rig->delivery;
    if (pred_sim_create(&rig->link, &rig->sim, &error) != PRED_OK)
        fail_msg("%s", error.message);
    route_wire_open_room(rig);
    for (uint32_t i = 0; i < rig->client_count; i++) {
        rig_client *it = &rig->clients[i];
        it->connect.transport = tap_wrap(&it->tap, pred_sim_client(rig->sim, i));
        if (pred_client_connect(&it->config, &it->connect, &it->handle, &error) != PRED_OK)
            fail_msg("%s", error.message);
    }
}
