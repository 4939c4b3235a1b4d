/* clang compiles a CUDA source twice. The device's side goes through scythe-split, which returns the module as C; the
   host's side takes that in as bitcode, and keeps its names private. */
#include "tools/cc/cuda.h"

#include "tools/cc/cuda_messages.h"
#include "tools/cc/installation.h"
#include "tools/cc/paths.h"
#include <stdio.h>

/* clang-format off */
static const char *const cuda_language[] = {
    "--offload=spirv64", "--cuda-path=/nonexistent", "-nogpuinc", "-nogpulib",
    "-Xclang", "-target-sdk-version=12.0", /* chooses the calls that a launch becomes */
    "-x", "cuda",
    NULL,
};

/* nvcc and gcc take what these refuse. */
static const char *const tolerance[] = {
    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal", "-Wno-non-pod-varargs",
    "-Wno-missing-template-arg-list-after-template-kw", "-Wno-vla-cxx-extension", "-Wno-unknown-warning-option",
    "-Qunused-arguments",
    NULL,
};

/* As for nvcc, the host's options for optimising and for floating point do not reach kernels. */
static const char *const device_side[] = {
    "--cuda-device-only", "-emit-llvm", "-c", "-w",
    "-O2", "-Xclang", "-disable-llvm-passes",
    "-fno-fast-math", "-fno-math-errno", "-fcomplex-arithmetic=improved", "-fno-sanitize=all",
    "-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names",
    NULL,
};
/* clang-format on */

static int run_explaining(driver *self, const word_list *words)
{
    ir_text messages;
    int status = driver_run_quietly(self, words, &messages);
    fputs(cuda_explain(&self->context, messages.chars), stderr);
    return status;
}

static word_list clang_for(driver *self, const argument *source, unsigned roles)
{
    word_list words = driver_clang(self, ROLE_MEANING | ROLE_COMPILE | roles);
    words_append(&self->context, &words, tolerance);
    if (source->kind == INPUT_CUDA) {
        /* In front of the user's own -include. */
        word_list rest = words;
        words = (word_list){0};
        WORDS_ADD(&self->context, &words, CLANG_PATH, "-include", installation_cuda_header(&self->context));
        for (uint32_t i = 1; i < rest.count; i++)
            IR_PUSH(&self->context, words, rest.items[i]);
        words_append(&self->context, &words, cuda_language);
    } else {
        WORDS_ADD(&self->context, &words, "-x", "c++");
    }
    WORDS_ADD(&self->context, &words, source->word);
    return words;
}

static int translate_device_side(driver *self, const argument *source, const char *stem, const char *stage,
                                 const char *output)
{
    const cuda_options *options = &self->command.cuda;
    const char *bitcode = ir_format(&self->context, "%s" CUDA_BITCODE_SUFFIX, stem);
    word_list words = clang_for(self, source, 0);
    words_append(&self->context, &words, device_side);
    WORDS_ADD(&self->context, &words, options->never_fuses ? "-ffp-contract=off" : "-ffp-contract=fast", "-o", bitcode,
              options->is_fast ? "-fapprox-func" : NULL);
    int status = run_explaining(self, &words);
    return status ? status : driver_split(self, source, bitcode, stage, output);
}

int cuda_emit(driver *self, const argument *source, const split_stage *stage)
{
    return translate_device_side(self, source, driver_scratch_stem(self, source), stage->name,
                                 driver_output(self, source, stage->suffix));
}

/* Adds to `host` what makes it hold the module. */
static int embed_module(driver *self, const argument *source, const char *stem, word_list *host)
{
    ir_context *context = &self->context;
    const char *glue = ir_format(context, "%s.glue.c", stem), *bitcode = ir_format(context, "%s.glue.bc", stem);
    int status = translate_device_side(self, source, stem, HOST_STAGE, glue);
    if (status != 0)
        return status;

    /* clang registers kernels only if it has a binary for them, so it gets an empty one. */
    WORDS_ADD(context, host, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null", "-Xclang",
              "-mlink-builtin-bitcode", "-Xclang", bitcode);
    word_list words = driver_clang(self, 0);
    WORDS_ADD(context, &words, "-w", "-fPIC", "-emit-llvm", "-c", glue, "-o", bitcode);
    return driver_run(self, &words);
}

static int compile(driver *self, argument *source)
{
    command_goal goal = self->command.goal;
    const char *stem = driver_scratch_stem(self, source), *object = ir_format(&self->context, "%s.o", stem);
    word_list words = clang_for(self, source, goal == GOAL_LINK ? 0 : ROLE_DEPENDENCY | ROLE_OUTPUT | ROLE_FINAL);
    if (goal == GOAL_LINK)
        WORDS_ADD(&self->context, &words, "-c", "-o", object);
    int status = 0;
    if (source->kind == INPUT_CUDA) {
        WORDS_ADD(&self->context, &words, "--cuda-host-only");
        status = goal >= GOAL_COMPILE ? embed_module(self, source, stem, &words) : 0;
    }
    *source = (argument){.role = goal == GOAL_LINK ? ROLE_INPUT : ROLE_OURS, .word = object, .language = "none"};
    return status ? status : run_explaining(self, &words);
}

/* Each object is complete by itself, so the device's link step leaves an empty one. */
static int link_device_code(driver *self)
{
    const char *output = command_value(&self->command, "-o");
    word_list words = driver_clang(self, 0);
    WORDS_ADD(&self->context, &words, "-c", "-x", "c", "/dev/null", "-o", output ? output : "a_dlink.o");
    return driver_run(self, &words);
}

static uint32_t count_inputs(const command_line *command)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < command->arguments.count; i++)
        count += command->arguments.items[i].role == ROLE_INPUT;
    return count;
}

/* nvcc gives the options for C++ to no C source. */
static void leave_to_c(command_line *command)
{
    for (uint32_t i = 0; i < command->arguments.count; i++)
        if (word_matches("-std=*++*", command->arguments.items[i].word))
            command->arguments.items[i].role = ROLE_OURS;
    IR_PUSH(command->context, command->arguments, (argument){.role = ROLE_COMPILE, .word = "-Qunused-arguments"});
}

bool cuda_compile_sources(driver *self)
{
    command_line *command = &self->command;
    uint32_t input_count = count_inputs(command);
    if (command->cuda.links_device_code) {
        self->status = link_device_code(self);
        return false;
    }
    if (command->goal == GOAL_COMPILE && input_count > 1 && command_value(command, "-o"))
        ir_fail(&self->context, IR_INVALID, "-o names one file, but each source makes its own");

    for (uint32_t i = 0; i < command->arguments.count && self->status == 0; i++) {
        argument *input = &command->arguments.items[i];
        if (input->kind == INPUT_CUDA || input->kind == INPUT_CXX)
            self->status = compile(self, input);
    }
    if (self->status == 0 && command->goal == GOAL_LINK)
        cuda_refuse_libraries(command);
    leave_to_c(command);
    return self->status == 0 && (input_count == 0 || count_inputs(command) > 0);
}
