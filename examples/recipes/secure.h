#ifndef RECIPES_SECURE_H
#define RECIPES_SECURE_H

#include <pred/quic.h>

enum { URL_SIZE = 256 };

/* `address` is what to bind, and `host` the name or address that players reach it by. */
pred_result secure_listen(const char *address, const char *host, pred_quic **server,
                          char url[URL_SIZE], pred_error *error);

#endif
