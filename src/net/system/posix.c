#define _GNU_SOURCE
#define __APPLE_USE_RFC_3542 /* NOLINT(bugprone-reserved-identifier): the system's own switch. */

#include "net/system/native.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/sockios.h>
#endif

#ifdef __APPLE__
enum { SENDS_RAISE_SIGPIPE = true };
#else
enum { SENDS_RAISE_SIGPIPE = false };
#endif

enum { NS_PER_S = 1000000000 };

/* Room for what the system says of a datagram's local address. */
typedef union control_block {
    struct cmsghdr aligned;
    char bytes[64];
} control_block;

void pd_system_start(void)
{
}

void pd_system_stop(void)
{
}

int64_t pd_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

bool pd_system_entropy(void *bytes, uint32_t size)
{
    return getentropy(bytes, size) == 0;
}

bool pd_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void *pd_sparing_sigpipe(void *(*make)(const void *), const void *argument, bool tls)
{
    struct sigaction hosts;
    sigaction(SIGPIPE, NULL, &hosts);
    void *made = make(argument);
    if (hosts.sa_handler != SIG_DFL || !(tls || SENDS_RAISE_SIGPIPE))
        sigaction(SIGPIPE, &hosts, NULL);
    return made;
}

pd_fault pd_system_fault(void)
{
    pd_fault fault;
    pd_text_copy(fault.text, sizeof fault.text, strerror(errno), SIZE_MAX);
    return fault;
}

void pd_socket_close(pd_descriptor socket)
{
    if (socket != PD_NO_DESCRIPTOR)
        close(socket);
}

bool pd_socket_adopt(pd_descriptor socket)
{
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 && fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

/* TCP_NOTSENT_LOWAT would tell the same through poll, but it also makes writes fail, and the rest
 * of a burst would then wait for the host's next call. */
int pd_socket_unsent(pd_descriptor socket)
{
    int unsent = -1;
#ifdef SIOCOUTQNSD
    ioctl(socket, SIOCOUTQNSD, &unsent);
#endif
    (void)socket;
    return unsent;
}

void pd_socket_learn_local_addresses(pd_descriptor socket, bool ipv6)
{
    if (ipv6)
        pd_socket_set(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
#ifdef IP_PKTINFO
    else
        pd_socket_set(socket, IPPROTO_IP, IP_PKTINFO, 1);
#endif
}

/* Where a family's control message and its address each hold the host's number. */
typedef struct address_layout {
    int level, type;
    size_t info_size, in_info, in_address, size;
} address_layout;

static address_layout layout_of(const pd_address *address)
{
    if (pd_address_is_ipv6(address))
        return (address_layout){IPPROTO_IPV6,
                                IPV6_PKTINFO,
                                sizeof(struct in6_pktinfo),
                                offsetof(struct in6_pktinfo, ipi6_addr),
                                offsetof(struct sockaddr_in6, sin6_addr),
                                sizeof(struct in6_addr)};
#ifdef IP_PKTINFO
    if (address->size)
        return (address_layout){IPPROTO_IP,
                                IP_PKTINFO,
                                sizeof(struct in_pktinfo),
                                offsetof(struct in_pktinfo, ipi_spec_dst),
                                offsetof(struct sockaddr_in, sin_addr),
                                sizeof(struct in_addr)};
#endif
    return (address_layout){0};
}

int pd_datagram_receive(pd_descriptor socket, pd_route *route, void *data, uint32_t capacity)
{
    control_block control;
    struct iovec bytes = {data, capacity};
    struct msghdr message = {.msg_name = route->remote.words,
                             .msg_namelen = sizeof route->remote.words,
                             .msg_iov = &bytes,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t size = recvmsg(socket, &message, 0);
    if (size < 0)
        return errno == EAGAIN ? -1 : 0;
    route->remote.size = message.msg_namelen;
    const address_layout layout = layout_of(&route->local);
    const struct cmsghdr *info = CMSG_FIRSTHDR(&message);
    if (info && info->cmsg_level == layout.level && info->cmsg_type == layout.type)
        memcpy((char *)route->local.words + layout.in_address, CMSG_DATA(info) + layout.in_info,
               layout.size);
    return message.msg_flags & MSG_TRUNC ? 0 : (int)size;
}

void pd_datagram_send(pd_descriptor socket, const pd_route *route, const void *data, uint32_t size)
{
    control_block control = {.bytes = {0}};
    struct iovec bytes = {(void *)data, size};
    struct msghdr message = {.msg_name = pd_native_address(&route->remote),
                             .msg_namelen = route->remote.size,
                             .msg_iov = &bytes,
                             .msg_iovlen = 1};
    const address_layout layout = layout_of(&route->local);
    if (layout.size) {
        message.msg_control = &control;
        message.msg_controllen = (socklen_t)CMSG_SPACE(layout.info_size);
        control.aligned.cmsg_level = layout.level;
        control.aligned.cmsg_type = layout.type;
        control.aligned.cmsg_len = (socklen_t)CMSG_LEN(layout.info_size);
        memcpy(control.bytes + CMSG_LEN(0) + layout.in_info,
               (const char *)route->local.words + layout.in_address, layout.size);
    }
    sendmsg(socket, &message, 0);
}
