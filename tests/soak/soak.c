/* Runs a range of seeds, and prints each that breaks a rule. */
#include "run.h"

#include <inttypes.h>
#include <popt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PRINTED = 50 };

/* "A-B", or one seed. */
static bool parse_range(const char *text, uint64_t *first, uint64_t *last)
{
    char *end = NULL;
    *first = *last = strtoull(text, &end, 10);
    if (*end == '-')
        *last = strtoull(end + 1, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && *first <= *last && *last < INT64_MAX;
}

int main(int argc, const char **argv)
{
    char *range = NULL;
    const struct poptOption options[] = {
        {"seeds", 0, POPT_ARG_STRING, &range, 0, "the seeds to run (1-1000)", "A-B"},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, options, 0);
    uint64_t first = 0;
    uint64_t last = 0;
    bool understood = poptGetNextOpt(context) == -1 && !poptPeekArg(context) &&
                      parse_range(range ? range : "1-1000", &first, &last);
    poptFreeContext(context);
    free(range);
    if (!understood) {
        (void)fputs("soak: the only option is --seeds A-B, with A not above B\n", stderr);
        return 2;
    }

    totals sum = {0};
    uint64_t failed = 0;
    for (uint64_t seed = first; seed <= last; seed++) {
        failure outcome = run_seed(seed, &sum);
        if (!outcome.rule)
            outcome = run_evening(seed, &sum);
        if (outcome.rule && failed++ < MOST_PRINTED)
            printf("seed %" PRIu64 ", at %.3f s (faults until %.3f s), broke the rule: %s\n", seed,
                   outcome.at_s, outcome.peace_began_s, outcome.rule);
    }
    printf("%" PRIu64 " updates, %" PRIu64 " corrections, %" PRIu64 " clients, %" PRIu64
           " room restarts, %" PRIu64 " bottlenecks\n",
           sum.updates, sum.corrections, sum.joins, sum.restarts, sum.narrowings);
    printf("commands: %" PRIu64 " accepted, %" PRIu64 " moved, %" PRIu64 " refused, %" PRIu64
           " aborted\n",
           sum.verdicts[0], sum.verdicts[1], sum.verdicts[2], sum.verdicts[3]);
    printf("guests: %" PRIu64 " commands of liars ran, %" PRIu64 " of them rewinds; %" PRIu64
           " forged verdicts, %" PRIu64 " ids used again\n",
           sum.liar_commands, sum.liar_rewinds, sum.forged_verdicts, sum.replacements);
    printf("at a gate: %" PRIu64 " messages, %" PRIu64 " resumes, %" PRIu64 " moves\n",
           sum.messages, sum.resumes, sum.moves);
    printf("%" PRIu64 " passed, %" PRIu64 " failed\n", last - first + 1 - failed, failed);
    return failed != 0;
}
