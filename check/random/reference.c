/* The main program of the reference. It writes the answers of a pack as C, or with --print lists the buffers. */
#include "check/random/simulator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static test_run run_on_host(const test_case *test, bool backwards)
{
    test_run run = start_run(test);
    for (; run.round < test->round_count; run.round++)
        simulate(&run, backwards);
    return run;
}

static void print_answers(const test_run *run)
{
    test_run again = run_on_host(run->test, true);
    printf("    {");
    for (unsigned i = 0; i < run->test->buffer_count; i++) {
        uint64_t digest = digest_buffer(run, i);
        if (digest != digest_buffer(&again, i)) {
            fprintf(stderr, "seed %u: %s depends on the order of work-items\n", run->test->seed,
                    run->test->buffers[i].name);
            exit(1);
        }
        printf("%#" PRIx64 ", ", digest);
    }
    puts("},");
    end_run(&again);
}

int main(int argc, char **argv)
{
    bool prints = argc > 1 && !strcmp(argv[1], "--print");
    if (!prints)
        puts("#include \"check/random/cases.h\"\nconst uint64_t test_answers[][MOST_BUFFERS] = {");
    for (size_t i = 0; test_cases[i]; i++) {
        test_run run = run_on_host(test_cases[i], false);
        (prints ? print_buffers : print_answers)(&run);
        end_run(&run);
    }
    if (!prints)
        puts("};");
    return 0;
}
