#include "audit.h"

void audit_expect(audit *books, bool holds, const char *rule)
{
    if (!holds && !books->broken)
        books->broken = rule;
}

pred_result audit_command(audit *books, pred_client *client, uint32_t type, pred_entity entity,
                          const void *payload)
{
    if (books->commands == AUDITED_COMMANDS)
        return PRED_ERROR_FULL;
    uint32_t id = 0;
    pred_result result = pred_client_command(client, type, entity, payload, &id);
    if (result == PRED_OK) {
        books->answers[++books->commands] = (pred_verdict){.type = type};
        audit_expect(books, id == books->commands, "command ids count up from 1");
    }
    return result;
}

bool audit_is_settled(const audit *books)
{
    for (uint32_t id = 1; id <= books->commands; id++)
        if (!books->answers[id].command)
            return false;
    return books->effect_count == 0;
}

static void note_verdict(audit *books, const pred_verdict *verdict)
{
    uint32_t id = verdict->command;
    bool awaited = id >= 1 && id <= books->commands && !books->answers[id].command;
    audit_expect(books, awaited, "a verdict is the first for a command that was made");
    if (!awaited)
        return;
    audit_expect(books,
                 verdict->type == books->answers[id].type && verdict->outcome <= PRED_ABORTED,
                 "a verdict has its command's type and a known outcome");
    books->answers[id] = *verdict;
    books->verdicts++;
}

static void note_effect_start(audit *books, const pred_effect *effect)
{
    bool fits = books->effect_count < AUDITED_EFFECTS;
    audit_expect(books, fits, "effects that have not ended are bounded");
    if (fits)
        books->effects[books->effect_count++] = *effect;
}

static void note_effect_end(audit *books, const pred_effect *effect)
{
    for (pred_effect *it = books->effects; it < books->effects + books->effect_count; it++) {
        if (it->entity == effect->entity && it->type == effect->type && it->key == effect->key) {
            *it = books->effects[--books->effect_count];
            return;
        }
    }
    audit_expect(books, books->lossy, "an effect ends once, after it starts");
}

static void note_presence(audit *books, const pred_event *event)
{
    uint32_t at = 0;
    while (at < books->drawn_count && books->drawn[at] != event->entity)
        at++;
    bool drawn = at < books->drawn_count;
    audit_expect(books, books->lossy || drawn == (event->kind == PRED_EVENT_VANISHED),
                 "entities appear and vanish in turn, and vanish before they are forgotten");
    if (drawn)
        books->drawn[at] = books->drawn[--books->drawn_count];
    if (event->kind == PRED_EVENT_APPEARED && books->drawn_count < AUDITED_ENTITIES)
        books->drawn[books->drawn_count++] = event->entity;
}

static void note_leaving(audit *books)
{
    audit_expect(books, books->effect_count == 0, "every effect that starts, ends");
    audit_expect(books, audit_is_settled(books), "every command gets its verdict");
    audit_expect(books, books->drawn_count == 0, "everything vanishes with the session");
    books->joined = false;
    books->commands = 0;
}

static void note_event(audit *books, const pred_event *event)
{
    books->events++;
    for (const char *at = event->text; *at; at++)
        audit_expect(books, *at >= ' ' && *at <= '~', "an event's text is printable");
    if (event->kind == PRED_EVENT_VERDICT) {
        note_verdict(books, &event->verdict);
    } else if (event->kind == PRED_EVENT_EFFECT_STARTED) {
        note_effect_start(books, &event->effect);
    } else if (event->kind >= PRED_EVENT_EFFECT_CONFIRMED &&
               event->kind <= PRED_EVENT_EFFECT_UNVERIFIED) {
        note_effect_end(books, &event->effect);
    } else if (event->kind >= PRED_EVENT_APPEARED && event->kind <= PRED_EVENT_FORGOTTEN) {
        note_presence(books, event);
    } else if (event->kind == PRED_EVENT_JOINED) {
        audit_expect(books, !books->joined, "a session ends before the next begins");
        books->joined = true;
    } else if (event->kind == PRED_EVENT_LEFT) {
        note_leaving(books);
    } else if (event->kind == PRED_EVENT_CORRECTION) {
        audit_expect(books, event->correction.cause < PRED_CAUSE_COUNT, "a cause is a known one");
    }
}

void audit_read(audit *books, pred_client *client)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    books->lossy |= stats.events_dropped != books->dropped;
    books->dropped = stats.events_dropped;
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(client, &event);)
        note_event(books, &event);
    books->lossy &= books->joined;
    audit_expect(books, books->joined == (pred_client_player(client) != 0),
                 "every join and leave is told");
}
