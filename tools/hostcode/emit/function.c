/* The function around a kernel: it divides the call's memory, and goes through the waves of the box.

   The memory holds a margin, the local variables and the launch's local bytes, a margin, the waves' private memory, a
   margin, and the frames. The margins let a vector be read whole where some of its lanes are idle. */
#include "tools/hostcode/emit/emitter.h"

enum { MARGIN = MOST_LANES * MOST_PIECES * sizeof(uint64_t), MARGIN_COUNT = 3 };

LLVMValueRef box_field(const emitter *e, LLVMTypeRef type, size_t offset)
{
    LLVMValueRef distance = integer(e->i64, (int64_t)offset);
    return LLVMBuildLoad2(e->entry, type,
                          LLVMBuildGEP2(e->entry, e->i8, LLVMGetParam(e->function, 0), &distance, 1, ""), "");
}

static void add_text_attribute(const emitter *e, const char *name, const char *value)
{
    LLVMAttributeRef attribute = LLVMCreateStringAttribute(e->llvm, name, strlen(name), value, strlen(value));
    LLVMAddAttributeAtIndex(e->function, LLVMAttributeFunctionIndex, attribute);
}

static void begin_function(emitter *e, const char *symbol)
{
    enum { ASYNCHRONOUS_TABLES = 2 };
    e->function =
        LLVMAddFunction(e->module, symbol, LLVMFunctionType(LLVMVoidTypeInContext(e->llvm), &e->pointer, 1, false));
    LLVMSetLinkage(e->function, LLVMInternalLinkage);
    add_attribute(e->function, LLVMAttributeFunctionIndex, "nounwind", 0);
    add_attribute(e->function, LLVMAttributeFunctionIndex, "uwtable", ASYNCHRONOUS_TABLES);
    add_text_attribute(e, "tune-cpu", e->plan->isa->tuning);
    LLVMPositionBuilderAtEnd(e->b, new_block(e));
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(e->b);
    begin_block(e);
    LLVMPositionBuilderBefore(e->entry, LLVMGetBasicBlockTerminator(entry));
}

static LLVMValueRef past_margin(const emitter *e, LLVMValueRef pointer, uint32_t align)
{
    LLVMValueRef beyond = advance_by(e, pointer, MARGIN + align - 1);
    return intrinsic(e, "llvm.ptrmask", TYPES(e->pointer, e->i64), VALUES(beyond, integer(e->i64, -(int64_t)align)));
}

static uint32_t wave_step(const emitter *e, uint32_t dimension)
{
    return dimension == 0 ? e->plan->wave.width : dimension == 1 ? e->plan->wave.height : 1;
}

static LLVMValueRef count_waves(const emitter *e)
{
    LLVMValueRef count = integer(e->i32, 1);
    for (uint32_t d = 0; d < IR_DIMENSIONS; d++) {
        LLVMValueRef rounded = binary_constant(e, LLVMAdd, BOX_WORD(e, size, d), wave_step(e, d) - 1);
        count = binary(e, LLVMMul, count, binary_constant(e, LLVMUDiv, rounded, wave_step(e, d)));
    }
    return LLVMBuildZExt(e->b, count, e->i64, "");
}

static void divide_memory(emitter *e, sy_host_kernel *entry)
{
    uint32_t align = lay_out_variables(e);
    e->local_memory = past_margin(e, BOX_POINTER(e, memory), align);
    LLVMValueRef launch_bytes = LLVMBuildZExt(e->b, BOX_WORD(e, local_bytes, 0), e->i64, "");
    e->private_memory =
        past_margin(e, advance(e, advance_by(e, e->local_memory, (int64_t)e->local_bytes), launch_bytes), align);
    entry->fixed_bytes = MARGIN_COUNT * (MARGIN + align) + e->local_bytes;
    if (!e->frames) {
        entry->fixed_bytes += e->private_bytes;
        return;
    }
    entry->wave_bytes = e->private_bytes + frame_bytes_for_wave(e);
    LLVMValueRef all_private = binary_constant(e, LLVMMul, count_waves(e), (int64_t)e->private_bytes);
    begin_frames(e, past_margin(e, advance(e, e->private_memory, all_private), align));
}

/* ---- the waves of the box, dimension 0 fastest ---- */

static void begin_waves(emitter *e, LLVMBasicBlockRef headers[])
{
    for (uint32_t d = IR_DIMENSIONS; d-- > 0;) {
        e->place[d] = new_variable(e, e->i32);
        set(e, e->place[d], integer(e->i32, 0));
        headers[d] = begin_block(e);
    }
}

static void end_waves(const emitter *e, const LLVMBasicBlockRef headers[])
{
    for (uint32_t d = 0; d < IR_DIMENSIONS; d++) {
        LLVMValueRef next = LLVMBuildNUWAdd(e->b, get(e, e->place[d]), integer(e->i32, wave_step(e, d)), "");
        LLVMBasicBlockRef after = new_block(e);
        set(e, e->place[d], next);
        LLVMBuildCondBr(e->b, LLVMBuildICmp(e->b, LLVMIntULT, next, BOX_WORD(e, size, d), ""), headers[d], after);
        LLVMPositionBuilderAtEnd(e->b, after);
    }
}

static void run_each_wave_to_its_end(emitter *e)
{
    LLVMBasicBlockRef headers[IR_DIMENSIONS];
    begin_waves(e, headers);
    clear_wave(e);
    emit_stations(e);
    LLVMPositionBuilderAtEnd(e->b, e->wave_end);
    end_waves(e, headers);
}

static void run_waves_in_turns(emitter *e)
{
    LLVMBasicBlockRef headers[IR_DIMENSIONS], all_done = new_block(e);
    LLVMValueRef next_private = new_variable(e, e->pointer);
    set(e, next_private, e->private_memory);
    begin_waves(e, headers);
    add_frame(e, VALUES(get(e, e->place[0]), get(e, e->place[1]), get(e, e->place[2])), get(e, next_private));
    set(e, next_private, advance_by(e, get(e, next_private), (int64_t)e->private_bytes));
    end_waves(e, headers);
    take_turns(e, all_done);
    emit_stations(e);
    LLVMPositionBuilderAtEnd(e->b, all_done);
}

LLVMValueRef emit_kernel(LLVMModuleRef module, const kernel_plan *plan, const char *symbol, sy_host_kernel *entry,
                         remark_list *remarks)
{
    LLVMContextRef llvm = LLVMGetModuleContext(module);
    emitter e = {.plan = plan,
                 .context = plan->kernel->context,
                 .remarks = remarks,
                 .llvm = llvm,
                 .module = module,
                 .b = LLVMCreateBuilderInContext(llvm),
                 .entry = LLVMCreateBuilderInContext(llvm),
                 .i1 = LLVMInt1TypeInContext(llvm),
                 .i8 = LLVMInt8TypeInContext(llvm),
                 .i32 = LLVMInt32TypeInContext(llvm),
                 .i64 = LLVMInt64TypeInContext(llvm),
                 .pointer = LLVMPointerTypeInContext(llvm, 0),
                 .location = plan->kernel->location};
    *entry = (sy_host_kernel){.wave_width = plan->wave.width,
                              .wave_height = plan->wave.height,
                              .flags = (plan->wave.is_aligned ? SY_HOST_WHOLE_WAVES : 0) |
                                       (plan->ignores_groups ? SY_HOST_IGNORES_GROUPS : 0)};
    begin_function(&e, symbol);
    make_slots(&e);
    make_stations(&e);
    make_accumulators(&e);
    if (plan->cut.points.count)
        make_frames(&e);
    divide_memory(&e, entry);
    e.wave_end = new_block(&e);
    if (e.frames)
        run_waves_in_turns(&e);
    else
        run_each_wave_to_its_end(&e);
    flush_accumulators(&e);
    LLVMBuildRetVoid(e.b);
    LLVMDisposeBuilder(e.b);
    LLVMDisposeBuilder(e.entry);
    return e.function;
}
