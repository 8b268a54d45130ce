/* How a WebSocket was closed, natively or in a browser. */
#ifndef PD_NET_CLOSING_H
#define PD_NET_CLOSING_H

#include "net/common/hub.h"

#include <stdio.h>

enum {
    PD_CLOSE_TEXT = 80,       /* Bytes of the peer's words that are kept. */
    PD_CLOSE_NORMAL = 1000,   /* The status of a close on purpose. */
    PD_CLOSE_NO_STATUS = 1005 /* What a browser reports if there was none. */
};

static inline void pd_describe_close(char line[PD_REASON_SIZE], uint32_t status, const char *text,
                                     size_t size)
{
    char code[sizeof ", with status 4294967295"] = "";
    if (status != PD_CLOSE_NORMAL && status != PD_CLOSE_NO_STATUS)
        (void)snprintf(code, sizeof code, ", with status %u", (unsigned)status);
    (void)snprintf(line, PD_REASON_SIZE, "closed by the peer%s%s%.*s", code, size ? ": " : "",
                   (int)(size < PD_CLOSE_TEXT ? size : PD_CLOSE_TEXT), text);
}

#endif
