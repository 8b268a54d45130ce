/* What the validators of a client and a room share: checking tables and worlds. */
#ifndef PD_WORLD_AUDIT_H
#define PD_WORLD_AUDIT_H

#include "world/world.h"

enum { PD_AUDIT_SLOTS = 256 };

/* The tables of one handle seen so far, by the low bits of their stamps. Start it as zeros. */
typedef struct pd_audit {
    const pd_table *by_lineup[PD_AUDIT_SLOTS];
    const pd_table *by_version[PD_AUDIT_SLOTS];
} pd_audit;

/* Asserts that the ids rise, and that an earlier table with the same stamps has the same bytes. */
void pd_audit_table(pd_audit *audit, const pd_table *table);

/* The same for each table, and that only entities which exist have traits. */
void pd_audit_world(pd_audit *audit, const pd_world *world);

#endif
