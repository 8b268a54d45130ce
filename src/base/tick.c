#include "base/tick.h"

pred_tick pred_tick_unwrap(uint32_t low, uint32_t bits, pred_tick reference)
{
    uint64_t span = (uint64_t)1 << (bits >= 1 && bits <= 32 ? bits : 32);
    uint64_t ahead = (low - reference) & (span - 1);
    if (ahead > span / 2 && reference >= span - ahead)
        return reference - (span - ahead);
    return reference + ahead;
}
