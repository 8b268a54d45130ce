#define _POSIX_C_SOURCE 200809L
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot(const char *verb, const char *path, const char *why, pred_error *error)
{
    error->result = PRED_ERROR_ARGUMENT;
    (void)snprintf(error->message, sizeof error->message, "Cannot %s %.160s: %s.", verb, path, why);
    return false;
}

bool file_map(const char *path, mapped_file *file, pred_error *error)
{
    struct stat about = {0};
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    bool good = descriptor >= 0 && fstat(descriptor, &about) == 0;
    *file = (mapped_file){0};
    if (good && S_ISREG(about.st_mode) && about.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        good = bytes != MAP_FAILED;
        if (good)
            *file = (mapped_file){bytes, (size_t)about.st_size};
    }
    if (!good)
        cannot("read", path, strerror(errno), error);
    else if (!S_ISREG(about.st_mode))
        good = cannot("read", path, "it is not a plain file", error);
    if (descriptor >= 0)
        close(descriptor);
    return good;
}

void file_unmap(const mapped_file *file)
{
    if (file->bytes)
        munmap(file->bytes, file->size);
}

bool file_cannot_write(const char *path, int why, pred_error *error)
{
    return cannot("write", path, strerror(why), error);
}

bool file_write(const char *path, const char *mode, const char *text, pred_error *error)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return file_cannot_write(path, errno, error);
    const bool written = fputs(text, file) >= 0;
    return (fclose(file) == 0 && written) || file_cannot_write(path, errno, error);
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (!a || !b)
        return false;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
