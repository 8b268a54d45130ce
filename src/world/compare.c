#include "world/compare.h"

#include "base/maths.h"
#include "world/field.h"

#include <string.h>

#if defined(__GNUC__) && defined(__x86_64__)
#define SCREEN_INLINE __attribute__((always_inline)) inline
#define SCREEN_WIDE __attribute__((target("avx2")))
#define SCREEN_CAN_BE_WIDE() (__builtin_cpu_supports("avx2") != 0)
#else
#define SCREEN_INLINE inline
#define SCREEN_WIDE
#define SCREEN_CAN_BE_WIDE() false
#endif

static float tolerance_of(const pred_field *field, const pd_tolerances *tolerances)
{
    if (!tolerances)
        return 0;
    if (field->flags & PRED_FIELD_UNCOMPARED)
        return INFINITY;
    if (field->flags & PRED_FIELD_EXACT || pd_type_of(field->type)->class != PD_REAL)
        return 0;
    float usual = tolerances->number;
    if (field->type == PRED_POSITION || field->type == PRED_POSITION2)
        usual = tolerances->position;
    else if (field->type == PRED_VELOCITY || field->type == PRED_VELOCITY2)
        usual = tolerances->velocity;
    else if (field->type == PRED_ROTATION || field->type == PRED_ANGLE)
        usual = tolerances->rotation;
    return fmaxf(field->tolerance > 0 ? field->tolerance : usual, field->precision);
}

/* How far apart two real elements are. NaN equals NaN, and is infinitely far from all else. */
static double real_distance(uint32_t type, const double a[4], const double b[4])
{
    double apart = 0;
    double opposed = 0;
    for (int i = 0; i < 4; i++) {
        if (a[i] == b[i] || (isnan(a[i]) && isnan(b[i]))) {
            opposed += isfinite(a[i]) ? 4 * a[i] * a[i] : 0;
            continue;
        }
        if (!isfinite(a[i] - b[i]))
            return INFINITY;
        apart += (a[i] - b[i]) * (a[i] - b[i]);
        opposed += (a[i] + b[i]) * (a[i] + b[i]);
    }
    if (type == PRED_ROTATION) /* From the chord, which keeps its precision at small angles. */
        return 4 * asin(fmin(sqrt(fmin(apart, opposed)) / 2, 1));
    return type == PRED_ANGLE ? fabs(remainder(sqrt(apart), 2 * PD_PI)) : sqrt(apart);
}

static pd_likeness compare_element(const pred_field *field, uint32_t element, float tolerance,
                                   const uint8_t *a, const uint8_t *b)
{
    const pd_type *type = pd_type_of(field->type);
    size_t at = field->offset + (size_t)element * type->size;
    pd_likeness unequal = isinf(tolerance) ? PD_CLOSE : PD_APART;
    if (type->class == PD_TEXT)
        return strncmp((const char *)a + at, (const char *)b + at, field->size) ? unequal : PD_SAME;
    if (type->class == PD_FLAG)
        return !a[at] != !b[at] ? unequal : PD_SAME;
    if (memcmp(a + at, b + at, type->size) == 0)
        return PD_SAME;
    if (type->class != PD_REAL)
        return unequal;
    double numbers[2][4];
    pd_field_numbers(field, a, element, numbers[0]);
    pd_field_numbers(field, b, element, numbers[1]);
    return real_distance(field->type, numbers[0], numbers[1]) <= tolerance ? PD_CLOSE : unequal;
}

pd_difference pd_compare_row(const pred_layout *layout, const pd_tolerances *tolerances,
                             const void *a, const void *b)
{
    pd_difference difference = {.likeness = PD_SAME};
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const pred_field *field = &layout->fields[i];
        if (memcmp((const uint8_t *)a + field->offset, (const uint8_t *)b + field->offset,
                   field->size) == 0)
            continue;
        float tolerance = tolerance_of(field, tolerances);
        uint32_t count = field->type == PRED_TEXT ? 1 : field->size / pd_type_of(field->type)->size;
        for (uint32_t element = 0; element < count; element++) {
            pd_likeness likeness = compare_element(field, element, tolerance, a, b);
            if (likeness == PD_APART)
                return (pd_difference){PD_APART, i, element, tolerance};
            difference.likeness = PD_MAX(difference.likeness, likeness);
        }
    }
    return difference;
}

/* How far each float of a field may differ with the whole still within tolerance. Negative sends
 * any difference to the full comparison. */
static float screen_limit(const pred_field *field, const pd_tolerances *tolerances)
{
    const pd_type *type = pd_type_of(field->type);
    if (type->class != PD_REAL || field->type == PRED_DOUBLE)
        return -1;
    float limit = 0.999F * tolerance_of(field, tolerances) / sqrtf(type->numbers);
    return field->type == PRED_ROTATION ? fminf(limit / 2, 0.05F) : limit;
}

pd_screen pd_screen_make(pd_arena *arena, const pred_layout *layout,
                         const pd_tolerances *tolerances)
{
    pd_screen screen = {.words = PD_SCREEN_ROWS * layout->size / 4, .wide = SCREEN_CAN_BE_WIDE()};
    screen.described = PD_TAKE(arena, screen.words, uint32_t);
    screen.limits = PD_TAKE(arena, screen.words, float);
    for (uint32_t row = 0; screen.limits && row < PD_SCREEN_ROWS; row++) {
        for (uint32_t i = 0; i < layout->field_count; i++) {
            const pred_field *field = &layout->fields[i];
            uint32_t at = row * layout->size + field->offset;
            float limit = layout->size % 4 == 0 ? screen_limit(field, tolerances) : -1;
            memset((uint8_t *)screen.described + at, 0xFF, field->size);
            for (uint32_t word = at / 4; word <= (at + field->size - 1) / 4; word++)
                screen.limits[word] = limit;
        }
    }
    return screen;
}

static SCREEN_INLINE uint32_t screen_blocks(const pd_screen *screen, const uint8_t *a,
                                            const uint8_t *b, uint32_t blocks, bool *differs)
{
    const uint32_t *described = screen->described;
    const float *limits = screen->limits;
    /* A block is a multiple of four words; saying so lets compilers vectorise at -O2. */
    size_t words = (size_t)screen->words / 4 * 4;
    for (uint32_t block = 0; block < blocks; block++, a += words * 4, b += words * 4) {
        uint32_t changed = 0;
        uint32_t suspect = 0;
        for (size_t i = 0; i < words; i++) {
            uint32_t bits[2];
            float reals[2];
            memcpy(&bits[0], a + i * 4, 4);
            memcpy(&bits[1], b + i * 4, 4);
            memcpy(&reals[0], a + i * 4, 4);
            memcpy(&reals[1], b + i * 4, 4);
            uint32_t change = (bits[0] ^ bits[1]) & described[i];
            uint32_t within = 0U - (uint32_t)(fabsf(reals[0] - reals[1]) <= limits[i]);
            changed |= change;
            suspect |= change & ~within;
        }
        if (suspect)
            return block;
        *differs |= changed != 0;
    }
    return blocks;
}

static SCREEN_WIDE uint32_t screen_blocks_wide(const pd_screen *screen, const uint8_t *a,
                                               const uint8_t *b, uint32_t blocks, bool *differs)
{
    return screen_blocks(screen, a, b, blocks, differs);
}

uint32_t pd_screen_rows(const pd_screen *screen, const void *a, const void *b, uint32_t count,
                        bool *differs)
{
    uint32_t blocks = count / PD_SCREEN_ROWS;
    return PD_SCREEN_ROWS * (screen->wide ? screen_blocks_wide(screen, a, b, blocks, differs)
                                          : screen_blocks(screen, a, b, blocks, differs));
}
