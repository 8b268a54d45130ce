#include "scenario/drawing/drawing.h"

int main(void)
{
    return test_shortcuts() != 0;
}
