#!/bin/bash
# What a kernel may not do is an error at the right place, with the chain of calls.
# shellcheck source=check/commands/cc/common.sh
. "${srcdir:?}/check/commands/cc/common.sh"

cat >bad.c <<'END'
#include <scythe.h>
#include <stdarg.h>
#include <stdlib.h>
int counter;
extern const int elsewhere[];
static int *const handles[] = {&counter};
SY_LOCAL int everywhere[4];
static int odd(int n);
static int even(int n) { return n ? odd(n - 1) : 1; }
static int odd(int n) { return n ? even(n - 1) : 0; }
static void   *inner(void)   {   /* aside */   return   malloc(4); }
static void *outer(void) { return inner(); }
static void release(int *p) { free(p); }
static int sum(int n, ...) { va_list list; va_start(list, n); return va_arg(list, int); }
SY_KERNEL void other(int *p);
SY_KERNEL void k(int *p, int (*f)(int))
{
    *p = even(*p);
    *p = f(1);
    other(p);
    int lengths[*p][2];
    p = outer();
    *p = counter;
    static int calls;
    *p = elsewhere[0];
    *p = *handles[0];
    *p = 0.5L * *p;
    __asm__("");
    SY_LOCAL int tile[2] = {1, 2};
    *p = everywhere[0];
    __attribute__((cleanup(release))) int guard = sum(1, 2);
    *p = atoi("1");
    *p = _Generic(*p, int: counter, default: 0);
}
SY_KERNEL int valued(void) { return 1; }
SY_KERNEL void variadic(int n, ...) {}
#define EIGHT(x) int x##0, int x##1, int x##2, int x##3, int x##4, int x##5, int x##6, int x##7
SY_KERNEL void widest(EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d)) {}
SY_KERNEL void too_wide(EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), int e) {}
END

# said PLACE SEVERITY PATTERN
said() {
    grep -E "^bad.c:$1: $2: .*$3" log || { cat log && false; }
}

is_chain() {
    prints "bad.c:11:57: error: a kernel cannot call 'malloc', which has no definition in this file or its headers
bad.c:12:35: note: in 'inner', called by 'outer'
bad.c:22:9: note: in 'outer', called by kernel 'k'" sh -c 'grep ^bad.c log | grep -A 2 malloc'
}

expect "refusals give status 1" fails_with "20 errors generated" -O2 -c bad.c
expect "and no object" test ! -e bad.o
expect "the chain of calls, with the columns as written" is_chain
while IFS='|' read -r name place pattern; do
    expect "$name" said "$place" error "$pattern"
done <<'END'
mutual recursion|10:36|'even' is recursive
a call through a pointer|19:10|function pointer
a call of a kernel|20:5|the kernel 'other'
a variable-length array|21:9|'lengths'
a mutable variable at file scope|23:10|'counter', which is not const
a mutable static|24:16|'calls', which is not const
a table from another file|25:10|'elsewhere', which has no definition
a table that points at a mutable variable|6:33|'counter'
long double|27:10|long double
inline assembly|28:5|assembly
SY_LOCAL with an initialiser|29:18|'tile' cannot have an initialiser
SY_LOCAL at file scope|30:10|inside a function
a clean-up function|13:31|'free'
va_start|14:44|variable number
the C library's inline functions|32:10|'atoi'
the chosen association of a _Generic|33:28|'counter'
a kernel with a result|35:15|must return void
a variadic kernel|36:16|variable number
33 parameters|39:16|'too_wide' has 33
END

cat >local.c <<'END'
#include <scythe.h>
static int tiled(void) { SY_LOCAL int tile[4]; return tile[0]; }
static int shared(void) { return tiled(); }
SY_KERNEL void k(int *p) { *p = shared(); }
int main(void) { return shared(); }
END
expect "SY_LOCAL in a function that the host calls" fails_with "local.c:2:39: error: the SY_LOCAL variable" -c local.c
expect "with the host's chain" grep "local.c:5:25: note: in 'shared', called by 'main'" log

printf '%s\n' '#include <scythe.h>' 'int step;' 'SY_KERNEL void k(int *p) {' '#pragma omp simd' \
    'for (int i = 0; i < 4; i++) p[i] = step; }' >simd.c
expect "code under an OpenMP directive" fails_with "simd.c:5:36: error" -fopenmp-simd -c simd.c

printf '%s\n' '#include <scythe.h>' 'SY_KERNEL void k(int *p) {' 'goto *(*p ? &&a : &&b); a: ++*p; b:; }' >jump.c
expect "a computed goto" fails_with "jump.c:3:1: error: a kernel cannot use a computed goto" -c jump.c

cat >launcher.cpp <<'END'
#include <scythe.h>
extern "C" SY_KERNEL void elsewhere(int *p);
void launch(sy_queue *q, sy_buffer *b) { sy_launch(q, elsewhere, sy_range(1), sy_write(b)); }
#ifdef DEFINES
namespace inner { template <class T> SY_KERNEL void here(T *p) { *p = 1; } }
void elsewhere(int *p) { *p = 1; }
#endif
END
expect "C++ may declare and launch a kernel" prints "" scythe-cc -c launcher.cpp
expect "but not define one" fails_with "launcher.cpp:6:6: error: the kernel 'elsewhere' is defined in C++" \
    -DDEFINES -c launcher.cpp
expect "nor a template of one" grep "launcher.cpp:5:53: error: the kernel 'here'" log

cat >layout.c <<'END'
#include <scythe.h>
struct three { char bytes[3]; };
struct holder { int first; _Atomic struct three second; char third; };
SY_KERNEL void aligned(max_align_t *p) { p[1] = p[0]; }
SY_KERNEL void atomic(struct holder *p) { p->third = 1; }
END
expect "max_align_t" fails_with "layout.c:4:37: error: a kernel cannot use 'max_align_t', whose layout" -c layout.c
expect "an _Atomic struct" grep "layout.c:5:38: error: a kernel cannot use 'struct holder'" log
expect "-fsyntax-only refuses too" fails_with "layout.c:4:37: error" -fsyntax-only layout.c
expect "-w and -Wfatal-errors hide no kernel" fails_with "layout.c:4:37: error" -w -Wfatal-errors -c layout.c
expect "no temporary file is left" leaves_nothing
