/* What an entry's style means for each of its traits. Both sides go by this. */
#ifndef PD_WIRE_ENTRY_H
#define PD_WIRE_ENTRY_H

#include "wire/history.h"
#include "wire/part.h"

/* Finds the baselines that a style names. False if one is gone. */
PD_COPIED bool pd_history_baselines(pd_history *history, uint32_t item, pred_tick now,
                                    pd_entry_style style, pd_forecast *baselines)
{
    baselines->newer = baselines->older = NULL;
    if (style.kind != PD_ENTRY_KNOWN || !style.age)
        return true;
    uint32_t older_age = (uint32_t)style.age + style.gap;
    baselines->older = pd_history_look_up(history, item, now, older_age);
    baselines->newer = baselines->older ? pd_history_look_up(history, item, now, style.age)
                                        : pd_history_find(history, item, now, style.age);
    if (baselines->newer && !baselines->older)
        baselines->older = pd_history_back(history, baselines->newer, now, older_age);
    return baselines->older != NULL;
}

static inline pd_structs pd_entry_structs(const pd_format *format, const pd_identity *identity,
                                          pd_entry_style style)
{
    uint64_t predicted = identity->traits & format->schema.predicted;
    return (pd_structs){format->traits[identity->form], identity->traits,
                        .anew = style.manner == PD_ANEW ? predicted : 0,
                        .absent = style.manner == PD_FORESEEN ? predicted : 0};
}

#endif
