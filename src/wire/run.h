/* Runs: entries for slots that follow each other, under one head that gives their style. A room
 * writes thousands of heads in a send, so their coder is inline. */
#ifndef PD_WIRE_RUN_H
#define PD_WIRE_RUN_H

#include "base/wide.h"
#include "wire/forecast.h"

enum {
    PD_ENTRY_KIND_BITS = 2,
    PD_AGE_ORDER = 1 /* Runs mostly differ in their age by a send or two. */
};

typedef enum pd_entry_kind {
    PD_ENTRY_NONE,  /* The part ends here. */
    PD_ENTRY_GONE,  /* The slot is empty. */
    PD_ENTRY_FRESH, /* An identity follows, then lanes with no baseline. */
    PD_ENTRY_KNOWN  /* Lanes follow, for the identity that the slot has. */
} pd_entry_kind;

/* How an entry gives the predicted traits. */
typedef enum pd_manner {
    PD_AS_THE_REST,
    PD_FORESEEN, /* Not at all: they are as the client predicted. */
    PD_ANEW      /* With no baseline, since what was foreseen is never used as one. */
} pd_manner;

/* What the entries of a run have in common. */
typedef struct pd_entry_style {
    uint8_t kind;   /* A pd_entry_kind. */
    uint8_t manner; /* A pd_manner. */
    uint16_t age;   /* Ticks back to the newer baseline, or 0 if there is none, */
    uint16_t gap;   /* and from there to the older, likewise. */
} pd_entry_style;

/* Entries for slots that follow each other. */
typedef struct pd_run_head {
    pd_entry_style style;
    uint32_t slot, count;
    uint32_t skipped; /* Slots since the run before. */
} pd_run_head;

/* What the first run of a part is coded against. */
static inline pd_run_head pd_run_origin(void)
{
    return (pd_run_head){.style = {PD_ENTRY_KNOWN, PD_AS_THE_REST, .age = 1, .gap = 1}};
}

/* In 48 bits. */
static inline uint64_t pd_style_number(const pd_entry_style *style)
{
    uint32_t low; /* All but the gap, in one load. */
    memcpy(&low, style, sizeof low);
    return (uint64_t)style->gap << 32 | low;
}

PD_COPIED uint16_t pd_pass_age(pd_bits *bits, uint16_t ticks, uint16_t before, uint32_t order)
{
    uint64_t value = pd_pass_near(bits, ticks, before, order);
    pd_bits_require(bits, value <= PD_LONGEST_AGE);
    return (uint16_t)value;
}

/* What a kind has no use for stays as it was, for later runs to be coded against. */
PD_COPIED void pd_style_pass(pd_bits *bits, pd_entry_style *style, pd_entry_style next)
{
    if (style->kind != PD_ENTRY_GONE)
        style->manner = (uint8_t)pd_pass_count(bits, next.manner, PD_ANEW);
    if (style->kind != PD_ENTRY_KNOWN)
        return;
    style->age = pd_pass_age(bits, next.age, style->age, PD_AGE_ORDER);
    style->gap = pd_pass_age(bits, next.gap, 1, 0);
}

/* The age and the gap share one branch, since neither follows a pattern. */
PD_COPIED bool pd_run_continues(const pd_run_head *head, const pd_run_head *next)
{
    const pd_entry_style *a = &head->style;
    const pd_entry_style *b = &next->style;
    return a->kind == b->kind && next->slot >= head->slot + head->count &&
           (a->kind == PD_ENTRY_GONE || a->manner == b->manner) &&
           (a->kind != PD_ENTRY_KNOWN || !((a->age ^ b->age) | (a->gap ^ b->gap)));
}

/* Passes `next` as a change to `head`, the last run's, which then becomes it. */
PD_COPIED void pd_run_head_pass(pd_bits *bits, pd_run_head *head, const pd_run_head *next)
{
    uint32_t from = head->slot + head->count;
    if (!pd_pass_flag(bits, pd_run_continues(head, next))) {
        head->style.kind = (uint8_t)pd_pass_bits(bits, next->style.kind, PD_ENTRY_KIND_BITS);
        if (head->style.kind == PD_ENTRY_NONE)
            return;
        pd_style_pass(bits, &head->style, next->style);
        if (pd_pass_flag(bits, next->slot < from))
            from = 0;
    }
    /* Runs tend to be about as far apart as the last two were. */
    uint64_t skipped = pd_pass_number(bits, next->slot - from, pd_highest_bit(head->skipped | 1));
    head->skipped = pd_bits_require(bits, skipped < PRED_MAX_ENTITIES) ? (uint32_t)skipped : 0;
    head->slot = from + head->skipped;
    head->count = pd_pass_count(bits, next->count - 1, PRED_MAX_ENTITIES) + 1;
    pd_bits_require(bits, head->slot + head->count <= PRED_MAX_ENTITIES);
}

#endif
