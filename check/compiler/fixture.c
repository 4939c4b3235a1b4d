#include "check/compiler/fixture.h"

ir_context fixture_context;

ir_builder fixture_kernel(void)
{
    ir_kernel *kernel = ir_add_kernel(ir_module_new(&fixture_context), "test");
    return ir_at_end(kernel, kernel->blocks.items[0]);
}

ir_value *fixture_param(ir_builder *b, const char *name, ir_type type)
{
    return ir_param_value(b->kernel, ir_add_param(b->kernel, (ir_param){.name = name, .type = type}));
}

ir_kernel *fixture_finish(ir_builder *b)
{
    ir_return(b);
    ir_tidy(b->kernel);
    FIXTURE_TRY(ir_verify(b->kernel));
    return b->kernel;
}

const char *fixture_text(const ir_kernel *kernel)
{
    ir_text text = ir_text_new(&fixture_context);
    ir_print_kernel(&text, kernel);
    return text.chars;
}

unsigned fixture_count(const ir_kernel *kernel, ir_op op)
{
    unsigned count = 0;
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INSTRUCTION (instruction, block)
            count += instruction->op == op;
    return count;
}
