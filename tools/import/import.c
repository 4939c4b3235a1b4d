/* Reads the bitcode and takes it through the importer's steps. */
#include "tools/import/import.h"
#include "spirv/optimise/optimise.h"
#include "tools/import/checked.h"
#include "tools/import/cuda.h"
#include "tools/import/pipeline.h"
#include "tools/import/prepare.h"

#include <llvm-c/BitReader.h>

/* clang-format off */
const char *const import_clang_options[] = {
    "--target=spirv64",
    "-Xclang", "-fcuda-is-device",            /* without it, plain pointers are private rather than generic */
    "-fconvergent-functions",
    "-O2", "-Xclang", "-disable-llvm-passes", /* what an optimiser needs, but none of its passes */
    "-nostdlibinc",
    "-fno-math-errno",
    "-fcomplex-arithmetic=improved",          /* the default calls the compiler's library */
    "-gline-tables-only",
    "-fdebug-compilation-dir=.",              /* file names stay as they were given */
    "-fno-discard-value-names",
    "-emit-llvm", "-c",
    NULL,
};
/* clang-format on */

/* What must be disposed of, however the work ends. */
typedef struct {
    const import_job *job;
    translator t;
    LLVMContextRef llvm;
    LLVMMemoryBufferRef bitcode;
    LLVMModuleRef source, unoptimised;
    LLVMTargetMachineRef machine;
} session;

/* Without a handler LLVM prints, and exits on an error. The call that failed says so too. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *user)
{
    (void)diagnostic, (void)user;
}

static void read_bitcode(session *s)
{
    const char *path = s->job->bitcode_path;
    char *reason;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &s->bitcode, &reason)) {
        const char *copy = ir_format(s->t.context, "%s", reason);
        LLVMDisposeMessage(reason);
        ir_fail(s->t.context, IR_INVALID, "cannot read %s: %s", path, copy);
    }
    if (LLVMParseBitcodeInContext2(s->llvm, s->bitcode, &s->source))
        ir_fail(s->t.context, IR_INVALID, "%s is not bitcode that this LLVM can read", path);
}

static value_list named_kernels(const session *s)
{
    value_list functions = {0};
    for (size_t i = 0; i < s->job->kernel_count; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(s->source, s->job->kernel_names[i]);
        if (!function || LLVMIsDeclaration(function))
            ir_fail(s->t.context, IR_INVALID, "clang made no code for the kernel '%s'", s->job->kernel_names[i]);
        IR_PUSH(s->t.context, functions, function);
    }
    return functions;
}

static void import_for_checker(void *user)
{
    session *s = user;
    *s->job->checked = import_checked(&s->t, s->machine, s->source, s->unoptimised);
}

static void import(void *user)
{
    session *s = user;
    translator *t = &s->t;
    const import_job *job = s->job;
    read_bitcode(s);
    s->machine = create_target_machine(t->context, s->source);
    t->module = ir_module_new(t->context);
    t->layout = LLVMGetModuleDataLayout(s->source);
    t->is_cuda = job->cuda != NULL;

    value_list functions = t->is_cuda ? adopt_cuda_module(t, s->source, job->cuda) : named_kernels(s);
    if (t->is_cuda)
        inline_cuda_headers(t, s->machine, s->source);
    prepare_module(s->source);
    for (uint32_t i = 0; i < functions.count; i++) {
        declare_kernel(t, functions.items[i]);
        prepare_kernel(functions.items[i]);
    }
    if (job->checked)
        s->unoptimised = LLVMCloneModule(s->source);
    run_pipeline(t->context, s->machine, functions.items, functions.count, job->optimisation_level);
    for (uint32_t i = 0; i < functions.count; i++) {
        define_kernel(t, t->module->kernels.items[i], functions.items[i]);
        if (t->is_cuda)
            ir_recover_global_ids(t->module->kernels.items[i]);
    }
    /* What only the optimiser makes fit for a device must still compile. The checker then takes the optimised form. */
    if (job->checked && ir_try(t->context, import_for_checker, s) == IR_NO_MEMORY)
        ir_fail(t->context, IR_NO_MEMORY, "out of memory");
    if (job->cuda)
        unmangle_kernels(t->module, job->cuda);
    if (job->cuda && job->checked && *job->checked)
        unmangle_kernels(*job->checked, job->cuda);
}

ir_module *import_module(ir_context *context, const import_job *job)
{
    session s = {.job = job, .t.context = context, .llvm = LLVMContextCreate()};
    LLVMContextSetDiagnosticHandler(s.llvm, ignore_diagnostic, NULL);
    s.t.folder = LLVMCreateBuilderInContext(s.llvm);
    ir_outcome outcome = ir_try(context, import, &s);

    LLVMDisposeBuilder(s.t.folder);
    LLVMDisposeTargetMachine(s.machine);
    LLVMDisposeModule(s.source);
    LLVMDisposeModule(s.unoptimised);
    LLVMDisposeMemoryBuffer(s.bitcode);
    LLVMContextDispose(s.llvm);
    if (outcome != IR_OK)
        ir_fail(context, outcome, "%s", ir_format(context, "%s", context->message));
    return s.t.module;
}
