/* Types and constants as pieces, and the record of what each value became. */
#include "tools/import/translator.h"

static const char *take_message(translator *t, char *message)
{
    const char *copy = ir_format(t->context, "%s", message + strspn(message, " "));
    LLVMDisposeMessage(message);
    return copy;
}

void refuse_unknown(translator *t, LLVMValueRef value)
{
    refuse(t, "a kernel cannot use what LLVM calls '%.200s'", take_message(t, LLVMPrintValueToString(value)));
}

/* ---- types ---- */

uint64_t member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef aggregate, uint64_t index)
{
    bool is_struct = LLVMGetTypeKind(aggregate) == LLVMStructTypeKind;
    return is_struct ? LLVMStructGetTypeAtIndex(aggregate, index) : LLVMGetElementType(aggregate);
}

uint64_t member_offset(translator *t, LLVMTypeRef aggregate, uint64_t index)
{
    if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(t->layout, aggregate, index);
    return index * LLVMABISizeOfType(t->layout, LLVMGetElementType(aggregate));
}

static void add_fields(translator *t, field_list *fields, LLVMTypeRef type, uint64_t offset)
{
    static const ir_type scalars[] = {[LLVMHalfTypeKind] = IR_F16,
                                      [LLVMFloatTypeKind] = IR_F32,
                                      [LLVMDoubleTypeKind] = IR_F64,
                                      [LLVMPointerTypeKind] = IR_GENERIC_PTR};
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind < COUNT_OF(scalars) && scalars[kind] != IR_VOID) {
        IR_PUSH(t->context, *fields, (field){scalars[kind], ir_type_bits(scalars[kind]), offset});
    } else if (kind == LLVMIntegerTypeKind) {
        unsigned bits = LLVMGetIntTypeWidth(type);
        for (unsigned done = 0; done < bits; done += 64)
            IR_PUSH(t->context, *fields,
                    (field){limb_type(bits), bits - done < 64 ? bits - done : 64, offset + done / 8});
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        for (uint64_t i = 0; i < member_count(type); i++)
            add_fields(t, fields, member_type(type, i), offset + member_offset(t, type, i));
    } else if (kind != LLVMVoidTypeKind) {
        refuse(t, "a kernel cannot use the type '%s'", take_message(t, LLVMPrintTypeToString(type)));
    }
}

field_list fields_of(translator *t, LLVMTypeRef type)
{
    field_list *fields = map_get(&t->fields, type);
    if (!fields) {
        fields = IR_NEW(t->context, field_list, 1);
        add_fields(t, fields, type, 0);
        map_put(t->context, &t->fields, type, fields);
    }
    return *fields;
}

ir_type scalar_type(translator *t, LLVMTypeRef type)
{
    field_list fields = fields_of(t, type);
    if (fields.count != 1)
        refuse(t, "a kernel cannot use the type '%s' here", take_message(t, LLVMPrintTypeToString(type)));
    return fields.items[0].type;
}

/* ---- pieces ---- */

pieces pieces_new(translator *t, uint32_t count)
{
    return (pieces){IR_NEW(t->context, ir_value *, count), count};
}

pieces one_piece(translator *t, ir_value *value)
{
    pieces result = pieces_new(t, 1);
    result.items[0] = value;
    return result;
}

pieces joined(translator *t, pieces first, pieces second)
{
    pieces result = pieces_new(t, first.count + second.count);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return result;
}

pieces integer_pieces(integer x)
{
    return (pieces){x.limbs, limb_count(x.bits)};
}

ir_value *as_generic(translator *t, ir_value *pointer)
{
    return ir_build(&t->b, IR_SPACE_CAST, IR_GENERIC_PTR, pointer);
}

/* ---- constants ---- */

uint64_t constant_bits(translator *t, LLVMValueRef constant, unsigned first)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(constant));
    unsigned bits = LLVMSizeOfTypeInBits(t->layout, LLVMTypeOf(constant));
    LLVMTypeRef type = LLVMIntTypeInContext(context, bits);
    constant = LLVMConstBitCast(constant, type);
    if (bits > 64) {
        constant = LLVMBuildLShr(t->folder, constant, LLVMConstInt(type, first, false), "");
        constant = LLVMConstTrunc(constant, LLVMInt64TypeInContext(context));
    }
    return LLVMConstIntGetZExtValue(constant);
}

static pieces translate_constant(translator *t, LLVMValueRef constant)
{
    if (LLVMIsAConstantExpr(constant))
        return translate_operation(t, constant);
    if (LLVMIsAGlobalVariable(constant))
        return one_piece(t, translate_variable(t, constant));
    if (LLVMIsAFunction(constant))
        refuse(t, "a kernel cannot take the address of the function '%s'", name_of(constant));

    LLVMTypeRef type = LLVMTypeOf(constant);
    pieces result = NO_PIECES;
    if (member_count(type)) {
        for (uint64_t i = 0; i < member_count(type); i++)
            result = joined(t, result, pieces_of(t, LLVMGetAggregateElement(constant, i)));
        return result;
    }
    bool is_number = LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant);
    if (!is_number && !LLVMIsUndef(constant) && !LLVMIsNull(constant))
        refuse_unknown(t, constant);
    field_list fields = fields_of(t, type);
    result = pieces_new(t, fields.count);
    for (uint32_t i = 0; i < fields.count; i++) {
        /* Only poison stays undefined. Undef may be the unset part of a value whose other bits matter. */
        ir_type piece = fields.items[i].type;
        bool is_undefined = LLVMIsPoison(constant) || (LLVMIsUndef(constant) && ir_is_pointer(piece));
        result.items[i] = is_undefined
                              ? ir_undef(t->kernel, piece)
                              : ir_constant(t->kernel, piece, is_number ? constant_bits(t, constant, i * 64) : 0);
    }
    return result;
}

/* ---- values ---- */

void define_value(translator *t, LLVMValueRef value, pieces translation)
{
    map_put(t->context, &t->values, value, ir_duplicate(t->context, &translation, sizeof translation));
}

pieces pieces_of(translator *t, LLVMValueRef value)
{
    const pieces *known = map_get(&t->values, value);
    if (known)
        return *known;
    if (!LLVMIsAConstant(value))
        refuse_unknown(t, value);

    /* A constant is shared by all the kernel's blocks, so what computes it goes in front of them. */
    ir_builder resume = t->b;
    t->b.block = t->prologue;
    t->b.before = t->prologue->last;
    pieces result = translate_constant(t, value);
    t->b = resume;
    define_value(t, value, result);
    return result;
}

pieces operand_pieces(translator *t, LLVMValueRef user, unsigned index)
{
    return pieces_of(t, LLVMGetOperand(user, index));
}

ir_value *scalar_operand(translator *t, LLVMValueRef user, unsigned index)
{
    pieces operand = operand_pieces(t, user, index);
    if (operand.count != 1)
        refuse_unknown(t, user);
    return operand.items[0];
}

integer integer_operand(translator *t, LLVMValueRef user, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, index));
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return integer_from(&t->b, scalar_operand(t, user, index));
    return (integer){LLVMGetIntTypeWidth(type), operand_pieces(t, user, index).items};
}
