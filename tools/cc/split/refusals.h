/* Errors in kernels, each with the chain of uses that leads to it. */
#ifndef SPLIT_REFUSALS_H
#define SPLIT_REFUSALS_H

#include "tools/cc/split/source.h"

/* A function or a table, and how a walk came to it. The chain ends at the walk's root, which has no `from`. */
typedef struct chain_link {
    CXCursor declaration;
    CXCursor use; /* in `from` */
    const struct chain_link *from;
} chain_link;

typedef struct {
    CXCursor place;
    const char *message;
    const chain_link *chain; /* starts with what holds the place */
} refusal;

typedef IR_LIST(refusal) refusal_list;

const chain_link *chain_extend(ir_context *context, const chain_link *from, CXCursor use, CXCursor declaration);

/* To the standard error, in clang's form. */
void refusals_print(const source_file *source, const refusal_list *refusals);

#endif
