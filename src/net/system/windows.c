#include "net/system/native.h"

#include <bcrypt.h>
#include <stdio.h>

enum { NS_PER_S = 1000000000 };

/* If it fails, so does the first socket, and that says why. */
void pd_system_start(void)
{
    WSADATA version;
    WSAStartup(MAKEWORD(2, 2), &version);
}

void pd_system_stop(void)
{
    WSACleanup();
}

int64_t pd_clock_ns(void)
{
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * NS_PER_S +
           count.QuadPart % rate.QuadPart * NS_PER_S / rate.QuadPart;
}

bool pd_system_entropy(void *bytes, uint32_t size)
{
    return BCryptGenRandom(NULL, bytes, size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

bool pd_is_folder(const char *path)
{
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

void *pd_sparing_sigpipe(void *(*make)(const void *), const void *argument, bool tls)
{
    (void)tls;
    return make(argument);
}

pd_fault pd_system_fault(void)
{
    pd_fault fault;
    int code = WSAGetLastError();
    (void)snprintf(fault.text, sizeof fault.text, "%sWinsock error %d",
                   code == WSAEADDRINUSE ? "in use, " : "", code);
    return fault;
}

void pd_socket_close(pd_descriptor socket)
{
    if (socket != PD_NO_DESCRIPTOR)
        closesocket(socket);
}

bool pd_socket_adopt(pd_descriptor socket)
{
    u_long on = 1;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle. */
    SetHandleInformation((HANDLE)socket, HANDLE_FLAG_INHERIT, 0);
    return ioctlsocket(socket, (long)FIONBIO, &on) == 0;
}

int pd_socket_unsent(pd_descriptor socket)
{
    (void)socket;
    return -1;
}

/* The system chooses the address that a reply comes from. */
void pd_socket_learn_local_addresses(pd_descriptor socket, bool ipv6)
{
    (void)socket;
    (void)ipv6;
}

int pd_datagram_receive(pd_descriptor socket, pd_route *route, void *data, uint32_t capacity)
{
    int address_size = sizeof route->remote.words;
    int size =
        recvfrom(socket, data, (int)capacity, 0, pd_native_address(&route->remote), &address_size);
    if (size < 0)
        return WSAGetLastError() == WSAEWOULDBLOCK ? -1 : 0;
    route->remote.size = (uint32_t)address_size;
    return size;
}

void pd_datagram_send(pd_descriptor socket, const pd_route *route, const void *data, uint32_t size)
{
    sendto(socket, data, (int)size, 0, pd_native_address(&route->remote), (int)route->remote.size);
}
