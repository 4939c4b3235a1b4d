/* Atomics and volatile accesses go a lane at a time. One thread runs a whole group, so only global memory needs a lock,
   and what all lanes send to one address is combined first. */
#include "spirv/lower/collectives.h"
#include "tools/hostcode/emit/addresses.h"

static const LLVMAtomicRMWBinOp updates[IR_OP_COUNT] = {
    [IR_ADD] = LLVMAtomicRMWBinOpAdd,   [IR_AND] = LLVMAtomicRMWBinOpAnd,   [IR_OR] = LLVMAtomicRMWBinOpOr,
    [IR_XOR] = LLVMAtomicRMWBinOpXor,   [IR_UMIN] = LLVMAtomicRMWBinOpUMin, [IR_UMAX] = LLVMAtomicRMWBinOpUMax,
    [IR_SMIN] = LLVMAtomicRMWBinOpMin,  [IR_SMAX] = LLVMAtomicRMWBinOpMax,  [IR_FADD] = LLVMAtomicRMWBinOpFAdd,
    [IR_FMIN] = LLVMAtomicRMWBinOpFMin, [IR_FMAX] = LLVMAtomicRMWBinOpFMax,
};

static const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;

static bool is_shared(const ir_value *access)
{
    return access->operands[0]->type == IR_GLOBAL_PTR || access->operands[0]->type == IR_GENERIC_PTR;
}

static LLVMValueRef as_bits(const emitter *e, const ir_value *access, LLVMValueRef x)
{
    return LLVMBuildBitCast(e->b, x, LLVMIntTypeInContext(e->llvm, ir_type_bits(accessed_type(access))), "");
}

static LLVMValueRef mark(const ir_value *access, LLVMValueRef instruction)
{
    if (!ir_has(access, IR_IS_ATOMIC)) {
        LLVMSetVolatile(instruction, true);
    } else if (is_shared(access)) {
        LLVMSetOrdering(instruction, relaxed);
        LLVMSetAlignment(instruction, ir_type_bytes(accessed_type(access)));
    }
    return instruction;
}

static LLVMValueRef update_unshared(emitter *e, const ir_value *access, const LLVMValueRef operands[])
{
    LLVMValueRef old = load(e, LLVMTypeOf(operands[1]), operands[0]), fresh = operands[1];
    if (access->op == IR_ATOMIC_CAS)
        fresh = choose(e, LLVMBuildICmp(e->b, LLVMIntEQ, as_bits(e, access, old), as_bits(e, access, fresh), ""),
                       operands[2], old);
    else if (access->op != IR_ATOMIC_EXCHANGE)
        fresh = combine(e, access->combine, old, fresh);
    store(e, operands[0], fresh);
    return old;
}

/* NULL for a store. */
static LLVMValueRef access_once(emitter *e, const ir_value *access, const LLVMValueRef operands[])
{
    if (access->operand_count == 1)
        return mark(access, load(e, lane_type(e, access->type), operands[0]));
    if (access->op == IR_STORE || access->op == IR_ATOMIC_STORE) {
        mark(access, store(e, operands[0], operands[1]));
        return NULL;
    }
    if (!is_shared(access))
        return update_unshared(e, access, operands);
    if (access->op == IR_ATOMIC_CAS) {
        LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(e->b, operands[0], as_bits(e, access, operands[1]),
                                                      as_bits(e, access, operands[2]), relaxed, relaxed, false);
        return LLVMBuildBitCast(e->b, LLVMBuildExtractValue(e->b, outcome, 0, ""), LLVMTypeOf(operands[1]), "");
    }
    LLVMAtomicRMWBinOp op = access->op == IR_ATOMIC_EXCHANGE ? LLVMAtomicRMWBinOpXchg : updates[access->combine];
    return LLVMBuildAtomicRMW(e->b, op, operands[0], operands[1], relaxed, false);
}

/* ---- many lanes, one address ---- */

static LLVMValueRef identity(const emitter *e, const ir_value *access)
{
    ir_type type = accessed_type(access);
    uint64_t bits = ir_identity(e->plan->kernel, access->combine, type)->bits;
    return LLVMConstBitCast(integer(LLVMIntTypeInContext(e->llvm, ir_type_bits(type)), (int64_t)bits),
                            lane_type(e, type));
}

/* One vector that stands for the values of all active lanes. */
static LLVMValueRef combine_pieces(emitter *e, const ir_value *access)
{
    pieces values = vectors_of(e, access->operands[1]);
    LLVMValueRef total = NULL;
    EACH_PIECE (p, e) {
        LLVMValueRef own = blend(e, p, values.at[p], splat(e, identity(e, access)));
        total = total ? combine(e, access->combine, total, own) : own;
    }
    return total;
}

static LLVMValueRef combine_lanes(emitter *e, ir_op op, LLVMValueRef vector)
{
    for (unsigned half = e->plan->lanes / 2; half; half /= 2)
        vector = combine(e, op, slice(e, vector, 0, half), slice(e, vector, half, half));
    return LLVMBuildExtractElement(e->b, vector, integer(e->i32, 0), "");
}

/* One locked update, and then each lane's old value as if they had taken turns. If that is unused, it is left out. */
static pieces update_together(emitter *e, const ir_value *access, bool is_used)
{
    LLVMValueRef total = combine_lanes(e, access->combine, combine_pieces(e, access));
    LLVMValueRef old = access_once(e, access, VALUES(scalar_of(e, access->operands[0], 0), total));
    if (!is_used)
        return (pieces){0};
    LLVMValueRef running = new_variable(e, LLVMTypeOf(old));
    set(e, running, old);
    lane_loop loop = begin_lanes(e, (pieces[]){vectors_of(e, access->operands[1])}, 1);
    LLVMValueRef seen = get(e, running);
    set(e, running, combine(e, access->combine, seen, loop.operands[0]));
    return end_lanes(e, &loop, seen);
}

pieces emit_atomic(emitter *e, const ir_value *atomic)
{
    pieces operands[SPILL_COUNT - 1] = {0};
    bool is_used = e->slots[atomic->id].is_used;
    if (e->plan->lanes == 1) {
        LLVMValueRef scalars[SPILL_COUNT - 1] = {0};
        for (uint32_t i = 0; i < atomic->operand_count; i++)
            scalars[i] = scalar_of(e, atomic->operands[i], 0);
        return (pieces){{access_once(e, atomic, scalars)}};
    }
    if (ir_has(atomic, IR_COMBINES) && shape_of(e, atomic->operands[0]).spread == IR_UNIFORM &&
        !(is_used && atomic->combine == IR_FADD))
        return update_together(e, atomic, is_used);

    address a = split_address(e, atomic->operands[0]);
    operands[0] = lane_addresses(e, &a);
    for (uint32_t i = 1; i < atomic->operand_count; i++)
        operands[i] = vectors_of(e, atomic->operands[i]);
    lane_loop loop = begin_lanes(e, operands, atomic->operand_count);
    for (uint32_t i = 0; i < atomic->operand_count; i++)
        if (shape_of(e, atomic->operands[i]).spread == IR_UNIFORM)
            loop.operands[i] = scalar_of(e, atomic->operands[i], 0);
    LLVMValueRef old = access_once(e, atomic, loop.operands);
    return end_lanes(e, &loop, is_used ? old : NULL);
}

/* ---- reductions: a total is gathered for as long as the address stays the same ---- */

/* So many floats may come into one lane's sum that it is kept as a double. */
static LLVMValueRef as_total(const emitter *e, const ir_value *reduce, LLVMValueRef x)
{
    return reduce->combine == IR_FADD ? LLVMBuildFPCast(e->b, x, shaped_like(x, lane_type(e, IR_F64)), "") : x;
}

static LLVMValueRef empty_total(const emitter *e, const ir_value *reduce)
{
    LLVMValueRef nothing = as_total(e, reduce, identity(e, reduce));
    return e->plan->lanes > 1 ? splat(e, nothing) : nothing;
}

void make_accumulators(emitter *e)
{
    IR_EACH_BLOCK (block, e->plan->kernel)
        IR_EACH_INSTRUCTION (value, block) {
            if (value->op != IR_REDUCE || !is_shared(value) ||
                !ir_is_uniform_in(&e->plan->uniformity, value->operands[0], block))
                continue;
            LLVMValueRef nothing = empty_total(e, value);
            accumulator sum = {value, new_variable(e, e->pointer), new_variable(e, LLVMTypeOf(nothing))};
            set(e, sum.address, LLVMConstNull(e->pointer));
            set(e, sum.total, nothing);
            IR_PUSH(e->context, e->accumulators, sum);
        }
}

static void flush(emitter *e, const accumulator *sum)
{
    LLVMValueRef pointer = get(e, sum->address), total = get(e, sum->total);
    fork_in_code fork = begin_if(e, LLVMBuildIsNotNull(e->b, pointer, ""));
    if (e->plan->lanes > 1)
        total = combine_lanes(e, sum->reduce->combine, total);
    if (sum->reduce->combine == IR_FADD)
        total = LLVMBuildFPCast(e->b, total, lane_type(e, accessed_type(sum->reduce)), "");
    access_once(e, sum->reduce, VALUES(pointer, total));
    end_if(e, &fork);
    set(e, sum->total, empty_total(e, sum->reduce));
}

void emit_reduce(emitter *e, const ir_value *reduce)
{
    const accumulator *sum = NULL;
    for (uint32_t i = 0; i < e->accumulators.count; i++)
        sum = e->accumulators.items[i].reduce == reduce ? &e->accumulators.items[i] : sum;
    if (!sum) {
        emit_atomic(e, reduce);
        return;
    }
    LLVMValueRef pointer = scalar_of(e, reduce->operands[0], 0);
    fork_in_code fork = begin_if(e, LLVMBuildICmp(e->b, LLVMIntEQ, pointer, get(e, sum->address), ""));
    begin_else(e, &fork);
    flush(e, sum);
    set(e, sum->address, pointer);
    end_if(e, &fork);
    LLVMValueRef more = e->plan->lanes > 1 ? combine_pieces(e, reduce) : scalar_of(e, reduce->operands[1], 0);
    set(e, sum->total, combine(e, reduce->combine, get(e, sum->total), as_total(e, reduce, more)));
}

void flush_accumulators(emitter *e)
{
    for (uint32_t i = 0; i < e->accumulators.count; i++)
        flush(e, &e->accumulators.items[i]);
}
