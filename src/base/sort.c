#include "base/sort.h"

#include <stdbool.h>

static bool ranks_before(pd_ranked a, pd_ranked b)
{
    return a.key < b.key || (a.key == b.key && a.index < b.index);
}

static void sift_down(pd_ranked *heap, uint32_t count, uint32_t at)
{
    pd_ranked item = heap[at];
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && ranks_before(heap[child], heap[child + 1]))
            child++;
        if (!ranks_before(item, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

void pd_sort(pd_ranked *items, uint32_t count)
{
    uint32_t ordered = 1;
    while (ordered < count && ranks_before(items[ordered - 1], items[ordered]))
        ordered++;
    if (ordered >= count)
        return;
    for (uint32_t at = count / 2; at-- > 0;)
        sift_down(items, count, at);
    while (count-- > 1) {
        pd_ranked last = items[count];
        items[count] = items[0];
        items[0] = last;
        sift_down(items, count, 0);
    }
}

double pd_median(double *numbers, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        double number = numbers[i];
        uint32_t at = i;
        for (; at > 0 && numbers[at - 1] > number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
    }
    return count ? numbers[count / 2] : 0;
}
