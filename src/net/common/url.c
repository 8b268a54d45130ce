#include "net/common/url.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WS_PORT = 80, WSS_PORT = 443, MOST_PORT_DIGITS = 5 };

#define DIGITS "0123456789"
#define NAME_LETTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

/* Whatever the locale. */
static char lower_case(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

const char *pd_url_after(const char *text, const char *scheme)
{
    for (; text && *scheme; text++, scheme++)
        if (lower_case(*text) != *scheme)
            return NULL;
    return text;
}

/* Null, or what is wrong. The text is not quoted, since its query may hold a secret. */
static const char *parse(pd_url *url, const char *text, uint16_t default_port)
{
    /* Anything else could add a line to a request. */
    for (const char *at = text; *at; at++)
        if (*at <= ' ' || *at > '~')
            return "has a space or a character that must be percent-encoded";

    bool bracketed = *text == '[';
    const char *host = bracketed ? text + 1 : text;
    size_t length = strspn(host, bracketed ? NAME_LETTERS ":%" : NAME_LETTERS);
    const char *at = host + length;
    if (length == 0 || (bracketed && *at++ != ']'))
        return "has no host";
    if (length >= sizeof url->host)
        return "has too long a host";
    pd_text_copy(url->host, sizeof url->host, host, length);

    unsigned long port = default_port;
    if (*at == ':') {
        size_t digits = strspn(++at, DIGITS);
        port = digits >= 1 && digits <= MOST_PORT_DIGITS ? strtoul(at, NULL, 10) : 0;
        at += digits;
    }
    if (*at && !strchr("/?#", *at))
        return "has more than a host and a port before its path";
    if (port == 0 || port > UINT16_MAX)
        return "needs a port from 1 to 65535";
    url->port = (uint16_t)port;
    pd_text_copy(url->authority, sizeof url->authority, text, (size_t)(at - text));

    if (*at == '/')
        at++;
    length = strcspn(at, "#");
    if (length + 1 >= sizeof url->path)
        return "has too long a path";
    (void)snprintf(url->path, sizeof url->path, "/%.*s", (int)length, at);
    return NULL;
}

pred_result pd_url_parse(pd_url *url, const char *text, uint16_t default_port, const char *name,
                         pred_error *error)
{
    const char *fault = parse(url, text, default_port);
    return fault ? pd_fail(error, PRED_ERROR_SETTING, "%s %s", name, fault) : PRED_OK;
}

pred_result pd_url_parse_udp(pd_url *url, const char *text, const char *scheme, const char *name,
                             pred_error *error)
{
    const char *rest = pd_url_after(text, scheme);
    if (!rest)
        return pd_fail(error, PRED_ERROR_SETTING, "%s must start with %s", name, scheme);
    if (pd_url_parse(url, rest, 0, name, error))
        return PRED_ERROR_SETTING;
    return strcmp(url->path, "/") == 0
               ? PRED_OK
               : pd_fail(error, PRED_ERROR_SETTING, "%s can have no path", name);
}

pred_result pd_url_parse_quic(pd_url *url, const char *text, const char *name, pred_error *error)
{
    *url = (pd_url){0};
    if (pd_url_parse_udp(url, text, "quic://", name, error))
        return PRED_ERROR_SETTING;
    const char *at = strchr(text, '#');
    if (!at)
        return PRED_OK;
    /* Tools print a fingerprint in capitals, with colons. */
    size_t count = 0;
    for (at++;
         *at == ':' || (*at && count < PD_HASH_DIGITS && strchr(DIGITS "abcdef", lower_case(*at)));
         at++)
        if (*at != ':')
            url->hash[count++] = lower_case(*at);
    if (*at || count < PD_HASH_DIGITS)
        return pd_fail(error, PRED_ERROR_SETTING, "%s must have %d hexadecimal digits after its #",
                       name, PD_HASH_DIGITS);
    return PRED_OK;
}

pred_result pd_url_parse_websocket(pd_url *url, const char *text, bool *secure, pred_error *error)
{
    *secure = pd_url_after(text, "wss://") != NULL;
    const char *rest = pd_url_after(text, *secure ? "wss://" : "ws://");
    if (!rest)
        return pd_fail(error, PRED_ERROR_SETTING, "url must start with ws:// or wss://");
    return pd_url_parse(url, rest, *secure ? WSS_PORT : WS_PORT, "url", error);
}
