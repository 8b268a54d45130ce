#define _POSIX_C_SOURCE 200809L
#include "diagnosis.h"

#include "fail.h"
#include "figures.h"

#include <errno.h>
#include <files.h>
#include <pred/check.h>
#include <report.h>
#include <stdlib.h>
#include <string.h>

/* Of a flight recorder, for each second: enough for the largest scene. */
#define FLIGHT_BYTES_PER_S 2e6

/* A recording's note says what a replay must set up. */
#define NOTE_WRITTEN "scene %s, %u players, seed %llu, %u bodies"
#define NOTE_READ "scene %15[a-z], %7[0-9] players, seed %*[0-9], %7[0-9] bodies"

bool diagnosis_check_options(const options *chosen, pred_error *error)
{
    if (chosen->self_check && (chosen->record || chosen->replay || chosen->report))
        return fail(error, "--self-check does not go with --record, --replay or --report.");
    if (chosen->flight_s > 0 && (chosen->replay || !(chosen->record || chosen->report)))
        return fail(error, "--flight is for --record or --report.");
    if (chosen->replay && chosen->record)
        return fail(error, "--replay does not go with --record.");
    const char *const others[] = {chosen->trace, chosen->replay, chosen->record};
    for (uint32_t i = 0; i < PRED_COUNT(others); i++)
        if (file_is_same(chosen->report, others[i]))
            return fail(error, "--report would overwrite %s.", others[i]);
    return !file_is_same(chosen->record, chosen->trace) ||
           fail(error, "--record would overwrite %s.", chosen->trace);
}

static bool write_report(const char *path, const void *bytes, size_t size, pred_error *error)
{
    char *page = report_make(bytes, size, REPORT_PAGE, error);
    const bool written = page && file_write(path, "w", page, error);
    free(page);
    if (written)
        fprintf(stderr, "The report is in %s.\n", path);
    return written;
}

/* Each entry is flushed, so that a crash loses none. */
static bool write_tape(const void *bytes, size_t size, void *user)
{
    tape *self = user;
    if (self->file && (fwrite(bytes, 1, size, self->file) != size || fflush(self->file) != 0))
        self->file_error = errno;
    return !self->file_error && (!self->memory || fwrite(bytes, 1, size, self->memory) == size);
}

bool tape_start(tape *self, const match *played, pred_error *error)
{
    const options *chosen = self->chosen = played->plan.chosen;
    if (!chosen->record && !chosen->report)
        return true;
    /* Appending nothing finds a bad path before the run, and keeps an earlier report till then. */
    if (chosen->report && !file_write(chosen->report, "a", "", error))
        return false;
    if (chosen->record && !(self->file = fopen(chosen->record, "wb")))
        return file_cannot_write(chosen->record, errno, error);
    if (!diagnosis_check_options(chosen, error))
        return false;
    if (chosen->report && !(self->memory = open_memstream(&self->bytes, &self->size)))
        return fail(error, "Out of memory.");
    char note[128];
    snprintf(note, sizeof note, NOTE_WRITTEN, chosen->scene->name, chosen->players,
             (unsigned long long)chosen->seed, chosen->bodies);
    if (!chosen->bodies)
        *strrchr(note, ',') = '\0';
    if (chosen->flight_s > 0)
        return pred_recorder_create_flight(played->players[0].client, note, (float)chosen->flight_s,
                                           (size_t)(chosen->flight_s * FLIGHT_BYTES_PER_S),
                                           &self->recorder, error) == PRED_OK;
    return pred_recorder_create(played->players[0].client, note, write_tape, self, &self->recorder,
                                error) == PRED_OK;
}

bool tape_finish(tape *self, pred_error *error)
{
    const bool started = self->recorder != NULL;
    bool good = !started || self->chosen->flight_s == 0 ||
                pred_recorder_save(self->recorder, write_tape, self, error) == PRED_OK;
    good &= pred_recorder_destroy(self->recorder, error) == PRED_OK;
    if (self->file && fclose(self->file) != 0)
        self->file_error = errno;
    if (self->memory && fclose(self->memory) == 0 && started)
        good &= write_report(self->chosen->report, self->bytes, self->size, error);
    free(self->bytes);
    return self->file_error ? file_cannot_write(self->chosen->record, self->file_error, error)
                            : good;
}

static scene_setup setup_of(const options *chosen)
{
    return (scene_setup){.tick_rate_hz = chosen->tick_rate_hz,
                         .max_players = chosen->players,
                         .bodies = chosen->bodies};
}

/* The options that a recording was made with, as far as its note tells. --scene overrides it. */
static bool recorded_options(const options *chosen, const pred_recording *recording,
                             options *recorded, pred_error *error)
{
    char name[16] = "arena";
    char players[8] = "4";
    char bodies[8] = "0";
    char rate[16];
    (void)sscanf(recording->note, NOTE_READ, name, players, bodies);
    snprintf(rate, sizeof rate, "%u", recording->tick_rate_hz);
    const char *line[] = {
        "replay",      "--bots=1", "--scene",   chosen->scene_name ? chosen->scene_name : name,
        "--tick-rate", rate,       "--players", players,
        "--bodies",    bodies};
    const int count = (int)PRED_COUNT(line) - (strcmp(bodies, "0") == 0 ? 2 : 0);
    return options_parse(recorded, PROGRAM_BOTS, count, line, error);
}

static bool play_back(const options *recorded, const mapped_file *file, bool checked,
                      cJSON *figures, pred_error *error)
{
    const scene *played = recorded->scene;
    scene_setup setup = setup_of(recorded);
    void *side = played->create_side(&setup);
    if (!side)
        return fail(error, "out of memory");
    setup.for_client = true;
    pred_game game;
    scene_describe(played, &setup, &game);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.user = side;
    if (played->configure_client)
        played->configure_client(&config);

    pred_replay *replay = NULL;
    pred_replay_stats outcome = {.size = sizeof outcome};
    pred_stats stats = {.size = sizeof stats};
    bool good = pred_replay_create(&config, file->bytes, file->size, &replay, error) == PRED_OK;
    while (pred_replay_next(replay)) {
    }
    good = good && pred_replay_get_stats(replay, &outcome, error) == PRED_OK;
    if (good) {
        pred_client_stats(pred_replay_client(replay), &stats);
        figures_add(figures, "ticks", (double)outcome.ticks);
        figures_add(figures, "corrections", (double)stats.corrections);
        cJSON *causes = cJSON_AddObjectToObject(figures, "causes");
        for (uint32_t cause = 0; cause < PRED_CAUSE_COUNT; cause++)
            figures_add(causes, pred_cause_text(cause), (double)stats.causes[cause]);
        if (checked)
            cJSON_AddBoolToObject(figures, "identical", outcome.differences == 0);
        if (outcome.differences)
            figures_add(figures, "first_different_tick", (double)outcome.first_difference);
    }
    pred_replay_destroy(replay);
    played->destroy_side(side);
    return good;
}

static bool replay_file(const options *chosen, const mapped_file *file, cJSON *figures,
                        pred_error *error)
{
    pred_error why;
    pred_recording recording = {.size = sizeof recording};
    if (pred_recording_read(file->bytes, file->size, &recording, NULL, NULL, &why) != PRED_OK)
        return fail(error, "%s: %s.", chosen->replay, why.message);
    if (chosen->report && !write_report(chosen->report, file->bytes, file->size, error))
        return false;
    options recorded;
    const bool played = recorded_options(chosen, &recording, &recorded, &why) &&
                        play_back(&recorded, file, !recording.began_late, figures, &why);
    options_free(&recorded);
    cJSON_AddBoolToObject(figures, "replayed", played);
    cJSON_AddBoolToObject(figures, "cut_short", recording.cut_short != 0);
    if (!played && !chosen->report)
        return fail(error, "%s: %s.", chosen->replay, why.message);
    if (!played)
        fprintf(stderr,
                "It is complete without playing back, which takes the recorded game's code and "
                "pred_replay_create (%s).\n",
                why.message);
    if (played && recording.began_late)
        fputs("The recording began late, so it plays the room's states and checks nothing.\n",
              stderr);
    if (recording.cut_short)
        fprintf(stderr,
                "The recording is cut short. It was read up to its last whole entry, "
                "which ends at byte %llu.\n",
                (unsigned long long)recording.whole_size);
    return true;
}

int diagnosis_replay(const options *chosen)
{
    static const figure_row rows[] = {
        {"Ticks played back", "ticks", "", 0},
        {"Corrections", "corrections", "", 0},
        {"cause:", "causes", "", 0},
        {"Same state on every tick", "identical", "", 0},
        {"First tick that differs", "first_different_tick", "", 0},
    };
    pred_error error;
    mapped_file file = {0};
    cJSON *figures = cJSON_CreateObject();
    const bool good =
        file_map(chosen->replay, &file, &error) && replay_file(chosen, &file, figures, &error);
    if (good)
        figures_print(figures, chosen->json, rows, PRED_COUNT(rows));
    const bool differs = cJSON_IsFalse(cJSON_GetObjectItem(figures, "identical"));
    cJSON_Delete(figures);
    file_unmap(&file);
    if (!good)
        return fail_exit(&error);
    return differs ? EXIT_FAILURE : EXIT_SUCCESS;
}

static pred_result check_scene(const options *chosen, pred_check_finding *finding,
                               pred_error *error)
{
    const scene *played = chosen->scene;
    const scene_setup setup = setup_of(chosen);
    pred_game game;
    scene_describe(played, &setup, &game);
    void *sides[] = {played->create_side(&setup), played->create_side(&setup)};
    pred_result result = PRED_ERROR_MEMORY;
    fail(error, "Out of memory.");
    if (sides[0] && sides[1]) {
        pred_room_config room;
        pred_room_config_init(&room, sizeof room, &game);
        room.user = sides[0];
        room.seed = chosen->seed;
        room.start_tick = chosen->start_tick;
        room.max_players = chosen->players;
        played->configure_room(&room);

        pred_check_config config;
        pred_check_config_init(&config, sizeof config, &room);
        config.second_user = sides[1];
        config.build = played->build;
        config.players = chosen->bots;
        config.play_s = (float)chosen->seconds;
        result = pred_self_check(&config, finding, error);
    }
    for (uint32_t i = 0; i < PRED_COUNT(sides); i++)
        if (sides[i])
            played->destroy_side(sides[i]);
    return result;
}

int diagnosis_self_check(const options *chosen)
{
    static const figure_row rows[] = {
        {"Ticks run again and compared", "ticks", "", 0},
        {"The self-check passed", "passed", "", 0},
    };
    pred_error error;
    pred_check_finding finding = {.size = sizeof finding};
    if (check_scene(chosen, &finding, &error) != PRED_OK && !finding.fault)
        return fail_exit(&error);
    cJSON *figures = cJSON_CreateObject();
    figures_add(figures, "ticks", finding.ticks_checked);
    cJSON_AddBoolToObject(figures, "passed", !finding.fault);
    if (finding.fault) {
        cJSON_AddStringToObject(figures, "finding", error.message);
        fprintf(stderr, "%s\n", error.message);
    }
    figures_print(figures, chosen->json, rows, PRED_COUNT(rows));
    cJSON_Delete(figures);
    return finding.fault ? EXIT_FAILURE : EXIT_SUCCESS;
}
