/* scythe-split: checks and compiles the kernels of one preprocessed file. split.h says how it is called. */
#include "spirv/binary/spirv.h"
#include "spirv/ptx/ptx.h"
#include "tools/cc/files.h"
#include "tools/cc/paths.h"
#include "tools/cc/process.h"
#include "tools/cc/split/cuda_glue.h"
#include "tools/cc/split/cxx.h"
#include "tools/cc/split/device.h"
#include "tools/cc/split/edits.h"
#include "tools/cc/split/host.h"
#include "tools/cc/split/split.h"
#include "tools/cc/split/standalone.h"
#include "tools/cc/split/stepping.h"
#include "tools/hostcode/hostcode.h"
#include "tools/import/import.h"
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { OPERAND_COUNT = 4, EMITTED_CAPABILITY = 70 };

typedef struct {
    ir_context context;
    int word_count;
    char **words;
    const char *stage, *preprocessed_path, *output_path;
    command_line command;
    source_file source;
    file_outline outline;
    import_job job;
    ir_module *module, *checked;
    bool has_failed; /* and has said why */
} splitter;

/* ---- from C to the IR ---- */

static bool is_fast_level(const splitter *self)
{
    const char *level = command_value(&self->command, "-O");
    return level && strcmp(level, "fast") == 0;
}

/* Kernels are optimised unless the user says otherwise. */
static unsigned optimisation_level(const splitter *self)
{
    const char *level = command_value(&self->command, "-O");
    if (!level || *level == 's' || *level == 'z')
        return 2;
    if (*level == '\0' || *level == 'g')
        return 1;
    return *level >= '0' && *level <= '2' ? *level - '0' : 3;
}

static word_list device_options(splitter *self)
{
    word_list words = {0};
    words_append(&self->context, &words, import_clang_options);
    WORDS_ADD(&self->context, &words, CHAR_MIN < 0 ? "-fsigned-char" : "-funsigned-char");
    if (is_fast_level(self))
        WORDS_ADD(&self->context, &words, "-ffast-math");
    command_select(&self->command, ROLE_MEANING, &words);
    return words;
}

/* True if nothing is refused. */
static bool walk(kernel_reach *reach)
{
    reach_walk(reach);
    refuse_locals_on_host(reach);
    if (reach->refusals.count > 0 && !reach->is_chosen) {
        reach->is_chosen = find_generic_choices(reach->outline->source);
        if (reach->is_chosen)
            return walk(reach);
    }
    return reach->refusals.count == 0;
}

/* False after a refusal. */
static bool extract_device_source(splitter *self, device_source *device)
{
    kernel_reach reach = {.outline = &self->outline};
    if (walk(&reach)) {
        *device = device_source_make(&reach);
        word_list options = device_options(self);
        CXTranslationUnit unit = source_parse(&self->source, &device->text, &options);
        if (unit) /* or else the device's compile will say what is wrong */
            reach.unlike_types = find_unlike_types(&device->edits, unit, &device->declarations);
        clang_disposeTranslationUnit(unit);
        if (reach.unlike_types.count == 0 || walk(&reach))
            return true;
    }
    refusals_print(&self->source, &reach.refusals);
    return false;
}

static const char *bitcode_path(splitter *self)
{
    return ir_format(&self->context, "%s.bc", self->preprocessed_path);
}

static bool compile_to_bitcode(splitter *self, ir_text text)
{
    const char *path = ir_format(&self->context, "%s.device", self->preprocessed_path);
    file_write(&self->context, path, text.chars, text.length);

    word_list options = device_options(self), words = {0};
    WORDS_ADD(&self->context, &words, CLANG_PATH);
    for (uint32_t i = 0; i < options.count; i++)
        IR_PUSH(&self->context, words, options.items[i]);
    WORDS_ADD(&self->context, &words, "-Wno-everything", "-w", "-x", "cpp-output", path, "-o", bitcode_path(self));
    return process_run(&self->context, &words, STDERR_FILENO) == 0;
}

static void import_kernels(void *user)
{
    splitter *self = user;
    if (strcmp(self->stage, HOST_STAGE) == 0)
        self->job.checked = &self->checked;
    self->module = import_module(&self->context, &self->job);
}

/* Puts "error: " after the "file:line:column: " that a message may start with. */
static void print_import_error(const splitter *self)
{
    const char *message = self->context.message;
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon, ":0123456789");
        if (digits > 2 && colon[digits - 1] == ':' && colon[digits] == ' ') {
            fprintf(stderr, "%.*s error:%s\n", (int)(colon + digits - message), message, colon + digits);
            return;
        }
    }
    fprintf(stderr, "%s: error: %s\n", self->source.path, message);
}

/* This and the two after it return false once they have said why. */
static bool import(splitter *self, import_job job)
{
    self->job = job;
    if (ir_try(&self->context, import_kernels, self) == IR_OK)
        return true;
    print_import_error(self);
    return false;
}

static bool compile_cuda(splitter *self)
{
    return import(self, (import_job){.bitcode_path = self->preprocessed_path,
                                     .optimisation_level = 2,
                                     .cuda = IR_NEW(&self->context, cuda_symbols, 1)});
}

static bool compile_c(splitter *self)
{
    source_load(&self->source, self->preprocessed_path);
    self->outline = outline_source(&self->source);
    if (self->outline.kernels.count == 0)
        return true;

    CXTargetInfo target = clang_getTranslationUnitTargetInfo(self->source.unit);
    int pointer_bits = clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    if (pointer_bits != 64)
        ir_fail(&self->context, IR_UNSUPPORTED, "'%s' has kernels, which need a 64-bit host", self->source.path);

    device_source device;
    if (!extract_device_source(self, &device) || !compile_to_bitcode(self, device.text))
        return false;
    word_list names = {0};
    for (uint32_t i = 0; i < self->outline.kernels.count; i++)
        IR_PUSH(&self->context, names, cursor_name(&self->context, self->outline.kernels.items[i]));
    return import(self, (import_job){.bitcode_path = bitcode_path(self),
                                     .kernel_names = names.items,
                                     .kernel_count = names.count,
                                     .optimisation_level = optimisation_level(self)});
}

/* ---- the stages ---- */

static ir_kernel **lowered_kernels(ir_module *module, const ir_target *target)
{
    for (uint32_t i = 0; i < module->kernels.count; i++)
        ir_lower(module->kernels.items[i], target,
                 &(ir_launch_facts){.transforms = target->is_gpu ? IR_GPU_TRANSFORMS : 0});
    return module->kernels.items;
}

static bool is_stage(const splitter *self, int stage)
{
    return strcmp(self->stage, split_stages[stage].name) == 0;
}

static hostcode make_host_code(splitter *self, spirv_binary binary)
{
    uint64_t tag = 0;
    ir_text input = file_read_text(&self->context, self->preprocessed_path);
    for (size_t i = 0; i < input.length; i++)
        tag = ir_hash(tag, (unsigned char)input.chars[i]);
    hostcode code = hostcode_make(&self->context, spirv_read(&self->context, binary), (uint32_t)tag);
    if (command_has(&self->command, REPORT_OPTION))
        fputs(code.remarks, stderr);
    return code;
}

/* Each is made from the stored form, as the runtime would make it. */
static const char *stage_text(splitter *self, spirv_binary binary)
{
    ir_module *module = spirv_read(&self->context, binary);
    size_t count = module->kernels.count;
    if (is_stage(self, STAGE_PTX))
        return ptx_emit(lowered_kernels(module, &ptx_target), count, &(ptx_options){.capability = EMITTED_CAPABILITY});
    if (is_stage(self, STAGE_OPENCL))
        return standalone_opencl(module, self->job.cuda != NULL);
    ir_text text = ir_text_new(&self->context);
    ir_print_module(&text, module);
    return text.chars;
}

static sy_image_info image_of(uint32_t kind, spirv_binary binary)
{
    return (sy_image_info){.kind = kind, .data = binary.words, .bytes = binary.count * sizeof *binary.words};
}

static bool is_for_debugger(const splitter *self)
{
    const char *detail = command_value(&self->command, "-g");
    return !self->job.cuda && detail && strcmp(detail, "0") != 0 && optimisation_level(self) == 0;
}

static ir_text host_text(splitter *self, spirv_binary binary)
{
    sy_image_info images[2 + HOSTCODE_MOST_IMAGES] = {image_of(SY_IMAGE_SPIRV, binary)};
    uint32_t count = 1;
    if (self->checked)
        images[count++] = image_of(SY_IMAGE_CHECKED_SPIRV, spirv_write_module(self->checked));
    hostcode code = {.assembly = ""};
    uint32_t kernels = self->module ? self->module->kernels.count : 0;
    if (kernels && is_for_debugger(self))
        images[count++] = (sy_image_info){SY_IMAGE_WORK_ITEM_CODE, 0, STEPPING_ENTRIES, kernels * sizeof(void *)};
    else if (kernels)
        code = make_host_code(self, binary);
    for (uint32_t i = 0; i < code.image_count; i++)
        images[count++] = code.images[i];

    ir_text text = self->job.cuda ? cuda_glue_make(self->module, self->job.cuda, self->source.path, images, count)
                                  : host_source_make(&self->outline, self->module, images, count);
    ir_append(&text, "__asm__(%s);\n", c_string(&self->context, code.assembly, strlen(code.assembly)));
    return text;
}

static void write_stage(splitter *self)
{
    spirv_binary binary = self->module ? spirv_write_module(self->module) : (spirv_binary){0};
    if (strcmp(self->stage, HOST_STAGE) == 0) {
        ir_text text = host_text(self, binary);
        file_write(&self->context, self->output_path, text.chars, text.length);
    } else if (!self->module || self->module->kernels.count == 0) {
        ir_fail(&self->context, IR_INVALID, "'%s' defines no kernel to emit", self->source.path);
    } else if (is_stage(self, STAGE_SPIRV)) {
        file_write(&self->context, self->output_path, binary.words, binary.count * sizeof *binary.words);
    } else {
        const char *text = is_stage(self, STAGE_CPU) ? make_host_code(self, binary).assembly : stage_text(self, binary);
        file_write(&self->context, self->output_path, text, strlen(text));
    }
}

static void split(void *user)
{
    splitter *self = user;
    self->command = command_parse(&self->context, self->word_count, self->words);
    if (self->command.arguments.count < OPERAND_COUNT)
        ir_fail(&self->context, IR_INVALID, "scythe-split is a part of scythe-cc; run that instead");
    const argument *operands = &self->command.arguments.items[self->command.arguments.count - OPERAND_COUNT];
    self->stage = operands[0].word;
    self->source = (source_file){.context = &self->context, .path = operands[1].word};
    self->preprocessed_path = operands[2].word;
    self->output_path = operands[3].word;
    command_select(&self->command, ROLE_MEANING | ROLE_COMPILE, &self->source.options);

    if (strcmp(self->stage, CXX_STAGE) == 0) {
        self->has_failed = !cxx_defines_no_kernel(&self->source, self->preprocessed_path);
        return;
    }
    bool is_cuda = fnmatch("*" CUDA_BITCODE_SUFFIX, self->preprocessed_path, 0) == 0;
    self->has_failed = !(is_cuda ? compile_cuda(self) : compile_c(self));
    if (!self->has_failed)
        write_stage(self);
}

int main(int argc, char **argv)
{
    splitter self = {.word_count = argc - 1, .words = argv + 1};
    bool has_succeeded = process_try(&self.context, split, &self) && !self.has_failed;
    clang_disposeTranslationUnit(self.source.unit);
    clang_disposeIndex(self.source.index);
    ir_context_release(&self.context);
    return !has_succeeded;
}
