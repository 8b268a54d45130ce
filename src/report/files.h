/* Recordings and reports on disk. Each function that fails gives a whole sentence. */
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include <pred/base.h>

typedef struct mapped_file {
    void *bytes; /* Null if it is empty. */
    size_t size;
} mapped_file;

bool file_map(const char *path, mapped_file *file, pred_error *error);
void file_unmap(const mapped_file *file);

/* `mode` is fopen's. */
bool file_write(const char *path, const char *mode, const char *text, pred_error *error);

/* Always false. `why` is an errno. */
bool file_cannot_write(const char *path, int why, pred_error *error);

/* Whether writing one would overwrite the other. Either may be null. */
bool file_is_same(const char *a, const char *b);

#endif
