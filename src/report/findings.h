/* What is wrong in a recording, and who is to blame.
 *
 * Each kind of trouble is looked for by itself, and weighs about the share of the time that it
 * spoiled, with what follows from it. The verdict is the party whose findings weigh most. */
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

/* The first of a kind, or null. */
finding *findings_find(findings *all, const char *kind);

/* The wait for a state that counts as a break. */
double findings_least_silence_s(const findings *all);

/* Less of the time than this is nobody's fault. */
#define NOTICEABLE_SHARE 0.01

/* breaks.c: hitches, silences and lost connections. */
void find_breaks(findings *all);

/* strains.c: what is too slow or too narrow for a long time. */
void find_strains(findings *all);

/* errors.c: what was mispredicted and misdrawn. It looks at what those two found. */
void find_errors(findings *all);

/* remarks.c: what is nobody's fault, but good to know. */
void find_remarks(findings *all);

#endif
