/* Opens a server on loopback with each installed transport. */
#include <pred/enet.h>
#include <pred/quic.h>
#include <pred/ws.h>

int main(void)
{
    pred_ws *ws = NULL;
    pred_enet *enet = NULL;
    pred_quic *quic = NULL;
    bool bound = pred_quic_listen(NULL, &quic, NULL) == PRED_OK && pred_quic_port(quic) != 0 &&
                 pred_ws_listen(NULL, &ws, NULL) == PRED_OK && pred_ws_port(ws) != 0 &&
                 pred_enet_listen(NULL, &enet, NULL) == PRED_OK && pred_enet_port(enet) != 0;
    pred_quic_destroy(quic);
    pred_enet_destroy(enet);
    pred_ws_destroy(ws);
    return bound ? 0 : 1;
}
