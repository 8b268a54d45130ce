#include "diagnose/record/reader.h"

#include "base/error.h"
#include "diagnose/record/observations.h"

pred_result pd_recording_damaged(uint64_t entry, size_t at, pred_error *error)
{
    return pd_fail(error, PRED_ERROR_FORMAT, "the recording is damaged in entry %.0f, at byte %.0f",
                   (double)entry, (double)at);
}

static bool entry_is_sound(pd_recording *recording, uint32_t kind, bool first, pd_bits *payload)
{
    pred_observation seen;
    if (first != (kind == PD_ENTRY_HEADER) || kind > PD_ENTRY_RETELLING)
        return false;
    if (kind == PD_ENTRY_HEADER)
        pd_pass_header(payload, &recording->header);
    else if (kind == PD_ENTRY_OBSERVATION)
        pd_pass_observation(payload, recording->entries.version, &seen);
    return kind == PD_ENTRY_CALLS || kind == PD_ENTRY_RETELLING || pd_bits_complete(payload);
}

pred_result pd_recording_open(pd_recording *recording, const void *bytes, size_t size,
                              pred_error *error)
{
    memset(recording, 0, sizeof *recording);
    pd_entries entries;
    pred_result result = pd_entries_open(&entries, bytes, size, error);
    if (result != PRED_OK)
        return result;
    uint32_t kind = 0;
    bool began_late = false;
    do {
        const pd_entries before = entries;
        pd_bits payload;
        kind = pd_entries_next(&entries, &payload);
        if (entries.damaged || (kind && !entry_is_sound(recording, kind, !before.count, &payload)))
            return pd_recording_damaged(before.count + 1, before.at, error);
        if (kind == PD_ENTRY_HEADER)
            recording->entries = entries;
        began_late |= kind == PD_ENTRY_RETELLING && before.count == 1;
    } while (kind && kind != PD_ENTRY_END);
    if (!entries.count)
        return pd_fail(error, PRED_ERROR_FORMAT, "the recording is cut short inside its header");
    if (kind == PD_ENTRY_END && entries.at < entries.size)
        return pd_fail(error, PRED_ERROR_FORMAT,
                       "the recording is damaged: more follows its end, at byte %.0f",
                       (double)entries.at);

    const pd_header *header = &recording->header;
    recording->summary = (pred_recording){.version = entries.version,
                                          .game_hash = header->game_hash,
                                          .entries = entries.count,
                                          .whole_size = entries.at,
                                          .tick_rate_hz = header->tick_rate_hz,
                                          .cut_short = kind != PD_ENTRY_END,
                                          .began_late = began_late};
    memcpy(recording->summary.note, header->note, sizeof header->note);
    return PRED_OK;
}

static void hand_out_observations(pd_recording *recording, pred_observer observer, void *user)
{
    for (uint32_t i = 0; i < recording->header.setting_count; i++) {
        const pd_recorded_setting *setting = &recording->header.settings[i];
        pred_observation seen = {sizeof seen, PRED_OBSERVED_SETTING, .value = setting->value};
        pd_text_copy(seen.name, sizeof seen.name, setting->name, SIZE_MAX);
        observer(&seen, user);
    }
    pd_bits payload;
    for (uint32_t kind; (kind = pd_entries_next(&recording->entries, &payload)) != 0;) {
        if (kind == PD_ENTRY_OBSERVATION) {
            pred_observation seen;
            pd_pass_observation(&payload, recording->entries.version, &seen);
            observer(&seen, user);
        }
    }
}

pred_result pred_recording_read(const void *bytes, size_t size, pred_recording *summary,
                                pred_observer observer, void *user, pred_error *error)
{
    if (summary && !pd_sized_ready(summary))
        return pd_fail(error, PRED_ERROR_ARGUMENT, "the size of the pred_recording is not set");
    pd_recording recording;
    pred_result result = pd_recording_open(&recording, bytes, size, error);
    if (result != PRED_OK)
        return result;
    if (summary)
        pd_sized_give(summary, summary->size, &recording.summary, sizeof recording.summary);
    if (observer)
        hand_out_observations(&recording, observer, user);
    return PRED_OK;
}
