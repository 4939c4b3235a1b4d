/* The verifier. Types are checked against the signatures in ops.h. */
#include "spirv/ir/ir.h"

/* Each of these returns what is wrong, or NULL. */
typedef const char *complaint;

static bool fits_letter(char letter, ir_type type)
{
    switch (letter) {
    case 'v':
        return type == IR_VOID;
    case 'b':
        return type == IR_I1;
    case 'w':
        return type == IR_I32;
    case 'l':
        return type == IR_I64;
    case 'g':
        return type == IR_GLOBAL_PTR || type == IR_GENERIC_PTR;
    case 's':
        return type == IR_LOCAL_PTR;
    case 'i':
    case 'B':
        return ir_is_integer(type);
    case 'I':
        return ir_is_integer(type) && type != IR_I1;
    case 'f':
    case 'F':
        return ir_is_float(type);
    case 'p':
    case 'P':
        return ir_is_pointer(type);
    case 'M':
        return type != IR_VOID && type != IR_I1;
    case 'N':
        return !ir_is_pointer(type) && ir_type_bits(type) >= 32;
    default:
        return type != IR_VOID;
    }
}

static bool binds(ir_type bound[], char letter, ir_type type)
{
    if (letter >= 'A' && letter <= 'Z') {
        if (bound[letter - 'A'] != IR_VOID)
            return bound[letter - 'A'] == type;
        bound[letter - 'A'] = type;
    }
    return fits_letter(letter, type);
}

static complaint check_signature(const ir_value *value)
{
    ir_type bound['Z' - 'A' + 1] = {IR_VOID};
    const char *letter = ir_ops[value->op].signature;
    if (!binds(bound, *letter, value->type))
        return "the result has the wrong type";
    letter += 2;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (!*letter)
            return "too many operands";
        if (!binds(bound, *letter, value->operands[i]->type))
            return "an operand has the wrong type";
        letter += *letter != '*';
    }
    return *letter && *letter != '*' ? "too few operands" : NULL;
}

static bool converts_properly(const ir_value *value)
{
    ir_type to = value->type, from = value->operand_count ? value->operands[0]->type : IR_VOID;
    switch (value->op) {
    case IR_TRUNC:
        return to < from;
    case IR_ZEXT:
    case IR_SEXT:
        return to > from;
    case IR_FCONVERT:
        return to != from;
    case IR_BITCAST:
        return ir_type_bits(to) == ir_type_bits(from) && ir_is_float(to) != ir_is_float(from) && !ir_is_pointer(to) &&
               !ir_is_pointer(from);
    case IR_SPACE_CAST:
        return (to == IR_GENERIC_PTR) != (from == IR_GENERIC_PTR);
    default:
        return true;
    }
}

static bool combines_properly(const ir_value *value)
{
    static const bool for_integers[IR_OP_COUNT] = {[IR_ADD] = true,  [IR_AND] = true,  [IR_OR] = true,
                                                   [IR_XOR] = true,  [IR_UMIN] = true, [IR_UMAX] = true,
                                                   [IR_SMIN] = true, [IR_SMAX] = true};
    ir_op combine = value->combine;
    if (ir_is_float(value->operands[value->operand_count - 1]->type))
        return combine == IR_FADD || combine == IR_FMIN || combine == IR_FMAX;
    return combine < IR_OP_COUNT && for_integers[combine];
}

static complaint check_attributes(const ir_kernel *kernel, const ir_value *value)
{
    if (!converts_properly(value))
        return "the conversion cannot join these types";
    if (ir_has(value, IR_COMBINES) && !combines_properly(value))
        return "this type cannot be combined in that way";
    if (ir_has(value, IR_IS_POSITION) && value->dimension >= IR_DIMENSIONS)
        return "there is no such dimension";
    if (ir_has(value, IR_READS | IR_WRITES) && __builtin_popcount(value->align) != 1)
        return "the alignment is not a power of two";
    if ((value->op == IR_PARAM_FIELD || value->op == IR_PARAM_ADDRESS) &&
        (value->index >= kernel->params.count || kernel->params.items[value->index].type != IR_VOID))
        return "the parameter is not a struct";
    return NULL;
}

static complaint check_leaf(const ir_kernel *kernel, const ir_value *leaf)
{
    if (leaf->id >= kernel->leaves.count || kernel->leaves.items[leaf->id] != leaf)
        return "an operand is not among the kernel's leaves";
    if (leaf->op == IR_CONSTANT && ir_is_pointer(leaf->type) && (leaf->bits || !fits_letter('g', leaf->type)))
        return "the only pointer constant is a global or generic null";
    if (leaf->op == IR_VARIABLE) {
        bool is_global = leaf->type == IR_GLOBAL_PTR;
        uint32_t index = leaf->variable->index;
        uint32_t count = is_global ? kernel->module->variables.count : kernel->variables.count;
        if (index >= count ||
            (is_global ? kernel->module->variables.items : kernel->variables.items)[index] != leaf->variable)
            return "a variable belongs to another kernel or module";
    }
    return NULL;
}

static complaint check_use(const ir_kernel *kernel, const ir_value *user, uint32_t i)
{
    const ir_value *operand = user->operands[i];
    if (ir_has(operand, IR_IS_LEAF))
        return check_leaf(kernel, operand);
    const ir_block *home = operand->block;
    if (!home || home->id >= kernel->blocks.count || kernel->blocks.items[home->id] != home)
        return "an operand is not in the kernel";
    bool is_available = user->op == IR_PHI    ? ir_dominates(home, user->incoming[i])
                        : home == user->block ? operand->id < user->id
                                              : ir_dominates(home, user->block);
    return is_available ? NULL : "an operand is not defined on every path to here";
}

static complaint check_place(const ir_value *value)
{
    if (ir_has(value, IR_IS_LEAF))
        return "a leaf stands in a block";
    if (ir_has(value, IR_IS_TERMINATOR) != (value->next == NULL))
        return "a block must end with its only terminator";
    if (!value->next && ir_successor_count(value->block) != (value->op == IR_BRANCH ? 2U : value->op == IR_JUMP))
        return "the block has the wrong number of successors";
    if (value->op != IR_PHI)
        return NULL;
    if (value->previous && value->previous->op != IR_PHI)
        return "a phi follows another kind of instruction";
    /* Tidying left only operands of distinct, real edges. */
    if (!value->operand_count || value->operand_count != value->block->predecessors.count)
        return "a phi needs one operand for each predecessor";
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->type != value->type)
            return "an operand has the wrong type";
    return NULL;
}

static complaint check_instruction(const ir_kernel *kernel, const ir_value *value)
{
    complaint problem = check_place(value);
    for (uint32_t i = 0; i < value->operand_count && !problem; i++)
        problem = check_use(kernel, value, i);
    if (!problem)
        problem = check_signature(value);
    return problem ? problem : check_attributes(kernel, value);
}

void ir_verify(const ir_kernel *kernel)
{
    if (kernel->blocks.items[0]->predecessors.count)
        ir_fail(kernel->context, IR_INVALID, "kernel %s is malformed: its entry has a predecessor", kernel->name);
    IR_EACH_BLOCK (block, kernel) {
        if (!block->first)
            ir_fail(kernel->context, IR_INVALID, "kernel %s is malformed: b%u is empty", kernel->name, block->id);
        IR_EACH_INSTRUCTION (value, block) {
            complaint problem = check_instruction(kernel, value);
            if (problem)
                ir_fail_at(kernel->context, IR_INVALID, value->location,
                           "kernel %s is malformed at %%%u (%s %s) in b%u: %s", kernel->name,
                           value->id - kernel->leaves.count, ir_type_name(value->type), ir_ops[value->op].text,
                           block->id, problem);
        }
    }
}
