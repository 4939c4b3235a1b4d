/* generate-kernels FIRST_SEED COUNT [PART...] writes the source of a pack, without the parts that are listed. */
#include "check/random/generate/generator.h"

#include <stdio.h>
#include <stdlib.h>

static void print_case(void *user)
{
    generator *g = user;
    g->text = ir_text_new(g->context);
    write_kernel(g);
    fputs(g->text.chars, stdout);
}

static bool parse(const char *text, unsigned *number)
{
    char *end;
    unsigned long parsed = strtoul(text, &end, 10);
    *number = parsed;
    return *text && !*end && parsed <= INT32_MAX;
}

int main(int argc, char **argv)
{
    unsigned first, count;
    if (argc < 3 || !parse(argv[1], &first) || !parse(argv[2], &count)) {
        fputs("usage: generate-kernels FIRST_SEED COUNT [PART...]\n", stderr);
        return 2;
    }

    puts("#include \"check/random/kit.h\"");
    for (unsigned seed = first; seed < first + count; seed++) {
        ir_context context = {0};
        generator g = {&context, .random = seed, .seed = seed, .dropped_parts = argv + 3};
        if (ir_try(&context, print_case, &g) != IR_OK) {
            fprintf(stderr, "seed %u: %s\n", seed, context.message);
            return 1;
        }
        ir_context_release(&context);
    }
    puts("\nconst test_case *const test_cases[] = {");
    for (unsigned seed = first; seed < first + count; seed++)
        printf("    &case%u,\n", seed);
    puts("    NULL,\n};");
    return fflush(stdout) != 0;
}
