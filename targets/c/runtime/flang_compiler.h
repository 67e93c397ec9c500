/* What the code asks of the C compiler: exact arithmetic, and a few hints where it takes them. */
#ifndef FLANG_COMPILER_H
#define FLANG_COMPILER_H

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "flang needs IEEE arithmetic: build without -ffast-math, -Ofast and -ffinite-math-only"
#endif
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#error "flang needs each operation rounded to a double: build with -msse2 -mfpmath=sse"
#endif

/* Every operation rounds once. Each compiler warns about the other's pragma. */
#if defined(__clang__) || !defined(__GNUC__)
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

/* GCC would read two fields that were just written in one wide move, which stalls. And at -O2 it
 * would not unroll a loop over a short constant. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#pragma GCC optimize("no-tree-slp-vectorize", "peel-loops")
#endif

#ifdef __GNUC__
#define FL_UNUSED __attribute__((unused))
#define FL_APART __attribute__((noinline))
#define FL_NO_RETURN __attribute__((noreturn, cold))
#define FL_LIKELY(test) __builtin_expect(!!(test), 1)
#define FL_IS_CONSTANT(value) __builtin_constant_p(value)
#define FL_COPY __builtin_memcpy /* Without <string.h>, whose names a program may want. */
#define FL_COMPARE __builtin_memcmp
#pragma GCC diagnostic ignored "-Woverlength-strings"
/* A program may compare whole numbers in a way that has only one answer. */
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#if defined(__clang__) || __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Winfinite-recursion" /* The limits end it. */
#endif
#else
#include <string.h>
#define FL_UNUSED
#define FL_APART
#define FL_NO_RETURN
#define FL_LIKELY(test) (test)
#define FL_IS_CONSTANT(value) 0
#define FL_COPY memcpy
#define FL_COMPARE memcmp
#endif

/* For a function of a small program. Clang warns if an external one is marked so. */
#if defined(__GNUC__) && !defined(__clang__)
#define FL_MAY_INLINE inline
#else
#define FL_MAY_INLINE
#endif

/* For a loop whose count is small and known once it is inlined. */
#if defined(FL_SMALL_PROGRAM) && !defined(__clang__) && __GNUC__ >= 8
#define FL_UNROLLED _Pragma("GCC unroll 12")
#else
#define FL_UNROLLED
#endif

/* For a path so short that a call would cost more than the work. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define FL_INLINE static inline __attribute__((always_inline))
#else
#define FL_INLINE static inline
#endif

/* GCC follows paths that a static value's count of 0, or its tag, rules out. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wreturn-type" /* It wants a `return` even in an endless loop. */
#endif

#endif
