#pragma once
#include <ll/base.h>

#define LC_CTYPE 0
#define LC_NUMERIC 1
#define LC_TIME 2
#define LC_COLLATE 3
#define LC_ALL 6

__LL_BEGIN_C
char *setlocale(int, const char *);
__LL_END_C

#ifdef __cplusplus
namespace std { using ::setlocale; }
#endif
