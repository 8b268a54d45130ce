/* The first entry of a recording: whose it is, of what game, and with which settings. */
#ifndef PD_DIAGNOSE_HEADER_H
#define PD_DIAGNOSE_HEADER_H

#include "base/bits.h"
#include "world/schema.h"

#include <pred/client.h>

enum { PD_MAX_RECORDED_SETTINGS = 128 };

/* The input, a trait or a command type. */
typedef struct pd_recorded_part {
    char name[48];
    uint64_t hash;
    uint32_t capacity; /* Of a trait. */
} pd_recorded_part;

/* Settings go by name, so that a release may add or drop one. */
typedef struct pd_recorded_setting {
    char name[40];
    double value;
} pd_recorded_setting;

typedef struct pd_header {
    char note[256];
    uint64_t game_hash;
    uint32_t tick_rate_hz, max_entities;
    uint32_t trait_count, command_type_count, setting_count;
    pd_recorded_part input, traits[PRED_MAX_TRAITS], command_types[PRED_MAX_COMMAND_TYPES];
    pd_recorded_setting settings[PD_MAX_RECORDED_SETTINGS];
} pd_header;

void pd_header_describe(pd_header *header, const pd_schema *schema,
                        const pred_client_config *config, const char *note);

void pd_pass_header(pd_bits *bits, pd_header *header);

/* Fails, naming the first difference, unless the recording can be played with this game. */
pred_result pd_header_match(const pd_header *header, const pd_schema *schema, pred_error *error);

void pd_header_configure(const pd_header *header, pred_client_config *config);

#endif
