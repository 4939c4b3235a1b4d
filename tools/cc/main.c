/* scythe-cc: clang, with a detour for each source that has kernels.

   It first runs the command as given, with SY_KERNEL defined as an error of our own. If that error does not come, the
   command is done. Otherwise scythe-split turns each such source into plain preprocessed C, and the command runs again
   on those. This program loads no LLVM, so that it adds next to nothing to the time that clang takes. */
#include "tools/cc/command.h"
#include "tools/cc/files.h"
#include "tools/cc/installation.h"
#include "tools/cc/paths.h"
#include "tools/cc/process.h"
#include "tools/cc/split/split.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The definition has the message in two parts, since -v prints the definition. */
#define PROBE_DEFINITION "-DSY_KERNEL=_Pragma(\"GCC error \\\"scythe-cc-\\\" \\\"found-a-kernel\\\"\")"
#define PROBE_MESSAGE "scythe-cc-found-a-kernel"
/* With a precompiled header that has <scythe.h> in it. */
#define PROBE_CLASH "'SY_KERNEL' macro redefined"

static const char usage[] = "Usage: scythe-cc [option | file | @file]...\n"
                            "Compiles and links C with Scythe's kernels. It takes clang's options, and these:\n"
                            "\n"
                            "  -static-libscythe   link the runtime into the program\n"
                            "  --emit=STAGE        write the kernels as spirv, ir, ptx or opencl, not an object\n"
                            "  --help              show this; `" CLANG_PATH " --help` lists the rest\n"
                            "  --version           show the versions of Scythe and clang\n";

typedef struct {
    ir_context context;
    int word_count;
    char **words;
    command_line command;
    IR_LIST(int) spooled_descriptors;
    char *scratch; /* a folder, once there is need of one */
    int status;
} driver;

/* ---- temporary files ---- */

/* Children keep their own temporary files in it too, so that none outlives this process, however they end. */
static const char *scratch_folder(driver *self)
{
    if (!self->scratch) {
        const char *parent = getenv("TMPDIR");
        char *name = ir_format(&self->context, "%s/scythe-cc-XXXXXX", parent && *parent ? parent : P_tmpdir);
        self->scratch = mkdtemp(name);
        if (!self->scratch)
            fail_with_errno(&self->context, "create", name);
        setenv("TMPDIR", self->scratch, true);
    }
    return self->scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static bool is_c(const argument *input)
{
    return input->kind == INPUT_C || input->kind == INPUT_PREPROCESSED_C;
}

static uint32_t count_sources(const driver *self)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->command.arguments.count; i++)
        count += is_c(&self->command.arguments.items[i]);
    return count;
}

/* A source may be read several times, which a pipe does not allow. */
static void spool_pipes(driver *self)
{
    for (uint32_t i = 0; i < self->command.arguments.count; i++) {
        const argument *input = &self->command.arguments.items[i];
        int descriptor = STDIN_FILENO;
        if (!is_c(input))
            continue;
        if (strncmp(input->word, "/dev/fd/", strlen("/dev/fd/")) == 0)
            descriptor = (int)strtol(basename(input->word), NULL, 10);
        else if (strcmp(input->word, "-") != 0 && strcmp(input->word, "/dev/stdin") != 0)
            continue;
        ir_text text = file_read_rest(&self->context, descriptor, input->word);
        dup2(file_in_memory(&self->context, text.chars, text.length), descriptor);
        IR_PUSH(&self->context, self->spooled_descriptors, descriptor);
    }
}

/* ---- running clang ---- */

static int run(driver *self, const word_list *words, int error_descriptor)
{
    int status = process_run(&self->context, words, error_descriptor);
    for (uint32_t i = 0; i < self->spooled_descriptors.count; i++)
        lseek(self->spooled_descriptors.items[i], 0, SEEK_SET);
    return status;
}

static bool wants_colour(void)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(refusal && *refusal);
}

static word_list clang_with(driver *self, unsigned roles)
{
    word_list words = {0};
    WORDS_ADD(&self->context, &words, CLANG_PATH);
    if (wants_colour())
        WORDS_ADD(&self->context, &words, "-fcolor-diagnostics");
    command_select(&self->command, roles, &words);
    installation_add_headers(&self->context, &words);
    return words;
}

static word_list whole_command(driver *self)
{
    word_list words = clang_with(self, ROLES_OF_CLANG);
    installation_add_libraries(&self->command, &words);
    return words;
}

static bool contains(ir_text text, const char *part)
{
    return memmem(text.chars, text.length, part, strlen(part)) != NULL;
}

static ir_text read_input(driver *self, const argument *input)
{
    return file_read_text(&self->context, strcmp(input->word, "-") == 0 ? "/dev/stdin" : input->word);
}

/* Runs the command unless it meets a kernel, and says whether it did run. */
static bool run_without_kernels(driver *self)
{
    for (uint32_t i = 0; i < self->command.arguments.count; i++) {
        const argument *input = &self->command.arguments.items[i];
        if (input->kind == INPUT_PREPROCESSED_C && contains(read_input(self, input), KERNEL_ANNOTATION))
            return false;
    }

    word_list words = whole_command(self);
    WORDS_ADD(&self->context, &words, "--start-no-unused-arguments", "-D__SCYTHE_PROBE__", "-USY_KERNEL",
              PROBE_DEFINITION, "--end-no-unused-arguments");
    int log = file_in_memory(&self->context, NULL, 0);
    self->status = run(self, &words, log);
    lseek(log, 0, SEEK_SET);
    ir_text messages = file_read_rest(&self->context, log, "clang's messages");
    close(log);

    if (self->status <= 1 && (contains(messages, PROBE_MESSAGE) || contains(messages, PROBE_CLASH)))
        return false;
    fwrite(messages.chars, 1, messages.length, stderr);
    return true;
}

/* ---- the detour ---- */

static int preprocess(driver *self, const argument *source, const char *output)
{
    if (source->kind == INPUT_PREPROCESSED_C) {
        ir_text text = read_input(self, source);
        file_write(&self->context, output, text.chars, text.length);
        return 0;
    }
    word_list words = clang_with(self, ROLE_MEANING | ROLE_COMPILE);
    WORDS_ADD(&self->context, &words, "-E", "-w", "-x", "c", source->word, "-o", output);
    return run(self, &words, STDERR_FILENO);
}

/* Messages and dependency files come from the source as written, so they are just what clang would give. The final
   run makes the complaints about options. */
static int diagnose(driver *self, const argument *source)
{
    word_list words = clang_with(self, ROLE_MEANING | ROLE_COMPILE | ROLE_DEPENDENCY | ROLE_OUTPUT);
    WORDS_ADD(&self->context, &words, "-fsyntax-only", "-Qunused-arguments", "-Wno-unknown-warning-option",
              "-Wno-ignored-optimization-argument", "-x", source->language, source->word);
    return run(self, &words, STDERR_FILENO);
}

static int split(driver *self, const argument *source, const char *preprocessed, const char *stage, const char *output)
{
    word_list words = {0};
    WORDS_ADD(&self->context, &words, installation_splitter(&self->context));
    command_select(&self->command, ROLE_MEANING | ROLE_COMPILE, &words);
    installation_add_headers(&self->context, &words);
    WORDS_ADD(&self->context, &words, "--", stage, source->word, preprocessed, output);
    return run(self, &words, STDERR_FILENO);
}

static const char *emitted_file(driver *self, const argument *source, const split_stage *stage)
{
    const char *output = command_value(&self->command, "-o");
    return output ? output : ir_format(&self->context, "%s%s", file_stem(&self->context, source->word), stage->suffix);
}

/* Writes the stage, or else replaces the source in the command if it has kernels. */
static int translate(driver *self, argument *source, const split_stage *stage)
{
    /* The replacement has the source's stem, from which clang names what it writes. */
    ir_context *context = &self->context;
    const char *folder = ir_format(context, "%s/%td", scratch_folder(self), source - self->command.arguments.items);
    const char *preprocessed = ir_format(context, "%s/%s.i", folder, file_stem(context, source->word));
    if (mkdir(folder, 0700) != 0)
        fail_with_errno(context, "create", folder);

    int status = preprocess(self, source, preprocessed);
    if (status != 0 || (!stage && !contains(file_read_text(context, preprocessed), KERNEL_ANNOTATION)))
        return status;
    status = diagnose(self, source);
    if (status != 0)
        return status;
    if (stage)
        return split(self, source, preprocessed, stage->name, emitted_file(self, source, stage));
    status = split(self, source, preprocessed, HOST_STAGE, preprocessed);
    source->word = preprocessed;
    source->language = "cpp-output";
    return status;
}

static int translate_all(driver *self, const split_stage *stage)
{
    int worst = 0;
    for (uint32_t i = 0; i < self->command.arguments.count && worst <= 1; i++) {
        argument *input = &self->command.arguments.items[i];
        int status = is_c(input) ? translate(self, input, stage) : 0;
        worst = status > worst ? status : worst;
    }
    return worst;
}

static const split_stage *stage_to_emit(driver *self, const char *name)
{
    for (uint32_t i = 0; i < self->command.arguments.count; i++) {
        const argument *input = &self->command.arguments.items[i];
        if (input->role == ROLE_INPUT && !is_c(input))
            ir_fail(&self->context, IR_INVALID, "--emit needs C sources, and '%s' is none", input->word);
    }
    if (count_sources(self) == 0)
        ir_fail(&self->context, IR_INVALID, "no input files");
    if (count_sources(self) > 1 && command_value(&self->command, "-o"))
        ir_fail(&self->context, IR_INVALID, "-o names one file, but --emit writes one for each source");

    for (size_t i = 0; i < COUNT_OF(split_stages); i++)
        if (strcmp(split_stages[i].name, name) == 0)
            return &split_stages[i];
    ir_fail(&self->context, IR_UNSUPPORTED, "--emit=%s is not available; the stages are spirv, ir, ptx and opencl",
            name);
}

static void drive(void *user)
{
    driver *self = user;
    self->command = command_parse(&self->context, self->word_count, self->words);
    if (command_has(&self->command, "--help")) {
        fputs(usage, stdout);
        return;
    }
    if (command_has(&self->command, "--version")) {
        puts("scythe-cc " PACKAGE_VERSION);
        fflush(stdout);
    }
    const char *stage_name = command_value(&self->command, "--emit=");
    if (self->command.goal <= GOAL_PREPROCESS || (count_sources(self) == 0 && !stage_name)) {
        word_list words = whole_command(self);
        self->status = run(self, &words, STDERR_FILENO);
        return;
    }

    spool_pipes(self);
    process_hold_signals();
    if (stage_name) {
        self->status = translate_all(self, stage_to_emit(self, stage_name));
        return;
    }
    if (self->command.goal == GOAL_LINK)
        scratch_folder(self);
    if (run_without_kernels(self))
        return;
    self->status = translate_all(self, NULL);
    if (self->status == 0) {
        word_list words = whole_command(self);
        WORDS_ADD(&self->context, &words, "-Qunused-arguments");
        self->status = run(self, &words, STDERR_FILENO);
    }
}

int main(int argc, char **argv)
{
    enum { OPEN_FOLDERS = 8 };
    driver self = {.word_count = argc - 1, .words = argv + 1};
    if (!process_try(&self.context, drive, &self))
        self.status = 1;
    if (self.scratch)
        nftw(self.scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    ir_context_release(&self.context);
    process_release_signals();
    return self.status;
}
