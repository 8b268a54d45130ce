#include "net.h"

int main(void)
{
    int failed = test_sim();
#ifdef HAVE_SOCKETS
    failed += test_conformance(NET_SIM_ORDERED) + test_conformance(NET_SIM_DATAGRAM);
#endif
#ifdef HAVE_BROWSER
    failed += test_browser();
#endif
#ifdef HAVE_WS
    failed += test_conformance(NET_WS) + test_conformance(NET_WSS);
    failed += test_conformance(NET_WRAPPED_WS) + test_sockets(NET_WS) + test_sockets(NET_WSS);
    failed += test_ws() + test_ws_backlog(NET_WS) + test_ws_backlog(NET_WSS);
    failed += test_ws_strangers() + test_places(NET_WS) + test_places(NET_WSS);
#endif
#ifdef HAVE_ENET
    failed += test_conformance(NET_ENET) + test_conformance(NET_WRAPPED_ENET);
    failed += test_sockets(NET_ENET) + test_places(NET_ENET) + test_enet();
    failed += test_datagrams(NET_ENET);
#endif
#ifdef HAVE_QUIC
    failed += test_conformance(NET_QUIC) + test_sockets(NET_QUIC) + test_places(NET_PINNED_QUIC);
    failed += test_datagrams(NET_PINNED_QUIC) + test_quic();
#endif
    return failed != 0;
}
