/* What is wrong in a recording, and who is to blame.
 *
 * Each kind of trouble is looked for by itself, and weighs as much as the share of the time that it
 * spoiled. The verdict is the party whose findings weigh most. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "story.h"

typedef enum blame {
    BLAME_NOBODY,
    BLAME_LINK,
    BLAME_FRAMES,
    BLAME_ROOM,
    BLAME_CONTACT,
    BLAME_CODE,
    BLAMES
} blame;

enum { MOST_FINDINGS = 32, FINDING_TEXT_SIZE = 400, MOST_NAMED = 4 };

typedef struct finding {
    blame party; /* Nobody, for a remark. */
    const char *kind;
    const char *advice;
    double time_s; /* Of its worst, or its start. */
    double weight;
    char text[FINDING_TEXT_SIZE];
    pred_entity entities[MOST_NAMED]; /* Zeros after the last. */
} finding;

typedef struct findings {
    const story *told;
    finding items[MOST_FINDINGS];
    size_t count;
} findings;

/* Returns the finding, with its text filled in. */
__attribute__((format(printf, 3, 4))) finding *findings_add(findings *all, finding found,
                                                            const char *format, ...);

/* Seconds, as a share of the recording. */
double findings_share(const findings *all, double seconds);

/* Less of the time than this is nobody's fault. */
#define NOTICEABLE_SHARE 0.01

/* So much beyond the usual wait between states is a break. */
#define SILENCE_S 0.1

/* breaks.c: hitches, silences and lost connections. */
void find_breaks(findings *all);

/* strains.c: what is too slow or too narrow for a long time. */
void find_strains(findings *all);

/* errors.c: what was mispredicted and misdrawn. It comes last, to see what else was found. */
void find_errors(findings *all);

#endif
