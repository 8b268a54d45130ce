/* What every fuzzer is made of. */
#ifndef TEST_FUZZ_TARGET_H
#define TEST_FUZZ_TARGET_H

#include <pred/base.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Names the rule and aborts, unless it holds. */
void require(bool holds, const char *rule);

/* Gives every input the same blocks. Fresh pages would take most of a fuzzer's time. */
pred_allocator reusing_allocator(void);

/* Folds bytes, or their absence, into a digest of what a handle shows. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

#endif
