/* With a path as its argument, this writes a recording there for the tests to keep. Each version of
 * the format gets one, and none that has been released is ever replaced. */
#include "courier.h"
#include "suites.h"

static void *allocate(size_t size, void *user)
{
    ledger *books = user;
    if (++books->requests == books->refuses)
        return NULL;
    books->bytes += size;
    return malloc(size);
}

static void release(void *block, size_t size, void *user)
{
    ((ledger *)user)->bytes -= size;
    free(block);
}

pred_allocator ledger_allocator(ledger *books)
{
    return (pred_allocator){allocate, release, books};
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        courier_write(argv[1]);
        return 0;
    }
    return test_cause() + test_check() + test_reader() + test_replay() != 0;
}
