/* One compilation's memory and its one exit for failure. Nothing in spirv/ frees memory or returns an error code:
   it allocates from a context and gives up through ir_fail. A context belongs to one thread at a time. */
#ifndef IR_CONTEXT_H
#define IR_CONTEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef enum {
    IR_OK,
    IR_INVALID,     /* malformed input, or a fault of our own that the verifier caught */
    IR_UNSUPPORTED, /* well formed, but beyond Scythe or the device */
    IR_NO_MEMORY,
} ir_outcome;

/* All zero is an empty context. */
typedef struct {
    struct ir_chunk *chunks;
    jmp_buf *exit;
    ir_outcome outcome;
    char message[1024];
} ir_context;

/* Runs `work`, which may allocate and fail; on failure the context holds the message. Calls may nest. */
ir_outcome ir_try(ir_context *context, void (*work)(void *user), void *user);
_Noreturn void ir_fail(ir_context *context, ir_outcome outcome, const char *format, ...) PRINTF_LIKE(3);
/* Frees all that was allocated; the context can be used again. */
void ir_context_release(ir_context *context);

/* Zeroed, 16-byte aligned and never NULL. */
void *ir_allocate(ir_context *context, size_t count, size_t size) __attribute__((returns_nonnull));
#define IR_NEW(context, T, count) ((T *)ir_allocate(context, count, sizeof(T)))
void *ir_duplicate(ir_context *context, const void *data, size_t bytes) __attribute__((returns_nonnull));
char *ir_format(ir_context *context, const char *format, ...) PRINTF_LIKE(2);

/* A growing array. All zero is empty; growing moves the items. */
#define IR_LIST(T)                \
    struct {                      \
        __typeof__(T) *items;     \
        uint32_t count, capacity; \
    }
#define IR_PUSH(context, list, ...)                                                                                 \
    do {                                                                                                            \
        if ((list).count == (list).capacity)                                                                        \
            (list).items = (__typeof__((list).items))ir_grow(context, (const void *)(list).items, &(list).capacity, \
                                                             sizeof(*(list).items));                                \
        (list).items[(list).count] = (__VA_ARGS__);                                                                 \
        (list).count++;                                                                                             \
    } while (0)
void *ir_grow(ir_context *context, const void *items, uint32_t *capacity, size_t size) __attribute__((returns_nonnull));

/* Growing text, always terminated. Start one with ir_text_new. */
typedef struct {
    ir_context *context;
    char *chars;
    size_t length, capacity;
} ir_text;

ir_text ir_text_new(ir_context *context);
void ir_append(ir_text *text, const char *format, ...) PRINTF_LIKE(2);

static inline uint64_t ir_align_up(uint64_t offset, uint64_t align)
{
    return (offset + align - 1) / align * align;
}

static inline uint64_t ir_hash(uint64_t hash, uint64_t word)
{
    hash = (hash * 31 + word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

#endif
