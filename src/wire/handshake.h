/* The messages that begin and end a connection. */
#ifndef PD_WIRE_HANDSHAKE_H
#define PD_WIRE_HANDSHAKE_H

#include "wire/channel.h"
#include "world/schema.h"

#include <pred/wire.h>

enum {
    PD_WIRE_VERSION = 2,
    PD_LINE_SIZE = 160,      /* Bytes of a line about why a connection ends, with its zero. */
    PD_HANDSHAKE_SIZE = 640, /* Bytes that any of these messages fits in, but for a token. */
    PD_HELLO_SIZE = PD_HANDSHAKE_SIZE + PRED_MAX_TOKEN_SIZE
};

/* The description's layouts fall into these groups. */
typedef enum pd_group { PD_GROUP_INPUT, PD_GROUP_TRAITS, PD_GROUP_COMMANDS, PD_GROUPS } pd_group;

/* What lets a client take its seat again. The secret crosses the network only in welcomes. */
typedef struct pd_seat_key {
    uint64_t secret[2]; /* Zeros if the room has no way to make one. */
    uint32_t guest;     /* The room's number for the client. */
} pd_seat_key;

/* A client's request to go on from an earlier session. */
typedef struct pd_resume {
    uint64_t proof[2];
    uint32_t guest;
    uint32_t turn; /* Rises with each request, so that none works twice. 0 in a fresh hello. */
    uint32_t mail; /* Bytes that the client has had. */
} pd_resume;

typedef struct pd_hello {
    uint64_t game_version;
    uint64_t hash; /* Of the description. */
    uint32_t version;
    uint32_t tick_rate_hz;
    uint32_t message_size;
    uint32_t sent_us; /* The client's time, which the welcome gives back. */
    uint32_t
        baseline_words; /* Of the latest entries, whose baselines the client is sure to keep. */
    float longest_wait; /* The longest turn that its timeline waits out, in ticks. */
    uint32_t token_size;
    uint8_t *token;      /* With room for the longest. */
    bool token_too_long; /* The hello was read no further. */
    bool takes_messages;
    pd_resume resume;
    /* A few bits of each layout's hash, to find the first that differs. */
    uint32_t layout_counts[PD_GROUPS];
    uint16_t layouts[PD_GROUPS][PRED_MAX_TRAITS];
} pd_hello;

typedef struct pd_welcome {
    pred_session session; /* Its level is in `level`. */
    pred_tick tick;
    uint32_t message_size;
    uint32_t sent_us;
    uint32_t send_rate_hz;
    bool relays; /* The room relays input, so players may predict each other. */
    bool takes_messages;
    pd_seat_key key;
    uint32_t mail; /* Bytes that the room has had. */
    uint8_t level[PRED_MAX_LEVEL_SIZE];
} pd_welcome;

typedef struct pd_bye {
    uint32_t reason; /* A pred_leave_reason. */
    uint32_t code;
    bool full; /* The client may try again. */
    bool held; /* From a room: the seat is held. From a client: it will ask for it. */
    char text[PD_LINE_SIZE];
} pd_bye;

/* Whether a connection that ends for this reason broke, and was not meant to end. */
static inline bool pd_is_failure(uint32_t reason)
{
    return reason == PRED_LEAVE_TIMEOUT || reason == PRED_LEAVE_TRANSPORT;
}

/* `text` may be null. */
pd_bye pd_bye_make(pred_leave_reason reason, const char *text);

/* The request that a key makes on a turn. */
pd_resume pd_resume_make(const pd_seat_key *key, uint32_t turn, uint32_t mail);

static inline bool pd_secret_is_set(const uint64_t secret[2])
{
    return secret[0] || secret[1];
}

/* Fills in all that comes from the description. */
void pd_hello_init(pd_hello *hello, const pd_schema *schema);

/* A hello of another version is read only as far as that number. */
void pd_hello_pass(pd_bits *bits, pd_hello *hello);

void pd_welcome_pass(pd_bits *bits, pd_welcome *welcome);

void pd_bye_pass(pd_bits *bits, pd_bye *bye);

/* Writes the room's version of the first layout in which a client's hello differs from its own. */
void pd_outline_write(pd_bits *bits, const pd_schema *schema, const pd_hello *own,
                      const pd_hello *other);

/* Reads that, and names the difference in a line of PD_LINE_SIZE. */
void pd_outline_read(pd_bits *bits, const pd_schema *schema, char *text);

/* A connection's last message, which may be written some time before it is sent. */
typedef struct pd_farewell {
    uint8_t data[PD_HANDSHAKE_SIZE + PD_BITS_SLACK];
    uint32_t size;
} pd_farewell;

void pd_farewell_write(pd_farewell *farewell, const pd_channel *channel, pd_bye bye);

/* Says why the connection ends, and closes it. */
void pd_channel_end(pd_channel *channel, pd_bye bye);

#endif
