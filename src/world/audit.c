#include "world/audit.h"

#include "world/diff.h"

#ifdef PD_CHECKS

/* Puts the table in the slot of its stamp, and gives the one that was there. Null if unstamped. */
static const pd_table *swap_in(const pd_table **slots, uint64_t stamp, const pd_table *table)
{
    const pd_table *earlier = slots[stamp % PD_AUDIT_SLOTS];
    slots[stamp % PD_AUDIT_SLOTS] = table;
    return stamp ? earlier : NULL;
}

static bool same_id_bytes(const pd_table *a, const pd_table *b)
{
    return a->count == b->count && memcmp(a->ids, b->ids, a->count * sizeof *a->ids) == 0;
}

void pd_audit_table(pd_audit *audit, const pd_table *table)
{
    PD_ASSERT(table->count <= table->capacity);
    const pd_table *other = swap_in(audit->by_lineup, table->stamps.lineup, table);
    if (other && other->stamps.lineup == table->stamps.lineup)
        PD_ASSERT(same_id_bytes(table, other));
    else
        for (uint32_t row = 1; row < table->count; row++)
            PD_ASSERT(table->ids[row - 1] < table->ids[row]);

    other = swap_in(audit->by_version, table->stamps.version, table);
    if (other && other->stamps.version == table->stamps.version) {
        PD_ASSERT(same_id_bytes(table, other) && table->size == other->size);
        PD_ASSERT(memcmp(table->rows, other->rows, (size_t)table->count * table->size) == 0);
    }
}

void pd_audit_world(pd_audit *audit, const pd_world *world)
{
    pd_audit_table(audit, &world->roster);
    PD_EACH_BIT (trait, world->traits) {
        const pd_table *table = &world->tables[trait];
        pd_audit_table(audit, table);
        PD_ASSERT(pd_table_lacks(&world->roster, table, NULL) == 0);
        PD_EACH_BIT (local, world->store->schema->traits[trait].locals & world->traits)
            PD_ASSERT(same_id_bytes(table, &world->tables[local]));
    }
}

#endif
