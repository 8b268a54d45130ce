#include "options.h"

#include "arena/scenes.h"
#include "fail.h"
#include "trace.h"
#ifdef WITH_PHYSICS
#include "football/football.h"
#include "physics/physics.h"
#endif

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

typedef enum value_kind {
    FLAG,   /* bool */
    TEXT,   /* char * */
    CHOICE, /* uint32_t: its place among the words of the hint. */
    REAL,   /* double */
    PAIR,   /* double[2], around the sign in the hint. */
    WHOLE,  /* uint32_t */
    LARGE   /* uint64_t */
} value_kind;

enum {
    ALL = PROGRAM_BOTS | PROGRAM_ROOM | PROGRAM_PLAY | PROGRAM_WEB,
    SERVERS = PROGRAM_ROOM | PROGRAM_WEB,
    CLIENTS = PROGRAM_BOTS | PROGRAM_PLAY,
    HOSTING = 256 /* It is the room's, so it makes no sense with --connect. */
};

enum { MOST_PLAYERS = 1024, ROOM_PLAYERS = 256, SERIES_PLAYERS = 16, ROOM_PORT = 7777 };

typedef struct option {
    const char *name, *hint, *help;
    uint32_t programs;
    value_kind kind;
    size_t offset;
    double least, most;
} option;

#define INTO(kind, member, least, most) kind, offsetof(options, member), least, most

static const option table[] = {
    {"scene", "open|arena|physics|football", "what to play (arena)", ALL,
     INTO(TEXT, scene_name, 0, 0)},
    {"bots", "N", "how many bots play (4; 0 in a room)", ALL, INTO(WHOLE, bots, 0, MOST_PLAYERS)},
    {"seconds", "S", "how long to play (10 for bots)", ALL, INTO(REAL, seconds, 0.01, 1e7)},
    {"seed", "N", "of the room, the bots and the link (1)", ALL, INTO(LARGE, seed, 0, 1e15)},
    {"transport", "ws|enet|quic|sim|mixed",
     "sim is in memory, and mixed is ws, enet and sim (ws; mixed for football)", ALL,
     INTO(CHOICE, transport, 0, 0)},
    {"delivery", "ordered|datagram", "for sim (ordered)", CLIENTS, INTO(CHOICE, delivery, 0, 0)},
    {"connect", "URL", "join a room: quic://, ws://, wss:// or enet://", CLIENTS,
     INTO(TEXT, connect, 0, 0)},
    {"proxy", "HOST:PORT", "reach a ws room through this HTTP proxy", CLIENTS,
     INTO(TEXT, proxy, 0, 0)},
    {"authority", "FILE", "PEM certificates to trust for quic:// or wss://", CLIENTS,
     INTO(TEXT, authority, 0, 0)},
    {"certificate", "FILE", "a quic room's PEM chain (it makes its own)", ALL | HOSTING,
     INTO(TEXT, certificate, 0, 0)},
    {"key", "FILE", "that certificate's key", ALL | HOSTING, INTO(TEXT, key, 0, 0)},
    {"port", "N", "to listen on; 0 is any (7777)", SERVERS, INTO(WHOLE, port, 0, 65535)},
    {"bind", "ADDRESS", "to listen on (127.0.0.1)", SERVERS, INTO(TEXT, bind, 0, 0)},
    {"players", "N", "the most that the room admits", ALL, INTO(WHOLE, players, 1, MOST_PLAYERS)},
    {"matches", "N", "football matches behind the same ports (1)", ALL,
     INTO(WHOLE, matches, 1, MOST_MATCHES)},
    {"bodies", "N", "loose bodies in the physics scene", ALL, INTO(WHOLE, bodies, 1, 4096)},
    {"rtt", "MS", "simulated round trip (100)", ALL, INTO(REAL, rtt_ms, 0, 10000)},
    {"jitter", "MS", "each way, plus or minus (0)", ALL, INTO(REAL, jitter_ms, 0, 5000)},
    {"loss", "PCT", "packets lost, each way (0)", ALL, INTO(REAL, loss_pct, 0, 100)},
    {"stall", "MS/EVERY_MS", "hold all packets for the last MS of every period", ALL,
     INTO(PAIR, stall_ms, 0, 1e7)},
    {"bandwidth", "DOWN[/UP]", "each client's bottleneck, in kbit/s (none)", ALL,
     INTO(PAIR, bandwidth_kbps, 0, 1e9)},
    {"queue", "KB", "what the bottleneck holds (128)", ALL, INTO(REAL, queue_kb, 1, 10000)},
    {"trace", "FILE", "delays from a CSV: time_ms,up_ms,down_ms", ALL, INTO(TEXT, trace, 0, 0)},
    {"lead", "adaptive|window|rtt", "the estimator (adaptive)", ALL, INTO(CHOICE, estimator, 0, 0)},
    {"caution", "X", "0 is least delay, 1 least late input", ALL, INTO(REAL, caution, 0, 1)},
    {"fps", "N", "frames a second (60)", ALL, INTO(REAL, fps, 1, 1000)},
    {"tick-rate", "N", "ticks a second (60)", ALL, INTO(WHOLE, tick_rate_hz, 10, 240)},
    {"send-rate", "N", "states a second (60)", ALL | HOSTING, INTO(WHOLE, send_rate_hz, 1, 240)},
    {"start-tick", "N", "the room's first tick", ALL | HOSTING, INTO(LARGE, start_tick, 0, 1e14)},
    {"room-speed", "X", "0.9 runs 10% slow (1)", ALL | HOSTING, INTO(REAL, room_speed, 0.3, 2)},
    {"room-stall", "MS/EVERY_MS", "the room stops for the last MS of every period", ALL | HOSTING,
     INTO(PAIR, room_stall_ms, 0, 1e7)},
    {"pause", "MS@AT_MS", "the bots stop updating for a while", ALL, INTO(PAIR, pause_ms, 0, 1e10)},
    {"drop", "MS@AT_MS", "the first bot's link loses everything for a while", ALL,
     INTO(PAIR, drop_ms, 0, 1e10)},
    {"relay", NULL, "pass input on, so that players predict each other", ALL | HOSTING,
     INTO(FLAG, relay, 0, 0)},
    {"rebase", NULL, "re-run on every state", ALL, INTO(FLAG, rebase, 0, 0)},
    {"whole-rerun", NULL, "re-run the whole predicted set", ALL, INTO(FLAG, whole_rerun, 0, 0)},
    {"record", "FILE", "record all that the first bot is given", PROGRAM_BOTS,
     INTO(TEXT, record, 0, 0)},
    {"flight", "S", "record only the last seconds", PROGRAM_BOTS, INTO(REAL, flight_s, 1, 500)},
    {"replay", "FILE", "play a recording back, and check every tick", PROGRAM_BOTS,
     INTO(TEXT, replay, 0, 0)},
    {"report", "FILE.html", "write a page about the first bot, or about any game's --replay",
     PROGRAM_BOTS, INTO(TEXT, report, 0, 0)},
    {"self-check", NULL, "look for bugs in the scene's systems, with no network", PROGRAM_BOTS,
     INTO(FLAG, self_check, 0, 0)},
    {"warmup", "S", "leave the first seconds out of the figures (2)", PROGRAM_BOTS | SERVERS,
     INTO(REAL, warmup_s, 0, 1e7)},
    {"from-join", NULL, "count --warmup and --seconds from when all bots have joined", PROGRAM_BOTS,
     INTO(FLAG, from_join, 0, 0)},
    {"json", NULL, "print one JSON object", PROGRAM_BOTS | SERVERS, INTO(FLAG, json, 0, 0)},
};

enum { OPTION_COUNT = PRED_COUNT(table) };

/* Reads a number in the option's range that is followed by `after`. */
static const char *read_number(const option *spec, const char *text, char after, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    const bool fits = *number >= spec->least && *number <= spec->most;
    return end != text && *end == after && fits ? end : NULL;
}

static bool read_choice(const option *spec, const char *text, uint32_t *place, pred_error *error)
{
    *place = 0;
    for (const char *word = spec->hint; *word; ++*place) {
        const size_t size = strcspn(word, "|");
        if (strlen(text) == size && strncmp(word, text, size) == 0)
            return true;
        word += size + (word[size] == '|');
    }
    return fail(error, "--%s takes %s, not '%s'.", spec->name, spec->hint, text);
}

static bool read_value(const option *spec, const char *text, void *value, pred_error *error)
{
    if (spec->kind == CHOICE)
        return read_choice(spec, text, value, error);
    if (spec->kind == PAIR) {
        double *pair = value;
        /* The hint has the second in brackets if it may be left out. */
        if (strchr(spec->hint, '[') && read_number(spec, text, '\0', &pair[0]))
            return true;
        const char *sign = read_number(spec, text, *strpbrk(spec->hint, "/@"), &pair[0]);
        return (sign && read_number(spec, sign + 1, '\0', &pair[1])) ||
               fail(error, "--%s takes %s, each from 0 to %.15g, not '%s'.", spec->name, spec->hint,
                    spec->most, text);
    }
    double number = 0;
    if (!read_number(spec, text, '\0', &number) || (spec->kind != REAL && number != floor(number)))
        return fail(error, "--%s takes a %snumber from %.15g to %.16g, not '%s'.", spec->name,
                    spec->kind == REAL ? "" : "whole ", spec->least, spec->most, text);
    if (spec->kind == REAL)
        *(double *)value = number;
    else if (spec->kind == WHOLE)
        *(uint32_t *)value = (uint32_t)number;
    else
        *(uint64_t *)value = (uint64_t)number;
    return true;
}

/* Takes over `text`. */
static bool store(options *chosen, const option *spec, char *text, pred_error *error)
{
    void *value = (char *)chosen + spec->offset;
    bool good = true;
    if (spec->kind == TEXT) {
        free(*(char **)value);
        *(char **)value = text;
        return *text || fail(error, "--%s takes %s, not nothing.", spec->name, spec->hint);
    }
    if (spec->kind == FLAG)
        *(bool *)value = true;
    else
        good = read_value(spec, text, value, error);
    free(text);
    return good;
}

static bool read_line(options *chosen, program which, int argc, const char **argv, bool *given,
                      pred_error *error)
{
    struct poptOption offered[OPTION_COUNT + 2] = {POPT_AUTOHELP POPT_TABLEEND};
    for (int i = 0, count = 1; i < OPTION_COUNT; i++)
        if (table[i].programs & which)
            offered[count++] = (struct poptOption){
                .longName = table[i].name,
                .argInfo = table[i].kind == FLAG ? POPT_ARG_NONE : POPT_ARG_STRING,
                .val = i + 1,
                .descrip = table[i].help,
                .argDescrip = table[i].hint};

    poptContext line = poptGetContext(NULL, argc, argv, offered, 0);
    if (which == PROGRAM_BOTS)
        poptSetOtherOptionHelp(line, "[room|play|web] [OPTION...]");
    bool good = true;
    int found = 0;
    while (good && (found = poptGetNextOpt(line)) > 0) {
        given[found - 1] = true;
        good = store(chosen, &table[found - 1], poptGetOptArg(line), error);
    }
    if (good && found < -1)
        good = fail(error, "%s: %s. Try --help.", poptBadOption(line, 0), poptStrerror(found));
    else if (good && poptPeekArg(line))
        good = fail(error, "'%s' is not an option. Try --help.", poptPeekArg(line));
    poptFreeContext(line);
    return good;
}

static bool was_given(const bool *given, const char *name)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (given[i] && strcmp(table[i].name, name) == 0)
            return true;
    return false;
}

static bool settle_scene(options *chosen, program which, pred_error *error)
{
    static const scene *const scenes[] = {
        &arena_scene,
        &open_scene,
#ifdef WITH_PHYSICS
        &physics_scene,
        &football_scene,
#endif
    };
    for (uint32_t i = 0; i < PRED_COUNT(scenes); i++) {
        chosen->scene = scenes[i];
        if (chosen->scene_name && strcmp(chosen->scene_name, scenes[i]->name) != 0)
            continue;
        /* Football needs it. Only the bots go without, to measure the difference. */
        chosen->relay |= chosen->scene->series && which != PROGRAM_BOTS;
        return true;
    }
    if (strcmp(chosen->scene_name, "physics") == 0 || strcmp(chosen->scene_name, "football") == 0)
        return fail(error, "--scene %s needs a build with ODE.", chosen->scene_name);
    return fail(error, "--scene takes open|arena|physics|football, not '%s'.", chosen->scene_name);
}

/* TRANSPORT_SIM if it is no URL of ours. */
static uint32_t transport_of(const char *url)
{
    static const struct {
        const char *scheme;
        uint32_t transport;
    } known[] = {{"ws://", TRANSPORT_WS},
                 {"wss://", TRANSPORT_WS},
                 {"enet://", TRANSPORT_ENET},
                 {"quic://", TRANSPORT_QUIC}};
    for (uint32_t i = 0; i < PRED_COUNT(known); i++)
        if (strncmp(url, known[i].scheme, strlen(known[i].scheme)) == 0)
            return known[i].transport;
    return TRANSPORT_SIM;
}

static bool settle_transport(options *chosen, program which, const bool *given, pred_error *error)
{
    if (chosen->scene->series && !was_given(given, "transport") && !chosen->proxy)
        chosen->transport = TRANSPORT_MIXED;
    if (chosen->connect) {
        const char *url = chosen->connect;
        const uint32_t implied = transport_of(url);
        if (implied == TRANSPORT_SIM)
            return fail(error, "--connect takes a quic://, ws://, wss:// or enet:// URL, not '%s'.",
                        url);
        if (was_given(given, "transport") && chosen->transport != implied)
            return fail(error, "--transport does not agree with --connect %s.", url);
        chosen->transport = implied;
        for (int i = 0; i < OPTION_COUNT; i++)
            if (given[i] && table[i].programs & HOSTING)
                return fail(error, "--%s is for the room: give it there, not with --connect.",
                            table[i].name);
    }
    if (chosen->proxy && chosen->transport != TRANSPORT_WS)
        return fail(error, "--proxy is for --transport ws.");
    chosen->also_quic = which == PROGRAM_WEB && !was_given(given, "transport");
    if ((chosen->certificate || chosen->key) && chosen->transport != TRANSPORT_QUIC &&
        !chosen->also_quic)
        return fail(error, "--certificate and --key are for --transport quic.");
    if (chosen->authority && !chosen->connect)
        return fail(error, "--authority is for --connect.");
    if (chosen->transport == TRANSPORT_MIXED)
        return true;
    if (chosen->transport == TRANSPORT_SIM)
        return (which & CLIENTS) ||
               fail(error, "--transport sim is in memory: nobody could join this room.");
    const uint32_t own = chosen->transport == TRANSPORT_WS ? PRED_ORDERED : PRED_DATAGRAM;
    if (was_given(given, "delivery") && chosen->delivery != own)
        return fail(error,
                    "--delivery is for --transport sim; ws is ordered, and the others datagram.");
    chosen->delivery = own;
    return true;
}

static bool settle_counts(options *chosen, program which, const bool *given, pred_error *error)
{
    const uint32_t inside = chosen->bots + (which == PROGRAM_PLAY);
    if (which == PROGRAM_BOTS && chosen->bots == 0)
        return fail(error, "--bots must be at least 1.");
    if (chosen->players == 0) {
        const bool others_join = chosen->connect || (which & SERVERS);
        const uint32_t usual =
            chosen->scene->series ? SERIES_PLAYERS * chosen->matches : ROOM_PLAYERS;
        chosen->players = others_join && inside < usual ? usual : inside;
    }
    if (chosen->matches > 1 && !chosen->scene->series)
        return fail(error, "--matches is for --scene football.");
    if (inside > chosen->players)
        return fail(error, "--players %u is too few for --bots %u.", chosen->players, chosen->bots);
    if (was_given(given, "send-rate") && chosen->send_rate_hz > chosen->tick_rate_hz)
        return fail(error, "--send-rate cannot be above the tick rate, %u.", chosen->tick_rate_hz);
    if (chosen->warmup_s < chosen->seconds)
        return true;
    chosen->warmup_s = chosen->seconds / 2;
    return !was_given(given, "warmup") ||
           fail(error, "--warmup must be shorter than --seconds, %g.", chosen->seconds);
}

static bool settle_link(options *chosen, pred_error *error)
{
    for (size_t way = 0; way < PRED_COUNT(chosen->bandwidth_kbps); way++)
        if (chosen->bandwidth_kbps[way] > 0 && chosen->bandwidth_kbps[way] < 1)
            return fail(error, "--bandwidth must be at least 1 kbit/s, or 0 for no limit.");
    if (chosen->room_stall_ms[0] > 0 && chosen->room_stall_ms[0] >= chosen->room_stall_ms[1])
        return fail(error, "--room-stall must be shorter than its period, as in 300/4000.");
    chosen->link = (pred_sim_conditions){.down_kbps = (float)chosen->bandwidth_kbps[0],
                                         .up_kbps = (float)chosen->bandwidth_kbps[1],
                                         .queue_kb = (float)chosen->queue_kb};
    if (chosen->trace) {
        const bool good =
            trace_read(chosen->trace, &chosen->samples, &chosen->link.trace_count, error);
        chosen->link.trace = chosen->samples;
        return good;
    }
    if (chosen->stall_ms[0] > 0 && chosen->stall_ms[0] >= chosen->stall_ms[1])
        return fail(error, "--stall must be shorter than its period, as in 300/4000.");
    chosen->link.round_trip_ms = (float)chosen->rtt_ms;
    chosen->link.jitter_ms = (float)chosen->jitter_ms;
    chosen->link.loss_pct = (float)chosen->loss_pct;
    chosen->link.stall_ms = (float)chosen->stall_ms[0];
    chosen->link.stall_every_ms = (float)chosen->stall_ms[1];
    return true;
}

bool options_parse(options *chosen, program which, int argc, const char **argv, pred_error *error)
{
    pred_client_config client;
    pred_client_config_init(&client, sizeof client, NULL);
    *chosen = (options){.seed = 1,
                        .seconds = which == PROGRAM_BOTS ? 10 : INFINITY,
                        .warmup_s = 2,
                        .fps = 60,
                        .room_speed = 1,
                        .caution = client.caution,
                        .rtt_ms = 100,
                        .estimator = client.estimator,
                        .bots = which == PROGRAM_ROOM ? 0 : 4,
                        .matches = 1,
                        .port = which & SERVERS ? ROOM_PORT : 0,
                        .tick_rate_hz = 60,
                        .send_rate_hz = 60};
    bool given[OPTION_COUNT] = {false};
    return read_line(chosen, which, argc, argv, given, error) &&
           settle_scene(chosen, which, error) && settle_transport(chosen, which, given, error) &&
           settle_counts(chosen, which, given, error) && settle_link(chosen, error);
}

void options_free(options *chosen)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (table[i].kind == TEXT)
            free(*(char **)(void *)((char *)chosen + table[i].offset));
    free(chosen->samples);
}
