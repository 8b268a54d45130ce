/* What was sent to a peer and has not left this machine. Bytes that are on their way do not count,
 * so a long round trip is no backlog. */
#include "net/ws/ws.h"

bool pd_ws_has_backlog(const pd_ws_socket *socket)
{
    if (socket->outbox.used || lws_partial_buffered(socket->wsi))
        return true;
    int unsent = pd_socket_unsent(lws_get_socket_fd(socket->wsi));
    return unsent < 0 ? lws_send_pipe_choked(socket->wsi) : unsent > 0;
}

void pd_ws_bound_backlog(const pd_peer *peer)
{
    const pd_ws_socket *socket = peer->own;
    pd_descriptor descriptor = lws_get_socket_fd(socket->wsi);
    /* A fixed buffer also caps what is on its way, so it is only for where nothing else bounds it.
     */
    if (!peer->hub->plan.server || pd_socket_unsent(descriptor) < 0)
        pd_socket_set_send_buffer(descriptor, socket->outbox.capacity / 2); /* Linux doubles it. */
}
