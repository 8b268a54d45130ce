#include "net/enet/screen.h"

#include <stddef.h>
#include <string.h>

/* 0 for a command that is not allowed. */
static const size_t command_sizes[ENET_PROTOCOL_COMMAND_MASK + 1] = {
    [ENET_PROTOCOL_COMMAND_ACKNOWLEDGE] = sizeof(ENetProtocolAcknowledge),
    [ENET_PROTOCOL_COMMAND_CONNECT] = sizeof(ENetProtocolConnect),
    [ENET_PROTOCOL_COMMAND_VERIFY_CONNECT] = sizeof(ENetProtocolVerifyConnect),
    [ENET_PROTOCOL_COMMAND_DISCONNECT] = sizeof(ENetProtocolDisconnect),
    [ENET_PROTOCOL_COMMAND_PING] = sizeof(ENetProtocolPing),
    [ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED] = sizeof(ENetProtocolSendUnsequenced),
    [ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT] = sizeof(ENetProtocolBandwidthLimit),
    [ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE] = sizeof(ENetProtocolThrottleConfigure),
};

static size_t read_16(const enet_uint8 *at)
{
    return (size_t)at[0] << 8 | at[1];
}

/* ENet drops a message that is behind its window of 1,024, however slightly. So the window is put
 * where the message is. A duplicate then gets through, as it may on datagrams. */
static void open_window(ENetPeer *peer, size_t group)
{
    peer->incomingUnsequencedGroup =
        (enet_uint16)(group - group % ENET_PEER_UNSEQUENCED_WINDOW_SIZE);
    memset(peer->unsequencedWindow, 0, sizeof peer->unsequencedWindow);
}

/* ENet ignores a peer whose address has changed. Nothing proves that this is that peer, so it is
 * not followed, but told at once to connect again. The answer is no longer than its cause. */
static void dismiss_sender(const ENetHost *host, const ENetPeer *peer)
{
    const size_t id = peer->outgoingPeerID | (size_t)peer->outgoingSessionID
                                                 << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    enet_uint8 notice[offsetof(ENetProtocolHeader, sentTime) + sizeof(ENetProtocolDisconnect)] = {
        (enet_uint8)(id >> 8), (enet_uint8)id,
        ENET_PROTOCOL_COMMAND_DISCONNECT | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};
    enet_socket_send(host->socket, &host->receivedAddress,
                     &(ENetBuffer){.data = notice, .dataLength = sizeof notice}, 1);
}

static bool screen_messages(ENetHost *host, ENetPeer *peer, size_t first_group)
{
    if (peer->address.host == host->receivedAddress.host &&
        peer->address.port == host->receivedAddress.port) {
        open_window(peer, first_group);
        return true;
    }
    if (peer->state == ENET_PEER_STATE_CONNECTED && host->peerCount > 1) /* On a server. */
        dismiss_sender(host, peer);
    return false;
}

bool pd_enet_screen(ENetHost *host, size_t *id)
{
    const enet_uint8 *data = host->receivedData;
    size_t end = host->receivedDataLength;
    size_t at = offsetof(ENetProtocolHeader, sentTime);
    if (end < at)
        return false;
    *id = read_16(data) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (read_16(data) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)
        at = sizeof(ENetProtocolHeader);
    const enet_uint8 *first_message = NULL;
    while (at < end) {
        unsigned command = data[at] & ENET_PROTOCOL_COMMAND_MASK;
        size_t size = command_sizes[command];
        if (!size || size > end - at)
            return false;
        if (command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
            size += read_16(data + at + offsetof(ENetProtocolSendUnsequenced, dataLength));
            first_message = first_message ? first_message : data + at;
        }
        at += size;
    }
    if (at != end || !first_message || *id >= host->peerCount)
        return at == end;
    return screen_messages(
        host, &host->peers[*id],
        read_16(first_message + offsetof(ENetProtocolSendUnsequenced, unsequencedGroup)));
}
