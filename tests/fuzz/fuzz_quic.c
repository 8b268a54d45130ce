/* Gives a QUIC server any bytes as a stranger's packet, as they are and padded as a first packet
 * must be, and reads them as a URL. Its answers go to its own port, and are never read. */
#include "net/quic/sides.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pred_quic *server;
    require(server || pred_quic_listen(NULL, &server, NULL) == PRED_OK, "a server starts");
    if (size == 0 || size >= PD_QUIC_PACKET_SIZE)
        return 0;
    uint8_t padded[PD_QUIC_PACKET_SIZE] = {0};
    memcpy(padded, data, size);
    const pd_route route = {server->addresses.each[0], server->addresses.each[0]};
    pd_quic_serve_packet(server, &route, data, (uint32_t)size);
    pd_quic_serve_packet(server, &route, padded, sizeof padded);
    require(!server->links->conn, "nobody gets a link without a token of ours");

    pd_url url;
    if (pd_url_parse_quic(&url, (const char *)padded, "url", NULL) == PRED_OK)
        require(strlen(url.hash) == (strchr((const char *)padded, '#') ? PD_HASH_DIGITS : 0),
                "a hash is whole or absent");
    return 0;
}
