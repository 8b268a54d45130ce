#include "wire/handshake.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/siphash.h"

#include <stdio.h>

enum {
    HELLO_MAGIC = 0x44455250, /* "PRED" */
    MAGIC_BITS = 32,
    VERSION_BITS = 16,
    TICK_RATE_BITS = 8,
    MESSAGE_SIZE_BITS = 16,
    TIME_BITS = 32,
    MAIL_COUNT_BITS = 32,
    WHOLE_TICK_BITS = 48, /* Every tick is below PD_TICK_LIMIT. */
    /* These hashes only name a mismatch that the whole hash has found, so a few bits will do. */
    LAYOUT_HASH_BITS = 12,
    FIELD_HASH_BITS = 16,
    OUTLINE_NAME_SIZE = 40, /* Bytes, with the zero. Three such names fit a line. */
    /* A field's name, with room for its flag, hash and length, and for the end of the list. */
    OUTLINE_FIELD_BITS = (OUTLINE_NAME_SIZE + 8) * 8
};

/* Null past the group's end. */
static const pred_layout *group_layout(const pred_game *game, uint32_t group, uint32_t index)
{
    if (group == PD_GROUP_TRAITS)
        return index < game->trait_count ? &game->traits[index].layout : NULL;
    if (group == PD_GROUP_COMMANDS)
        return index < game->command_type_count ? &game->command_types[index].layout : NULL;
    return index == 0 ? &game->input : NULL;
}

void pd_hello_init(pd_hello *hello, const pd_schema *schema)
{
    const pred_game *game = &schema->game;
    *hello = (pd_hello){.hash = pd_schema_hash(schema),
                        .version = PD_WIRE_VERSION,
                        .tick_rate_hz = game->tick_rate_hz,
                        .layout_counts = {1, game->trait_count, game->command_type_count}};
    for (uint32_t group = 0; group < PD_GROUPS; group++)
        for (uint32_t i = 0; i < hello->layout_counts[group]; i++) {
            uint64_t hash = group == PD_GROUP_INPUT    ? pd_layout_hash(&game->input)
                            : group == PD_GROUP_TRAITS ? pd_trait_hash(schema, i)
                                                       : pd_command_hash(schema, i);
            hello->layouts[group][i] = (uint16_t)pd_low_bits(hash, LAYOUT_HASH_BITS);
        }
}

static uint32_t pass_message_size(pd_bits *bits, uint32_t size)
{
    size = (uint32_t)pd_pass_bits(bits, size, MESSAGE_SIZE_BITS);
    pd_bits_require(bits, size >= PD_SMALLEST_MESSAGE && size <= PD_LARGEST_MESSAGE);
    return size;
}

pd_resume pd_resume_make(const pd_seat_key *key, uint32_t turn, uint32_t mail)
{
    pd_resume resume = {.guest = key->guest, .turn = turn, .mail = mail};
    for (uint64_t half = 0; half < PRED_COUNT(resume.proof); half++)
        resume.proof[half] = pd_siphash(key->secret, (const uint64_t[]){half, turn, mail}, 3);
    return resume;
}

static void pass_resume(pd_bits *bits, pd_resume *resume)
{
    resume->turn = pd_pass_count(bits, resume->turn, UINT32_MAX);
    if (!resume->turn)
        return;
    resume->guest = pd_pass_count(bits, resume->guest, UINT32_MAX);
    resume->mail = (uint32_t)pd_pass_bits(bits, resume->mail, MAIL_COUNT_BITS);
    for (uint32_t half = 0; half < PRED_COUNT(resume->proof); half++)
        resume->proof[half] = pd_pass_bits(bits, resume->proof[half], 64);
}

void pd_hello_pass(pd_bits *bits, pd_hello *hello)
{
    pd_bits_require(bits, pd_pass_bits(bits, HELLO_MAGIC, MAGIC_BITS) == HELLO_MAGIC);
    hello->version = (uint32_t)pd_pass_bits(bits, hello->version, VERSION_BITS);
    if (hello->version != PD_WIRE_VERSION)
        return;
    hello->tick_rate_hz = (uint32_t)pd_pass_bits(bits, hello->tick_rate_hz, TICK_RATE_BITS);
    hello->hash = pd_pass_bits(bits, hello->hash, 64);
    hello->message_size = pass_message_size(bits, hello->message_size);
    hello->sent_us = (uint32_t)pd_pass_bits(bits, hello->sent_us, TIME_BITS);
    hello->baseline_words = pd_pass_count(bits, hello->baseline_words, UINT32_MAX);
    hello->longest_wait = pd_pass_float(bits, hello->longest_wait);
    hello->game_version = pd_pass_number(bits, hello->game_version, 0);
    hello->takes_messages = pd_pass_flag(bits, hello->takes_messages);
    pass_resume(bits, &hello->resume);
    pd_bits ahead = *bits;
    hello->token_too_long =
        !bits->out && pd_pass_number(&ahead, 0, 0) > PRED_MAX_TOKEN_SIZE && !ahead.failed;
    hello->token_size = pd_pass_bytes(bits, hello->token, hello->token_size, PRED_MAX_TOKEN_SIZE);
    for (uint32_t group = 0; group < PD_GROUPS; group++) {
        uint32_t *count = &hello->layout_counts[group];
        uint16_t *hashes = hello->layouts[group];
        *count = pd_pass_count(bits, *count, group == PD_GROUP_INPUT ? 1 : PRED_MAX_TRAITS);
        for (uint32_t i = 0; i < *count; i++)
            hashes[i] = (uint16_t)pd_pass_bits(bits, hashes[i], LAYOUT_HASH_BITS);
    }
}

void pd_welcome_pass(pd_bits *bits, pd_welcome *welcome)
{
    pred_session *session = &welcome->session;
    welcome->message_size = pass_message_size(bits, welcome->message_size);
    welcome->sent_us = (uint32_t)pd_pass_bits(bits, welcome->sent_us, TIME_BITS);
    welcome->tick = pd_pass_bits(bits, welcome->tick, WHOLE_TICK_BITS);
    welcome->send_rate_hz = (uint32_t)pd_pass_bits(bits, welcome->send_rate_hz, TICK_RATE_BITS);
    pd_bits_require(bits, welcome->send_rate_hz > 0);
    welcome->relays = pd_pass_flag(bits, welcome->relays);
    welcome->takes_messages = pd_pass_flag(bits, welcome->takes_messages);
    welcome->mail = pd_pass_count(bits, welcome->mail, UINT32_MAX);
    pd_seat_key *key = &welcome->key;
    if (pd_pass_flag(bits, pd_secret_is_set(key->secret))) {
        key->guest = pd_pass_count(bits, key->guest, UINT32_MAX);
        for (uint32_t half = 0; half < PRED_COUNT(key->secret); half++)
            key->secret[half] = pd_pass_bits(bits, key->secret[half], 64);
    }
    session->seed = pd_pass_bits(bits, session->seed, 64);
    session->player = pd_pass_count(bits, session->player, UINT32_MAX);
    session->duties = pd_pass_count(bits, session->duties, PRED_DUTY_ALL);
    session->level_size =
        pd_pass_bytes(bits, welcome->level, session->level_size, PRED_MAX_LEVEL_SIZE);
    session->level = welcome->level;
    pd_bits_require(bits, session->player != 0);
}

/* Text from the other side is made printable here, as it is read. */
static void pass_line(pd_bits *bits, char *text, uint32_t capacity)
{
    uint32_t length = pd_pass_bytes(bits, text, (uint32_t)strlen(text), capacity - 1);
    pd_text_copy(text, capacity, text, length);
}

pd_bye pd_bye_make(pred_leave_reason reason, const char *text)
{
    pd_bye bye = {.reason = reason};
    pd_text_copy(bye.text, sizeof bye.text, text, SIZE_MAX);
    return bye;
}

void pd_bye_pass(pd_bits *bits, pd_bye *bye)
{
    bye->reason = pd_pass_count(bits, bye->reason, PRED_LEAVE_MOVED);
    pass_line(bits, bye->text, sizeof bye->text);
    /* A bye with nothing to add is one that every version reads. */
    if (bits->out ? !bye->code && !bye->full && !bye->held : pd_bits_complete(bits))
        return;
    bye->code = pd_pass_count(bits, bye->code, UINT32_MAX);
    bye->full = pd_pass_flag(bits, bye->full);
    bye->held = pd_pass_flag(bits, bye->held);
}

void pd_farewell_write(pd_farewell *farewell, const pd_channel *channel, pd_bye bye)
{
    pd_bits bits = pd_channel_begin(channel, PD_BYE, farewell->data, PD_HANDSHAKE_SIZE);
    pd_bye_pass(&bits, &bye);
    farewell->size = pd_bits_finish(&bits);
}

void pd_channel_end(pd_channel *channel, pd_bye bye)
{
    pd_farewell farewell;
    pd_farewell_write(&farewell, channel, bye);
    pd_channel_close(channel, farewell.data, farewell.size);
}

static void put_name(pd_bits *bits, const char *name)
{
    char text[OUTLINE_NAME_SIZE];
    pd_text_copy(text, sizeof text, name, sizeof text);
    pass_line(bits, text, sizeof text);
}

static void put_outline(pd_bits *bits, const pred_layout *layout)
{
    uint32_t count = layout ? layout->field_count : 0;
    pd_pass_flag(bits, layout != NULL);
    put_name(bits, layout ? layout->name : "");
    pd_pass_count(bits, count, PRED_MAX_FIELDS);
    /* As many fields as are sure to fit. */
    for (uint32_t i = 0; i < count && bits->end - bits->at > OUTLINE_FIELD_BITS; i++) {
        pd_pass_flag(bits, true);
        pd_pass_bits(bits, pd_field_hash(&layout->fields[i]), FIELD_HASH_BITS);
        put_name(bits, layout->fields[i].name);
    }
    pd_pass_flag(bits, false);
}

void pd_outline_write(pd_bits *bits, const pd_schema *schema, const pd_hello *own,
                      const pd_hello *other)
{
    for (uint32_t group = 0; group < PD_GROUPS; group++) {
        uint32_t shared = PD_MIN(own->layout_counts[group], other->layout_counts[group]);
        uint32_t index = 0;
        while (index < shared && own->layouts[group][index] == other->layouts[group][index])
            index++;
        if (index == PD_MAX(own->layout_counts[group], other->layout_counts[group]))
            continue;
        pd_pass_count(bits, group, PD_GROUPS);
        pd_pass_count(bits, index, PRED_MAX_TRAITS);
        put_outline(bits, group_layout(&schema->game, group, index));
        return;
    }
    pd_pass_count(bits, PD_GROUPS, PD_GROUPS);
}

/* Each name is null if that side has none. */
static void name_difference(char *text, const char *what, const char *room, const char *own)
{
    if (room && own && !strcmp(room, own))
        (void)snprintf(text, PD_LINE_SIZE, "%.70s %.40s differs in its type, size or limits", what,
                       own);
    else
        (void)snprintf(text, PD_LINE_SIZE, "%.50s: the room has %.38s, this client has %.38s", what,
                       room ? room : "none", own ? own : "none");
}

void pd_outline_read(pd_bits *bits, const pd_schema *schema, char *text)
{
    static const char *const groups[] = {"input", "trait", "command"};
    uint32_t group = pd_pass_count(bits, 0, PD_GROUPS);
    if (group == PD_GROUPS) {
        (void)snprintf(text, PD_LINE_SIZE,
                       "the game's rest_input, repeat_input_s, late_limit_s, commands_per_tick or "
                       "units_per_m differs");
        return;
    }
    const pred_layout *own =
        group_layout(&schema->game, group, pd_pass_count(bits, 0, PRED_MAX_TRAITS));
    bool present = pd_pass_flag(bits, false);
    char name[OUTLINE_NAME_SIZE] = "";
    pass_line(bits, name, sizeof name);
    uint32_t room_count = pd_pass_count(bits, 0, PRED_MAX_FIELDS);
    const char *own_name = own ? (own->name ? own->name : "") : NULL;
    name_difference(text, groups[group], present ? name : NULL, own_name);

    bool named = !present || !own || strncmp(name, own_name, sizeof name - 1) != 0;
    char what[2 * OUTLINE_NAME_SIZE];
    (void)snprintf(what, sizeof what, "%s %s, field", groups[group], name);
    uint32_t index = 0;
    for (; pd_pass_flag(bits, false); index++) {
        uint64_t hash = pd_pass_bits(bits, 0, FIELD_HASH_BITS);
        pass_line(bits, name, sizeof name);
        const pred_field *field = !named && index < own->field_count ? &own->fields[index] : NULL;
        if (named || (field && pd_low_bits(pd_field_hash(field), FIELD_HASH_BITS) == hash))
            continue;
        name_difference(text, what, name, field ? field->name : NULL);
        named = true;
    }
    if (!named && index == room_count && index < own->field_count)
        name_difference(text, what, NULL, own->fields[index].name);
}
