// What a generated file includes. Mochi allows all that these warnings are about.
#include "mochi.h"

#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wself-assign"
#pragma GCC diagnostic ignored "-Wunneeded-internal-declaration"
// A fused multiply and add rounds once, and Mochi's rounds twice.
#pragma STDC FP_CONTRACT OFF
#else
// It guesses, and no `try` assigns a variable from outside it: such a one is in a cell.
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// A line of the Mochi file that the last `#line` named.
#define AT(line) __FILE__ ":" #line
