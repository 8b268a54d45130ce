/* examples/run room: a room for bots and players in other processes to join. */
#include "fail.h"
#include "serve.h"

int main(int argc, const char **argv)
{
    options chosen;
    pred_error error;
    const bool good = options_parse(&chosen, PROGRAM_ROOM, argc, argv, &error);
    const int status = good ? serve(&chosen, NULL) : fail_exit(&error);
    options_free(&chosen);
    return status;
}
