#include "wire/mail/letters.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/maths.h"

#include <string.h>

enum {
    LETTER_SIZE_BITS = 24, /* Of a head. The kind is above them. */
    OWN_LETTER_SIZE = sizeof(uint32_t),
    /* Each session adds at most one, and they go first when a connection starts. */
    OWN_LETTERS_ROOM = 8 * (PD_LETTER_HEAD + OWN_LETTER_SIZE)
};

static pd_letters make_letters(pd_arena *arena, uint32_t capacity)
{
    return (pd_letters){.data = PD_TAKE(arena, capacity, uint8_t), .capacity = capacity};
}

pd_outtray pd_outtray_make(pd_arena *arena, uint32_t queue_bytes)
{
    return (pd_outtray){.letters = make_letters(arena, queue_bytes + OWN_LETTERS_ROOM)};
}

pd_intray pd_intray_make(pd_arena *arena, uint32_t queue_bytes)
{
    /* The chunk that ends the longest letter may go on past it. */
    uint32_t longest = queue_bytes ? PRED_MAX_MESSAGE_SIZE : OWN_LETTER_SIZE;
    return (pd_intray){.letters = make_letters(arena, PD_LETTER_HEAD + longest + PD_LARGEST_CHUNK)};
}

void pd_outtray_clear(pd_outtray *tray)
{
    *tray = (pd_outtray){.letters = {tray->letters.data, .capacity = tray->letters.capacity}};
}

void pd_intray_clear(pd_intray *tray)
{
    *tray = (pd_intray){.letters = {tray->letters.data, .capacity = tray->letters.capacity}};
}

/* Makes room up to a place, by moving what is kept up to another to the front. */
static bool reach_place(pd_letters *letters, uint64_t length, uint32_t kept_to)
{
    if (length > letters->capacity)
        return false;
    if (letters->skipped + length > letters->capacity) {
        memmove(letters->data, letters->data + letters->skipped, kept_to - letters->first);
        letters->skipped = 0;
    }
    return true;
}

/* The first letter. Its size is as long as can be until its head is there. */
static pd_letter first_letter(const pd_letters *letters)
{
    uint32_t head = UINT32_MAX;
    const uint8_t *at = pd_letters_at(letters, letters->first);
    if (letters->end - letters->first < PD_LETTER_HEAD)
        return (pd_letter){.size = head - PD_LETTER_HEAD};
    memcpy(&head, at, sizeof head);
    return (pd_letter){at + PD_LETTER_HEAD, head & ((1U << LETTER_SIZE_BITS) - 1),
                       .kind = head >> LETTER_SIZE_BITS};
}

/* Drops the first letter if it ends by a place. */
static bool pop_letter(pd_letters *letters, uint32_t place, pd_letter *letter)
{
    *letter = first_letter(letters);
    uint32_t length = PD_LETTER_HEAD + letter->size;
    if (length > place - letters->first)
        return false;
    letters->first += length;
    letters->skipped += length;
    return true;
}

pred_result pd_message_check(const void *data, uint32_t size, pred_error *error)
{
    if (size > PRED_MAX_MESSAGE_SIZE)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "a message is at most %d bytes, not %u",
                       PRED_MAX_MESSAGE_SIZE, (unsigned)size);
    return size && !data ? pd_fail(error, PRED_ERROR_ARGUMENT, "the message is null") : PRED_OK;
}

bool pd_outtray_fits(const pd_outtray *tray, uint32_t size)
{
    const pd_letters *letters = &tray->letters;
    return letters->end - letters->first + PD_LETTER_HEAD + size + OWN_LETTERS_ROOM <=
           letters->capacity;
}

static bool add_letter(pd_letters *letters, pd_letter_kind kind, const void *data, uint32_t size)
{
    uint32_t head = (uint32_t)kind << LETTER_SIZE_BITS | size;
    if (!reach_place(letters, letters->end - letters->first + PD_LETTER_HEAD + size, letters->end))
        return false;
    uint8_t *at = pd_letters_at(letters, letters->end);
    memcpy(at, &head, sizeof head);
    if (size)
        memcpy(at + PD_LETTER_HEAD, data, size);
    letters->end += PD_LETTER_HEAD + size;
    return true;
}

void pd_outtray_add_message(pd_outtray *tray, const void *data, uint32_t size)
{
    PD_ASSERT(pd_outtray_fits(tray, size));
    add_letter(&tray->letters, PD_LETTER_MESSAGE, data, size);
    tray->messages++;
}

bool pd_outtray_add_own(pd_outtray *tray, pd_letter_kind kind, uint32_t turn)
{
    return add_letter(&tray->letters, kind, &turn, sizeof turn);
}

void pd_outtray_undo(pd_outtray *tray, const pd_outtray *before)
{
    PD_ASSERT(tray->letters.first == before->letters.first);
    tray->letters.end = before->letters.end;
    tray->messages = before->messages;
}

void pd_outtray_confirm(pd_outtray *tray, uint32_t place)
{
    PD_ASSERT(pd_letters_span(&tray->letters, place));
    for (pd_letter letter; pop_letter(&tray->letters, place, &letter);)
        tray->messages -= letter.kind == PD_LETTER_MESSAGE;
}

bool pd_intray_store(pd_intray *tray, uint32_t place, const uint8_t *data, uint32_t size)
{
    pd_letters *letters = &tray->letters;
    uint64_t length = (uint64_t)(place - letters->first) + size;
    if (place - letters->first < letters->end - letters->first ||
        !reach_place(letters, length, tray->top))
        return false;
    memcpy(pd_letters_at(letters, place), data, size);
    if (length > tray->top - letters->first)
        tray->top = place + size;
    return true;
}

bool pd_intray_take(pd_intray *tray, pd_letter *letter)
{
    if (pd_intray_is_jammed(tray) || !pop_letter(&tray->letters, tray->letters.end, letter))
        return false;
    if (letter->kind != PD_LETTER_MESSAGE)
        memcpy(&letter->turn, letter->data, PD_MIN(letter->size, sizeof letter->turn));
    return true;
}

bool pd_intray_is_jammed(const pd_intray *tray)
{
    const pd_letter letter = first_letter(&tray->letters);
    return letter.data && PD_LETTER_HEAD + letter.size + PD_LARGEST_CHUNK > tray->letters.capacity;
}

void pd_intray_drop_unread(pd_intray *tray)
{
    tray->top = tray->letters.end = tray->letters.first;
}
