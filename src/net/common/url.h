/* The URLs that clients connect to. */
#ifndef PD_NET_URL_H
#define PD_NET_URL_H

#include <pred/base.h>

/* Bytes, with the zero. A path has room for a token in its query. */
enum { PD_HOST_SIZE = 120, PD_PATH_SIZE = 1024 };

enum { PD_HASH_DIGITS = 64 }; /* Of a SHA-256. */

typedef struct pd_url {
    char host[PD_HOST_SIZE]; /* With no brackets. */
    char authority[PD_HOST_SIZE + sizeof "[]:65535" -
                   1];             /* The host and port as they were written. */
    char path[PD_PATH_SIZE];       /* With the query. It starts with a slash. */
    char hash[PD_HASH_DIGITS + 1]; /* Of the server's certificate, in lower case, or empty. */
    uint16_t port;
} pd_url;

/* What follows `scheme` (such as "ws://") in `text`, or null if it has another or is null. */
const char *pd_url_after(const char *text, const char *scheme);

/* Reads host[:port][/path]. A `default_port` of 0 means that one must be given. `name` is the
 * setting that an error speaks of. */
pred_result pd_url_parse(pd_url *url, const char *text, uint16_t default_port, const char *name,
                         pred_error *error);

/* Reads scheme://host:port and no path, for a transport on UDP. */
pred_result pd_url_parse_udp(pd_url *url, const char *text, const char *scheme, const char *name,
                             pred_error *error);

/* Reads quic://host:port[#hash]. */
pred_result pd_url_parse_quic(pd_url *url, const char *text, const char *name, pred_error *error);

/* Reads a whole ws:// or wss:// URL. */
pred_result pd_url_parse_websocket(pd_url *url, const char *text, bool *secure, pred_error *error);

#endif
