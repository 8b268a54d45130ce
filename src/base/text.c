/* The readable line of each public code. */
#include <pred/event.h>

#define PICK(lines, index) ((uint32_t)(index) < PRED_COUNT(lines) ? (lines)[index] : "unknown")

const char *pred_result_text(pred_result result)
{
    static const char *const lines[] = {
        [PRED_OK] = "no error",
        [PRED_ERROR_ARGUMENT] = "an argument is null or out of range",
        [PRED_ERROR_DESCRIPTION] = "the game description is wrong",
        [PRED_ERROR_SETTING] = "a setting is wrong",
        [PRED_ERROR_MEMORY] = "out of memory",
        [PRED_ERROR_NOT_FOUND] = "not found",
        [PRED_ERROR_EXISTS] = "the id is taken",
        [PRED_ERROR_FULL] = "a configured bound was reached",
        [PRED_ERROR_RATE] = "the command is over its rate",
        [PRED_ERROR_BUSY] = "called from inside a callback",
        [PRED_ERROR_NOT_READY] = "not in a session yet",
        [PRED_ERROR_MESSAGE] = "the message was dropped",
        [PRED_ERROR_REFUSED] = "refused",
        [PRED_ERROR_TRANSPORT] = "the transport failed",
        [PRED_ERROR_FORMAT] = "the data is damaged or foreign",
    };
    return PICK(lines, result);
}

const char *pred_leave_reason_text(pred_leave_reason reason)
{
    static const char *const lines[] = {
        [PRED_LEAVE_CLOSED] = "closed",
        [PRED_LEAVE_TIMEOUT] = "timed out",
        [PRED_LEAVE_TRANSPORT] = "the connection failed",
        [PRED_LEAVE_MISMATCH] = "the two sides differ",
        [PRED_LEAVE_REFUSED] = "refused by the room",
        [PRED_LEAVE_KICKED] = "removed by the room",
        [PRED_LEAVE_ABUSE] = "a limit was broken",
        [PRED_LEAVE_RESTART] = "the room no longer knows this connection",
        [PRED_LEAVE_MOVED] = "moved to another room",
    };
    return PICK(lines, reason);
}

const char *pred_drop_text(pred_drop drop)
{
    static const char *const lines[] = {
        [PRED_DROP_MALFORMED] = "malformed",
        [PRED_DROP_OLD] = "old",
        [PRED_DROP_FAR] = "far",
        [PRED_DROP_EPOCH] = "epoch",
        [PRED_DROP_OVERSIZED] = "oversized",
        [PRED_DROP_FLOOD] = "flood",
        [PRED_DROP_BASELINE] = "baseline",
        [PRED_DROP_UNSENT] = "unsent",
    };
    return PICK(lines, drop);
}

const char *pred_reason_text(uint32_t reason)
{
    static const char *const lines[] = {
        [PRED_REASON_NONE] = "Not refused",
        [PRED_REASON_LATE] = "Too late",
        [PRED_REASON_RATE] = "Too often",
        [PRED_REASON_NOT_OWNER] = "Not yours to control",
        [PRED_REASON_MOMENT] = "Impossible moment",
    };
    return reason >= PRED_REASON_GAME ? "Refused by the game" : PICK(lines, reason);
}

const char *pred_cause_text(pred_cause cause)
{
    static const char *const lines[] = {
        [PRED_CAUSE_UNEXPLAINED] = "unexplained",
        [PRED_CAUSE_LATE_INPUT] = "late_input",
        [PRED_CAUSE_COMMAND_MOVED] = "command_moved",
        [PRED_CAUSE_COMMAND_REFUSED] = "command_refused",
        [PRED_CAUSE_GRANT] = "grant",
        [PRED_CAUSE_SHOVE] = "shove",
        [PRED_CAUSE_TELEPORT] = "teleport",
        [PRED_CAUSE_CONTACT] = "contact",
        [PRED_CAUSE_PEER_INPUT] = "peer_input",
    };
    return PICK(lines, cause);
}

uint32_t pred_version(void)
{
    return PRED_VERSION;
}
