#include "wire/part.h"

enum {
    PART_BITS = 6,       /* Enough for PRED_MAX_PARTS. */
    PART_TICK_BITS = 22, /* Unambiguous for PD_LONGEST_TIMEOUT_S at any tick rate. */
    ENTRY_KIND_BITS = 2,
    ROLE_FLAG_BITS = 2,
    SLOT_ORDER = 2 /* Entries mostly skip a few resting slots. */
};

uint32_t pd_entry_limit(const pd_format *format)
{
    return PD_ENTRY_HEAD_BYTES + PD_IDENTITY_BYTES + format->entity_lanes * PD_LANE_BYTES;
}

uint32_t pd_part_limit(const pd_format *format)
{
    return PD_PART_HEADER_BYTES + PD_REPORT_BYTES + pd_entry_limit(format);
}

void pd_part_header_pass(pd_bits *bits, pd_part_header *header, pred_tick near)
{
    header->last = (uint32_t)pd_pass_bits(bits, header->last, PART_BITS);
    header->whole = pd_pass_flag(bits, header->whole);
    header->restated = pd_pass_flag(bits, header->restated);
    header->index = pd_pass_count(bits, header->index, bits->out ? UINT32_MAX : header->last);
    uint64_t low = pd_low_bits(pd_pass_bits(bits, header->tick, PART_TICK_BITS), PART_TICK_BITS);
    header->tick = pred_tick_unwrap((uint32_t)low, PART_TICK_BITS, near);
    if (pd_pass_flag(bits, header->input_tick != 0))
        header->input_tick =
            pd_pass_near(bits, header->input_tick, header->tick, PD_NEAR_TICK_ORDER);
}

void pd_part_header_patch(uint8_t *data, size_t at, uint32_t last, bool whole)
{
    PD_ASSERT(last < PRED_MAX_PARTS);
    pd_bits_patch(data, at, last);
    if (whole)
        pd_bits_patch(data, at + PART_BITS, 1);
}

static inline void pass_entry_head(pd_bits *bits, pd_entry_head *head, const pd_entry_head *next)
{
    bool same_ages =
        next->kind != PD_ENTRY_DELTA || (next->age == head->age && next->gap == head->gap);
    uint64_t slot = head->slot + 1U;
    if (!pd_pass_flag(bits, same_ages && next->kind == head->kind && next->slot == slot)) {
        head->kind = (uint32_t)pd_pass_bits(bits, next->kind, ENTRY_KIND_BITS);
        if (head->kind == PD_ENTRY_NONE)
            return;
        slot = pd_pass_near(bits, next->slot, slot, SLOT_ORDER);
        if (head->kind == PD_ENTRY_DELTA && !pd_pass_flag(bits, same_ages)) {
            head->age = pd_pass_count(bits, next->age - 1, PD_LONGEST_AGE - 1) + 1;
            head->gap = pd_pass_count(bits, next->gap, PD_LONGEST_AGE);
            head->reach = pd_forecast_reach(head->age, head->gap);
        }
    }
    pd_bits_require(bits, slot < PRED_MAX_ENTITIES);
    head->slot = (uint32_t)slot;
}

static inline void pass_identity(pd_bits *bits, const pd_format *format, pd_identity *identity)
{
    pred_role *role = &identity->role;
    role->entity = pd_pass_number(bits, role->entity, PD_ENTITY_ORDER);
    role->owner = pd_pass_count(bits, role->owner, UINT32_MAX);
    role->flags = (uint32_t)pd_pass_bits(bits, role->flags, ROLE_FLAG_BITS);
    identity->rounded = pd_pass_flag(bits, identity->rounded);
    identity->traits = pd_pass_bits(bits, identity->traits, format->schema.game.trait_count);
    pd_bits_require(bits, role->entity && !(identity->traits & ~format->sent));
}

void pd_entry_head_write(pd_bits *bits, pd_entry_head *head, const pd_entry_head *next)
{
    pass_entry_head(bits, head, next);
}

void pd_identity_write(pd_bits *bits, const pd_format *format, pd_identity identity)
{
    pass_identity(bits, format, &identity);
}

/* The compiler can tell that this stream reads and never ends, and so drops the tests of both. */
static inline pd_bits endless_reader(const uint8_t *in, size_t at)
{
    return (pd_bits){.in = in, .at = (uint32_t)at, .end = SIZE_MAX};
}

size_t pd_entry_head_read(const uint8_t *in, size_t at, pd_entry_head *head)
{
    pd_bits bits = endless_reader(in, at);
    pass_entry_head(&bits, head, &(pd_entry_head){0});
    return bits.failed ? SIZE_MAX : bits.at;
}

size_t pd_identity_read(const uint8_t *in, size_t at, const pd_format *format,
                        pd_identity *identity)
{
    pd_bits bits = endless_reader(in, at);
    *identity = (pd_identity){0};
    pass_identity(&bits, format, identity);
    return bits.failed ? SIZE_MAX : bits.at;
}
