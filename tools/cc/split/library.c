/* The names of the C library's functions that the importer knows. */
#include "tools/cc/split/library.h"

#include <string.h>

/* Each also with the suffix f. */
static const char maths_functions[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor "
    "fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf "
    "nearbyint nextafter pow remainder remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh "
    "tgamma trunc cimag conj creal";

static const char other_functions[] = "abs labs lgamma_r lgammaf_r llabs memcpy memmove memset printf __assert_fail";

static const char *const built_in_prefixes[] = {"__builtin_", "__atomic_", "__c11_atomic_", "__sync_"};

/* The numbers are glibc's FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL and FP_ZERO. */
static const library_alias aliases[] = {
    {"__printf_chk", "__builtin_printf(", 1},
    {"nan", "__builtin_nan(", 0},
    {"nanf", "__builtin_nanf(", 0},
    {"__fpclassify", "__builtin_fpclassify(0, 1, 4, 3, 2, ", 0},
    {"__fpclassifyf", "__builtin_fpclassify(0, 1, 4, 3, 2, ", 0},
};

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

bool library_has(const char *name)
{
    if (starts_with(name, "__builtin_ia32_"))
        return false;
    for (size_t i = 0; i < COUNT_OF(built_in_prefixes); i++)
        if (starts_with(name, built_in_prefixes[i]))
            return true;
    size_t length = strlen(name);
    return word_is_among(name, length, other_functions) || word_is_among(name, length, maths_functions) ||
           (name[length - 1] == 'f' && word_is_among(name, length - 1, maths_functions)) || library_find_alias(name);
}

bool library_is_wrapper(CXCursor definition)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(definition)) &&
           clang_Cursor_isFunctionInlined(definition) && clang_Cursor_getStorageClass(definition) == CX_SC_Extern;
}

const library_alias *library_find_alias(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].name, name) == 0)
            return &aliases[i];
    return NULL;
}
