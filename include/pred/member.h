/* How PRED_FIELD checks a member's C type. Nothing here is for hosts to use.
 *
 * The member's type is sorted into a class, and each class has the set of pred_types that can read
 * it. A misfit sets the top bit of the field's size, which pred_game_check reports by name. Bytes,
 * and structs of the host's, may hold anything, so only their size is checked. */
#ifndef PRED_MEMBER_H
#define PRED_MEMBER_H

#include <pred/base.h>

#define PRED_MISFIT_ 0x80000000U

#define PRED_ANY_ 1
#define PRED_FLOATS_ 2
#define PRED_VEC2S_ 3
#define PRED_VEC3S_ 4
#define PRED_DOUBLES_ 5
#define PRED_INTEGERS_ 6
#define PRED_TEXTS_ 7 /* An array of char arrays, of which PRED_TEXT would read the first. */
#define PRED_POINTER_ 8

/* X(C type, class) for each type that is known, and so for arrays of it. */
#define PRED_EACH_CLASS_(X)                                                                        \
    X(float, PRED_FLOATS_)                                                                         \
    X(pred_quat, PRED_FLOATS_)                                                                     \
    X(pred_vec2, PRED_VEC2S_)                                                                      \
    X(pred_vec3, PRED_VEC3S_)                                                                      \
    X(double, PRED_DOUBLES_)                                                                       \
    X(bool, PRED_INTEGERS_)                                                                        \
    X(short, PRED_INTEGERS_)                                                                       \
    X(unsigned short, PRED_INTEGERS_)                                                              \
    X(int, PRED_INTEGERS_)                                                                         \
    X(unsigned, PRED_INTEGERS_)                                                                    \
    X(long, PRED_INTEGERS_)                                                                        \
    X(unsigned long, PRED_INTEGERS_)                                                               \
    X(long long, PRED_INTEGERS_)                                                                   \
    X(unsigned long long, PRED_INTEGERS_)

#ifdef __cplusplus
extern "C++" {
template <typename T> struct pred_class_ {
    enum { value = PRED_ANY_ };
};
template <typename T> struct pred_class_<const T> : pred_class_<T> {
};
template <typename T, size_t N> struct pred_class_<T[N]> : pred_class_<T> {
};
template <typename T, size_t N> struct pred_class_<const T[N]> : pred_class_<T> {
};
template <typename T> struct pred_class_<T *> {
    enum { value = PRED_POINTER_ };
};
template <size_t N, size_t M> struct pred_class_<char[N][M]>
{
    enum { value = N > 1 ? PRED_TEXTS_ : PRED_ANY_ };
};
#define PRED_CLASS_CASE_(Type, kind)                                                               \
    template <> struct pred_class_<Type> {                                                         \
        enum { value = (kind) };                                                                   \
    };
PRED_EACH_CLASS_(PRED_CLASS_CASE_)
}
#define PRED_CLASS_(member) ((int)pred_class_<decltype(member)>::value)
#elif defined(__GNUC__) || __STDC_VERSION__ >= 201112L
#ifdef __GNUC__
#define PRED_GENERIC_ __extension__ _Generic
#else
#define PRED_GENERIC_ _Generic
#endif
/* An array decays to a pointer, so only the member's address tells a real pointer from it. */
/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none. */
#define PRED_CLASS_CASE_(Type, kind) Type: (kind), Type *: (kind), Type (*)[]: (kind),
#define PRED_CLASS_(member)                                                                        \
    (PRED_GENERIC_(&(member), void **: 1, const void **: 1, char **: 1, const char **: 1,          \
                   float **: 1, const float **: 1, default: 0)                                     \
         ? PRED_POINTER_                                                                           \
         : PRED_GENERIC_((member), PRED_EACH_CLASS_(PRED_CLASS_CASE_)                              \
                         char (*)[]: PRED_TEXTS_, default: PRED_ANY_))
/* clang-format on */
#else
#define PRED_CLASS_(member) PRED_ANY_
#endif

/* Sets of pred_types. Those made of floats come first in the enum, through PRED_ANGLE. */
#define PRED_SET_(type) (1UL << (type) % 32)
#define PRED_REALS_ (2 * PRED_SET_(PRED_ANGLE) - 1)
#define PRED_FLAT_ (PRED_SET_(PRED_VEC2) | PRED_SET_(PRED_POSITION2) | PRED_SET_(PRED_VELOCITY2))
#define PRED_SOLID_ (PRED_SET_(PRED_VEC3) | PRED_SET_(PRED_POSITION) | PRED_SET_(PRED_VELOCITY))
#define PRED_IF_(kind, wanted, types) ((unsigned long)((kind) == (wanted)) * (types))

/* The pred_types that can read a class. PRED_U8 takes any value as its bytes, and PRED_U64 a
 * pointer as its number. */
#define PRED_READERS_(kind)                                                                        \
    (PRED_SET_(PRED_U8) | PRED_IF_(kind, PRED_ANY_, ~0UL) |                                        \
     PRED_IF_(kind, PRED_FLOATS_, PRED_REALS_ & ~PRED_SET_(PRED_DOUBLE)) |                         \
     PRED_IF_(kind, PRED_VEC2S_, PRED_FLAT_ | PRED_SET_(PRED_FLOAT) | PRED_SET_(PRED_ANGLE)) |     \
     PRED_IF_(kind, PRED_VEC3S_, PRED_SOLID_ | PRED_SET_(PRED_FLOAT) | PRED_SET_(PRED_ANGLE)) |    \
     PRED_IF_(kind, PRED_DOUBLES_, PRED_SET_(PRED_DOUBLE)) |                                       \
     PRED_IF_(kind, PRED_INTEGERS_, ~PRED_REALS_ & ~PRED_SET_(PRED_TEXT)) |                        \
     PRED_IF_(kind, PRED_TEXTS_, PRED_SET_(PRED_I8)) |                                             \
     PRED_IF_(kind, PRED_POINTER_, PRED_SET_(PRED_U64)))

/* The extra step makes MSVC's older preprocessor split the arguments. */
#define PRED_EXPAND_(tokens) tokens
#define PRED_FIRST_(first, ...) first
#define PRED_SIZE_AS_(member, ...)                                                                 \
    ((uint32_t)sizeof(member) |                                                                    \
     PRED_MISFIT_ * !(PRED_READERS_(PRED_CLASS_(member)) &                                         \
                      PRED_SET_(PRED_EXPAND_(PRED_FIRST_(__VA_ARGS__, 0)))))

#endif
