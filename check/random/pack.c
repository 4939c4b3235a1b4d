/* The main program of a pack: PACK [--print] [SEED...] runs those kernels, or all, on the device of SCYTHE_DEVICE and
   compares each buffer with the reference's. With --print it lists the buffers instead. */
#include "check/random/cases.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char last_words[64];

static void name_the_seed(int signal_number)
{
    (void)!write(STDOUT_FILENO, last_words, strlen(last_words));
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Drivers' compilers crash and hang too. Some install handlers, so this is done anew for each kernel. */
static void prepare_to_die(unsigned seed)
{
    static const int fatal[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM};
    snprintf(last_words, sizeof last_words, "seed %u: did not finish\n", seed);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        signal(fatal[i], name_the_seed);
    fflush(stdout);
}

static sy_status run_on_device(test_run *run)
{
    const test_case *test = run->test;
    for (unsigned i = 0; i < test->buffer_count; i++)
        run->buffers[i] =
            sy_buffer_wrap_memory(run->data[i], test->buffers[i].element_size, test->buffers[i].count, false);
    for (run->round = 0; run->round < test->round_count; run->round++)
        test->launch(run);
    sy_status status = sy_queue_wait(run->queue);
    for (unsigned i = 0; i < test->buffer_count; i++)
        sy_buffer_destroy(run->buffers[i]);
    return status;
}

static bool agrees(const test_run *run, const uint64_t answers[])
{
    unsigned wrong = 0;
    for (unsigned i = 0; i < run->test->buffer_count; i++) {
        if (digest_buffer(run, i) == answers[i])
            continue;
        if (!wrong++)
            printf("seed %u: wrong answer in", run->test->seed);
        printf(" %s", run->test->buffers[i].name);
    }
    if (wrong)
        putchar('\n');
    return !wrong;
}

static bool passes(sy_queue *queue, size_t index, bool prints)
{
    test_run run = start_run(test_cases[index]);
    run.queue = queue;
    prepare_to_die(run.test->seed);
    sy_status status = run_on_device(&run);
    if (status != SY_OK)
        printf("seed %u: %s\n", run.test->seed, sy_status_name(status));
    else if (prints)
        print_buffers(&run);
    bool passed = status == SY_OK && (prints || agrees(&run, test_answers[index]));
    end_run(&run);
    return passed;
}

static size_t find_seed(const char *text)
{
    char *end;
    unsigned long seed = strtoul(text, &end, 10);
    for (size_t i = 0; test_cases[i]; i++)
        if (*text && !*end && test_cases[i]->seed == seed)
            return i;
    fprintf(stderr, "this pack has no seed '%s'\nusage: PACK [--print] [SEED...]\n", text);
    exit(2);
}

int main(int argc, char **argv)
{
    bool prints = argc > 1 && !strcmp(argv[1], "--print");
    char **seeds = argv + 1 + prints;
    sy_queue *queue = sy_queue_create(NULL);
    if (!queue)
        return 2;

    size_t count = 0, passed = 0;
    for (; *seeds ? seeds[count] != NULL : test_cases[count] != NULL; count++)
        passed += passes(queue, *seeds ? find_seed(seeds[count]) : count, prints);
    if (!prints)
        printf("%zu of %zu kernels agree on %s\n", passed, count, sy_queue_device(queue)->id);
    return sy_queue_destroy(queue) != SY_OK || passed < count;
}
