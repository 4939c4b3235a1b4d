/* Generic pointers for a target that has none. One becomes a 64-bit integer: a global address as it stands, so that
   the host's stored pointers work, or a local or private address with a tag in its top byte. An access tests the tag,
   but only for the spaces whose pointers the kernel ever makes generic. */
#include "spirv/ir/build.h"
#include "spirv/lower/passes.h"

enum { TAG_SHIFT = 56, TAGGED_SPACES = 2 };

/* No address starts with these: the top byte of a real one is all zeros or all ones. */
static const struct {
    ir_type space;
    uint64_t tag;
} tags[TAGGED_SPACES] = {{IR_LOCAL_PTR, 0x20}, {IR_PRIVATE_PTR, 0x40}};

typedef struct {
    bool escapes[IR_TYPE_COUNT]; /* by space */
} tagging;

static uint64_t tag_bits(ir_type space)
{
    for (int i = 0; i < TAGGED_SPACES; i++)
        if (tags[i].space == space)
            return tags[i].tag << TAG_SHIFT;
    return 0;
}

static ir_value *flip_tag(ir_builder *b, ir_value *bits, ir_type space)
{
    return tag_bits(space) ? ir_binary_constant(b, IR_XOR, bits, tag_bits(space)) : bits;
}

static ir_value *tag(ir_builder *b, ir_value *pointer)
{
    return flip_tag(b, ir_build(b, IR_PTR_TO_INT, IR_I64, pointer), pointer->type);
}

static ir_value *untag(ir_builder *b, ir_value *bits, ir_type space)
{
    return ir_build(b, IR_INT_TO_PTR, space, flip_tag(b, bits, space));
}

static ir_value *access_space(ir_builder *b, const ir_value *access, ir_type space)
{
    ir_value *address = untag(b, access->operands[0], space);
    ir_value *copy = ir_build_copy(b, access);
    copy->operands[0] = address;
    return copy;
}

/* Tries the tagged spaces from `first` on, and then the global one. */
static ir_value *dispatch(ir_builder *b, const tagging *t, const ir_value *access, int first)
{
    while (first < TAGGED_SPACES && !t->escapes[tags[first].space])
        first++;
    if (first >= TAGGED_SPACES)
        return access_space(b, access, IR_GLOBAL_PTR);

    ir_value *top_byte = ir_binary_constant(b, IR_LSHR, access->operands[0], TAG_SHIFT);
    ir_if test = ir_begin_if(b, ir_binary_constant(b, IR_EQ, top_byte, tags[first].tag));
    ir_value *here = access_space(b, access, tags[first].space);
    ir_begin_else(b, &test);
    ir_value *elsewhere = dispatch(b, t, access, first + 1);
    ir_end_if(b, &test);
    return access->type == IR_VOID ? here : ir_merge(b, &test, here, elsewhere);
}

/* By now generic values have the type i64, but are still made and used as pointers. */
static ir_value *rewrite(ir_builder *b, ir_value *instruction, void *user)
{
    ir_value *first = instruction->operand_count ? instruction->operands[0] : NULL;
    if (!first)
        return NULL;
    bool gives_bits = instruction->type == IR_I64, takes_bits = first->type == IR_I64;
    switch (instruction->op) {
    case IR_SPACE_CAST:
        return gives_bits ? tag(b, first) : untag(b, first, instruction->type);
    case IR_PTR_TO_INT:
    case IR_INT_TO_PTR:
        return gives_bits && takes_bits ? first : NULL;
    case IR_PTR_ADD:
        return gives_bits ? ir_binary(b, IR_ADD, first, instruction->operands[1]) : NULL;
    default:
        return takes_bits && ir_has(instruction, IR_READS | IR_WRITES) ? dispatch(b, user, instruction, 0) : NULL;
    }
}

static bool retype(ir_kernel *kernel, ir_value *instruction)
{
    bool changed = instruction->type == IR_GENERIC_PTR;
    if (changed)
        instruction->type = IR_I64;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        ir_value **operand = &instruction->operands[i];
        if ((*operand)->type == IR_GENERIC_PTR && ir_has(*operand, IR_IS_LEAF)) {
            *operand = ir_constant(kernel, IR_I64, 0);
            changed = true;
        }
    }
    return changed;
}

bool ir_lower_generic_pointers(const ir_lowering *lowering)
{
    if (lowering->target->has_generic_pointers)
        return false;
    ir_kernel *kernel = lowering->kernel;
    tagging t = {0};
    bool changed = false;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->op == IR_SPACE_CAST && instruction->type == IR_GENERIC_PTR)
                t.escapes[instruction->operands[0]->type] = true;
            changed |= retype(kernel, instruction);
        }
    if (changed) {
        ir_tidy(kernel);
        ir_rewrite(kernel, rewrite, &t);
    }
    return changed;
}
