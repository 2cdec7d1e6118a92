/* An assertion states what the author believes, so findings heed it whatever NDEBUG says. */
#include <ll/base.h>

__LL_BEGIN_C
__LL_ANYWHERE void __assert_fail(void) __LL_NORETURN;
__LL_ANYWHERE void __ll_dropped_check(int ends);
__LL_END_C

#undef assert
#ifdef NDEBUG
#ifdef __cplusplus
#define __LL_DROPPED(ends) (__builtin_is_constant_evaluated() ? (void)0 : __ll_dropped_check(ends))
#else
#define __LL_DROPPED __ll_dropped_check
#endif
#define assert(...) (__LL_DROPPED(0), (__VA_ARGS__) ? (void)0 : __assert_fail(), __LL_DROPPED(1))
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail())
#endif
#ifndef __cplusplus
#define static_assert _Static_assert
#endif
