#include "wire/part.h"

#include "world/world.h"

enum {
    PART_BITS = 6,       /* Enough for PRED_MAX_PARTS. */
    PART_TICK_BITS = 22, /* Unambiguous for PD_LONGEST_TIMEOUT_S at any tick rate. */
    SETTLED_BITS = 2,
    ROLE_FLAG_BITS = 2,
    FORM_BITS = 2
};

uint32_t pd_entry_limit(const pd_format *format)
{
    return PD_RUN_HEAD_BYTES + PD_IDENTITY_BYTES + format->entity_lanes * PD_LANE_BYTES;
}

uint32_t pd_part_limit(const pd_format *format)
{
    return PD_PART_HEADER_BYTES + PD_REPORT_BYTES + pd_entry_limit(format);
}

pred_tick pd_pass_state_tick(pd_bits *bits, pred_tick tick, pred_tick near)
{
    uint64_t low = pd_low_bits(pd_pass_bits(bits, tick, PART_TICK_BITS), PART_TICK_BITS);
    return pred_tick_unwrap((uint32_t)low, PART_TICK_BITS, near);
}

void pd_part_header_pass(pd_bits *bits, pd_part_header *header, pred_tick near)
{
    header->last = (uint32_t)pd_pass_bits(bits, header->last, PART_BITS);
    header->whole = pd_pass_flag(bits, header->whole);
    header->settled = (uint32_t)pd_pass_bits(bits, header->settled, SETTLED_BITS);
    header->restated = pd_pass_flag(bits, header->restated);
    header->index = pd_pass_count(bits, header->index, bits->out ? UINT32_MAX : header->last);
    header->tick = pd_pass_state_tick(bits, header->tick, near);
    if (pd_pass_flag(bits, header->input_tick != 0))
        header->input_tick =
            pd_pass_near(bits, header->input_tick, header->tick, PD_NEAR_TICK_ORDER);
}

void pd_part_header_patch(uint8_t *data, size_t at, const pd_part_header *header)
{
    PD_ASSERT(header->last < PRED_MAX_PARTS && header->settled <= PD_RANKS);
    pd_bits_patch(data, at, header->last);
    pd_bits_patch(data, at + PART_BITS, header->whole);
    pd_bits_patch(data, at + PART_BITS + 1, header->settled);
}

static inline void pass_identity(pd_bits *bits, const pd_format *format, pd_identity *identity)
{
    identity->entity = pd_pass_number(bits, identity->entity, PD_ENTITY_ORDER);
    identity->owner = pd_pass_count(bits, identity->owner, UINT32_MAX);
    identity->flags = (uint8_t)pd_pass_bits(bits, identity->flags, ROLE_FLAG_BITS);
    identity->form = (uint8_t)pd_pass_bits(bits, identity->form, FORM_BITS);
    identity->traits = pd_pass_bits(bits, identity->traits, format->schema.game.trait_count);
    const pred_role role = pd_identity_role(identity);
    pd_bits_require(bits, pd_role_valid(&role) && identity->form < PD_FORMS &&
                              !(identity->traits & ~format->sent));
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

size_t pd_run_head_read(const uint8_t *in, size_t at, pd_run_head *head)
{
    pd_bits bits = endless_reader(in, at);
    pd_run_head_pass(&bits, head, &(pd_run_head){0});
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
