#include "spirv/ir/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16, CHUNK_BYTES = 32 << 10 };

struct ir_chunk {
    struct ir_chunk *next;
    size_t used, capacity;
    _Alignas(ALIGNMENT) char bytes[];
};

ir_outcome ir_try(ir_context *context, void (*work)(void *user), void *user)
{
    jmp_buf exit, *outer = context->exit;
    context->exit = &exit;
    if (setjmp(exit) == 0) {
        work(user);
        context->outcome = IR_OK;
    }
    context->exit = outer;
    return context->outcome;
}

void ir_fail(ir_context *context, ir_outcome outcome, const char *format, ...)
{
    /* An argument may be the context's earlier message. */
    char message[sizeof context->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->message, message, sizeof message);
    context->outcome = outcome;
    longjmp(*context->exit, 1);
}

void ir_context_release(ir_context *context)
{
    while (context->chunks) {
        struct ir_chunk *chunk = context->chunks;
        context->chunks = chunk->next;
        free(chunk);
    }
}

static _Noreturn void run_out(ir_context *context)
{
    ir_fail(context, IR_NO_MEMORY, "the kernel compiler ran out of memory");
}

/* A large request gets a chunk to itself, behind the current one, whose room is then not lost. */
static struct ir_chunk *add_chunk(ir_context *context, size_t bytes)
{
    bool is_large = bytes > CHUNK_BYTES / 4;
    size_t capacity = is_large ? bytes : CHUNK_BYTES;
    struct ir_chunk *chunk = calloc(1, sizeof *chunk + capacity);
    if (!chunk)
        run_out(context);
    struct ir_chunk **link = is_large && context->chunks ? &context->chunks->next : &context->chunks;
    chunk->capacity = capacity;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

void *ir_allocate(ir_context *context, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        run_out(context);
    bytes = ir_align_up(bytes, ALIGNMENT);
    struct ir_chunk *chunk = context->chunks;
    if (!chunk || chunk->capacity - chunk->used < bytes)
        chunk = add_chunk(context, bytes);
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

void *ir_duplicate(ir_context *context, const void *data, size_t bytes)
{
    void *copy = ir_allocate(context, 1, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

void *ir_grow(ir_context *context, const void *items, uint32_t *capacity, size_t size)
{
    if (*capacity > UINT32_MAX / 2)
        run_out(context);
    uint32_t larger = *capacity ? 2 * *capacity : 2;
    void *moved = ir_allocate(context, larger, size);
    if (*capacity)
        memcpy(moved, items, *capacity * size);
    *capacity = larger;
    return moved;
}

ir_text ir_text_new(ir_context *context)
{
    return (ir_text){.context = context, .chars = ir_allocate(context, ALIGNMENT, 1), .capacity = ALIGNMENT};
}

static void append_list(ir_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(text->chars + text->length, text->capacity - text->length, format, again);
    va_end(again);
    if (length < 0)
        run_out(text->context);
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * text->length + length + 1;
        text->chars = memcpy(ir_allocate(text->context, text->capacity, 1), text->chars, text->length);
        vsnprintf(text->chars + text->length, text->capacity - text->length, format, arguments);
    }
    text->length += length;
}

void ir_append(ir_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(text, format, arguments);
    va_end(arguments);
}

char *ir_format(ir_context *context, const char *format, ...)
{
    ir_text text = ir_text_new(context);
    va_list arguments;
    va_start(arguments, format);
    append_list(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}
