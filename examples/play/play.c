/* examples/run play: a window to play in, with a room and bots of its own or in another's room. */
#include "bots/fail.h"
#include "window.h"

#include <stdlib.h>

int main(int argc, const char **argv)
{
    options chosen;
    pred_error error;
    window *opened = options_parse(&chosen, PROGRAM_PLAY, argc, argv, &error)
                         ? window_open(&chosen, false, &error)
                         : NULL;
    const int status = opened ? EXIT_SUCCESS : fail_exit(&error);
    if (opened) {
        while (window_frame(opened))
            continue;
        window_close(opened);
    }
    options_free(&chosen);
    return status;
}
