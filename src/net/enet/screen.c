#include "net/enet/screen.h"

#include <stddef.h>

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

bool pd_enet_screen(const ENetHost *host, size_t *id)
{
    const enet_uint8 *data = host->receivedData;
    size_t end = host->receivedDataLength;
    size_t at = offsetof(ENetProtocolHeader, sentTime);
    if (end < at)
        return false;
    *id = read_16(data) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (read_16(data) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)
        at = sizeof(ENetProtocolHeader);
    while (at < end) {
        unsigned command = data[at] & ENET_PROTOCOL_COMMAND_MASK;
        size_t size = command_sizes[command];
        if (!size || size > end - at)
            return false;
        if (command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED)
            size += read_16(data + at + offsetof(ENetProtocolSendUnsequenced, dataLength));
        at += size;
    }
    return at == end;
}
