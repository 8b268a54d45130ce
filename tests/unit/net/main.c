#include "rig.h"

int main(void)
{
    int failed = test_sim();
#ifdef HAVE_SOCKETS
    failed += test_conformance(RIG_SIM_ORDERED) + test_conformance(RIG_SIM_DATAGRAM);
#endif
#ifdef HAVE_BROWSER
    failed += test_browser();
#endif
#ifdef HAVE_WS
    failed += test_conformance(RIG_WS) + test_conformance(RIG_WSS);
    failed += test_conformance(RIG_WRAPPED_WS) + test_sockets(RIG_WS) + test_sockets(RIG_WSS);
    failed += test_ws() + test_ws_strangers();
#endif
#ifdef HAVE_ENET
    failed += test_conformance(RIG_ENET) + test_conformance(RIG_WRAPPED_ENET);
    failed += test_sockets(RIG_ENET) + test_enet();
#endif
    return failed != 0;
}
