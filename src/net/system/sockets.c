/* What all systems do by the same calls. */
#define _DEFAULT_SOURCE

#include "net/system/native.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

/* Some thousands of full datagrams. The system may grant less. */
enum { SERVER_BUFFER_BYTES = 4 << 20 };

/* Gives 0, or getaddrinfo's fault. */
static int find_addresses(pd_addresses *found, const char *host, uint32_t port, int flags)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = flags | AI_NUMERICSERV};
    struct addrinfo *list = NULL;
    char service[sizeof "4294967295"];
    (void)snprintf(service, sizeof service, "%u", (unsigned)port);
    *found = (pd_addresses){0};
    int fault = getaddrinfo(host, service, &hints, &list);
    if (fault)
        return fault;
    for (const struct addrinfo *it = list; it && found->count < PD_MOST_ADDRESSES; it = it->ai_next)
        if (it->ai_family == AF_INET || it->ai_family == AF_INET6) {
            pd_address *address = &found->each[found->count++];
            address->size = (uint32_t)it->ai_addrlen;
            memcpy(address->words, it->ai_addr, address->size);
        }
    freeaddrinfo(list);
    return found->count ? 0 : EAI_FAMILY;
}

bool pd_address_parse(pd_address *address, const char *text, uint32_t port)
{
    pd_addresses found;
    if (!text || !*text || find_addresses(&found, text, port, AI_NUMERICHOST))
        return false;
    *address = found.each[0];
    return true;
}

pred_result pd_addresses_look_up(pd_addresses *found, const char *host, uint32_t port,
                                 pred_error *error)
{
    int fault = find_addresses(found, host, port, 0);
    return fault ? pd_fail(error, PRED_ERROR_TRANSPORT, "could not look up %s: %s", host,
                           gai_strerror(fault))
                 : PRED_OK;
}

pd_address_text pd_address_show(const pd_address *address)
{
    pd_address_text shown = {""};
    getnameinfo(pd_native_address(address), (socklen_t)address->size, shown.text, sizeof shown.text,
                NULL, 0, NI_NUMERICHOST);
    return shown;
}

uint32_t pd_address_port(const pd_address *address)
{
    struct sockaddr_in start; /* Both families have the port in the same place. */
    memcpy(&start, address->words, sizeof start);
    return ntohs(start.sin_port);
}

bool pd_address_is_ipv6(const pd_address *address)
{
    return address->size == sizeof(struct sockaddr_in6);
}

bool pd_addresses_match(const pd_address *a, const pd_address *b)
{
    return a->size == b->size && memcmp(a->words, b->words, a->size) == 0;
}

static bool bind_socket(pd_descriptor own, pd_socket_kind kind, pd_address *address)
{
    const bool ipv6 = pd_address_is_ipv6(address);
    const bool tcp = kind == PD_TCP_SERVER;
    socklen_t size = (socklen_t)address->size;
    if (ipv6)
        pd_socket_set(own, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (kind == PD_UDP_SERVER) {
        pd_socket_widen(own);
        pd_socket_learn_local_addresses(own, ipv6);
    }
    return pd_socket_adopt(own) &&
           (!tcp || pd_socket_set(own, SOL_SOCKET, PD_LISTENERS_OPTION, 1)) &&
           bind(own, pd_native_address(address), size) == 0 &&
           (!tcp || listen(own, SOMAXCONN) == 0) &&
           getsockname(own, pd_native_address(address), &size) == 0;
}

pred_result pd_socket_open(pd_socket_kind kind, pd_address *address, pd_descriptor *opened,
                           pred_error *error)
{
    *opened = socket(pd_address_is_ipv6(address) ? AF_INET6 : AF_INET,
                     kind == PD_TCP_SERVER ? SOCK_STREAM : SOCK_DGRAM, 0);
    if (*opened != PD_NO_DESCRIPTOR && bind_socket(*opened, kind, address))
        return PRED_OK;
    const pd_fault fault = pd_system_fault();
    pd_socket_close(*opened);
    *opened = PD_NO_DESCRIPTOR;
    return pd_fail(error, PRED_ERROR_TRANSPORT, "could not open a socket on %s port %u: %s",
                   pd_address_show(address).text, (unsigned)pd_address_port(address), fault.text);
}

pd_descriptor pd_socket_accept(pd_descriptor listener)
{
    pd_descriptor accepted = accept(listener, NULL, NULL);
    if (accepted == PD_NO_DESCRIPTOR ||
        (pd_socket_adopt(accepted) && pd_socket_set(accepted, IPPROTO_TCP, TCP_NODELAY, 1)))
        return accepted;
    pd_socket_close(accepted);
    return PD_NO_DESCRIPTOR;
}

void pd_socket_widen(pd_descriptor socket)
{
    pd_socket_set(socket, SOL_SOCKET, SO_RCVBUF, SERVER_BUFFER_BYTES);
    pd_socket_set_send_buffer(socket, SERVER_BUFFER_BYTES);
}

void pd_socket_set_send_buffer(pd_descriptor socket, uint32_t bytes)
{
    pd_socket_set(socket, SOL_SOCKET, SO_SNDBUF, (int)bytes);
}

pd_watch pd_watch_for_reading(pd_descriptor socket)
{
    return (pd_watch){.socket = socket, .wanted = POLLIN};
}

void pd_sockets_wait(pd_watch *watches, uint32_t count, uint32_t timeout_ms)
{
    PD_POLL((struct pollfd *)(void *)watches, count, (int)timeout_ms);
}
