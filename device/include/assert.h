// The C library's header defines `assert` anew each time. Once kernel_operator.h is in, this restores Ascend C's,
// which takes a message and stops only the core. It has no include guard, like the header it wraps.
#pragma GCC system_header

#include_next <assert.h>

#ifdef GLASSCORE_ASSERT
#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(condition, ...) GLASSCORE_ASSERT(#condition, condition, ##__VA_ARGS__)
#endif
#endif
