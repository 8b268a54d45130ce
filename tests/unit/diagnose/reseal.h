/* Lets a changed recording past the checksums, to what reads its entries. */
#ifndef TESTS_UNIT_DIAGNOSE_RESEAL_H
#define TESTS_UNIT_DIAGNOSE_RESEAL_H

#include <stddef.h>
#include <stdint.h>

/* Gives each entry the checksums that fit it, as far as the lengths lead. */
void reseal(uint8_t *bytes, size_t size);

#endif
