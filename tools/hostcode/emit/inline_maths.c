/* The functions that kernels spend their time in, as code that needs no call and spills no register. */
#include "tools/hostcode/emit/emitter.h"

LLVMValueRef inline_maths(emitter *e, const ir_value *value, LLVMValueRef x)
{
    if (value->op == IR_RSQRT)
        return binary(e, LLVMFDiv, real(LLVMTypeOf(x), 1), simple_intrinsic(e, "llvm.sqrt", VALUES(x)));
    if (value->op == IR_ROUND)
        return simple_intrinsic(e, "llvm.round", VALUES(x));
    return NULL;
}
