/* A button for "something looked wrong just now". */
#include "recipes.h"

#include <stdio.h>

pred_result keep_last_minute(pred_client *client, pred_recorder **recorder)
{
    return pred_recorder_create_flight(client, "build 41", 60, 8 << 20, recorder, NULL);
}

static bool write_to_file(const void *bytes, size_t size, void *file)
{
    return fwrite(bytes, 1, size, file) == size;
}

bool save_last_minute(pred_recorder *recorder, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const pred_result result = pred_recorder_save(recorder, write_to_file, file, NULL);
    return fclose(file) == 0 && result == PRED_OK;
}
