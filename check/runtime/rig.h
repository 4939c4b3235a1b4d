/* What the tests of the core share: kernels as scythe-cc would leave them in an object, a queue on each recording
   device, and a handler that counts. */
#ifndef RIG_H
#define RIG_H

#include "check/runtime/recorder.h"
#include "check/suites.h"

#include <scythe.h>
#include <scythe/module.h>

/* ---- kernels.c; `i` is the work-item's place in the whole grid ---- */

/* data[i] = stirred(data[i], salt) */
void stir(uint32_t salt, uint32_t *data);
/* to[i] = stirred(from[i], 1) */
void derive(const uint32_t *from, uint32_t *to);
/* The same, but it fails with "forbidden" at guard.c:7 where from[i] is `value`. */
void guard(uint32_t value, const uint32_t *from, uint32_t *to);
/* data[i] += i + 1 */
void number(uint32_t *data);
/* data[i] = sy_local_id(0) */
void number_in_group(uint32_t *data);
/* data[i] += data[i] */
void twice(double *data);
/* *pointers[i] = 1 */
void follow(uint32_t *const *pointers);

/* Steps do not commute, so any change of order shows. */
static inline uint32_t stirred(uint32_t value, uint32_t salt)
{
    return value * 31 + salt;
}

/* Tests may damage these between kernels_build and registering them. */
extern sy_module_info kernels_module;
extern sy_image_info kernels_image;
void kernels_build(void);

/* ---- rig.c ---- */

/* On fake:0, fake:1 and the CPU. */
extern sy_queue *gpu, *other_gpu, *cpu;

/* Has each test start with all of the above, and end with no report that it did not expect. */
void rig_attach(TCase *tests);

/* Asserts that the handler ran once since the last call, with this status and a message that holds `words`. */
#define assert_reported(status, words) ck_assert_str_eq(rig_compare_report(status, words), "")
const char *rig_compare_report(sy_status status, const char *words);

#define assert_ok(call) ck_assert_msg((call) == SY_OK, "%s: %s", #call, sy_last_error())

/* A buffer that wraps 0, 1, 2... */
sy_buffer *rig_wrap_counting(uint32_t *data, size_t count);
/* Reads one element through a host access, which must succeed. */
uint32_t rig_peek(sy_buffer *buffer, size_t index);

#endif
