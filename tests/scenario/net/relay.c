#define _GNU_SOURCE

#include "relay.h"

#include <stdio.h>
#include <unistd.h>

test_relay relay;

static void watch(const uint8_t *bytes, ssize_t size)
{
    relay.seen |= relay.sought && memmem(bytes, (size_t)size, relay.sought, strlen(relay.sought));
}

void relay_pass(bool lose_up)
{
    uint8_t bytes[2048];
    socklen_t length = sizeof relay.client;
    struct sockaddr *client = (struct sockaddr *)&relay.client;
    ssize_t size;
    while ((size = recvfrom(relay.front, bytes, sizeof bytes, MSG_DONTWAIT, client, &length)) > 0) {
        watch(bytes, size);
        relay.large_up += size > 1000;
        relay.largest_up = (uint32_t)size > relay.largest_up ? (uint32_t)size : relay.largest_up;
        if (!lose_up)
            send(relay.back, bytes, (size_t)size, 0);
    }
    while ((size = recv(relay.back, bytes, sizeof bytes, MSG_DONTWAIT)) > 0) {
        watch(bytes, size);
        sendto(relay.front, bytes, (size_t)size, 0, client, length);
    }
}

bool relay_take(pred_transport end)
{
    relay_pass(false);
    return net_take(end);
}

void run_for(int64_t ms)
{
    int64_t until_ns = real_ns() + ms * MS;
    NET_UNTIL(real_ns() > until_ns);
}

void relay_start(net_kind kind)
{
    uint16_t port;
    char url[sizeof net.url];
    assert_ok(net_listen(kind));
    relay = (test_relay){.front = bound_socket(SOCK_DGRAM, &port),
                         .back = connected_socket(SOCK_DGRAM, "127.0.0.1", net.port)};
    memcpy(url, net.url, sizeof url);
    (void)snprintf(net.url, sizeof net.url, "%.4s://localhost:%u%.65s", url, port,
                   url + strcspn(url, "#"));
    assert_ok(net_make_clients(kind, 1));
}

pred_transport relay_open(net_kind kind)
{
    relay_start(kind);
    pred_transport client = net.clients[0];
    assert_ok(client.open(client.user));
    NET_UNTIL(relay_take(client));
    run_for(20); /* ENet's first round trip, against which it judges the later ones. */
    NET_UNTIL(relay_take(net.server));
    for (int i = 0; i < 5; i++, net_turn())
        relay_pass(false);
    relay.large_up = relay.largest_up = 0;
    return client;
}

void relay_change_port(void)
{
    int old = relay.back;
    relay.back = connected_socket(SOCK_DGRAM, "127.0.0.1", net.port);
    close(old);
}

void relay_close(void)
{
    close(relay.front);
    close(relay.back);
}
