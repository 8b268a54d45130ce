#include "diagnose/record/entries.h"

#include "base/error.h"
#include "base/hash.h"

/* Whatever treats the file as text alters its high bit or its line ends. */
static const uint8_t recording_signature[] = {0x89, 'P', 'R', 'E', 'D', '\r', '\n', '\n'};

static void put_little(uint8_t *at, uint32_t value, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static uint32_t get_little(const uint8_t *at, uint32_t size)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++)
        value |= (uint32_t)at[i] << 8 * i;
    return value;
}

/* The head has its own check, or a damaged length would pass for a file that is cut short. */
static uint32_t head_check(const uint8_t *entry)
{
    return (uint16_t)pd_hash_bytes(0, entry, PD_ENTRY_HEAD - 2);
}

/* No entry ends in a zero, so the zeros that a crash can leave after the last one are harmless. */
static uint32_t entry_checksum(const uint8_t *entry, uint32_t payload_size, uint32_t chain)
{
    return (uint32_t)pd_hash_bytes(chain, entry, PD_ENTRY_HEAD + (size_t)payload_size) | 1U << 31;
}

void pd_preamble_write(uint8_t preamble[PD_PREAMBLE_SIZE])
{
    memcpy(preamble, recording_signature, sizeof recording_signature);
    put_little(preamble + sizeof recording_signature, PRED_RECORDING_VERSION, 4);
}

size_t pd_entry_seal(uint8_t *entry, uint32_t kind, uint32_t payload_size, uint32_t *chain)
{
    entry[0] = (uint8_t)kind;
    put_little(entry + 1, payload_size, 4);
    put_little(entry + PD_ENTRY_HEAD - 2, head_check(entry), 2);
    *chain = entry_checksum(entry, payload_size, *chain);
    put_little(entry + PD_ENTRY_HEAD + payload_size, *chain, PD_ENTRY_TAIL);
    return PD_ENTRY_HEAD + (size_t)payload_size + PD_ENTRY_TAIL;
}

static bool mentions_signature(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < 8 && at + 5 <= size; at++)
        if (memcmp(bytes + at, recording_signature + 1, 4) == 0 && bytes[at + 4] <= '\r')
            return true;
    return false;
}

pred_result pd_entries_open(pd_entries *entries, const void *bytes, size_t size, pred_error *error)
{
    if (!bytes && size)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "bytes is null");
    if (!size)
        return pd_fail(error, PRED_ERROR_FORMAT, "the recording is empty");
    size_t compared = size < sizeof recording_signature ? size : sizeof recording_signature;
    if (memcmp(bytes, recording_signature, compared) != 0)
        return pd_fail(error, PRED_ERROR_FORMAT, "%s",
                       mentions_signature(bytes, size)
                           ? "the recording is damaged: it was written or copied as text"
                           : "this is not a libpredict recording");
    if (size < PD_PREAMBLE_SIZE)
        return pd_fail(error, PRED_ERROR_FORMAT, "the recording is cut short before its version");
    *entries = (pd_entries){.bytes = bytes, .size = size, .at = PD_PREAMBLE_SIZE};
    entries->version = get_little(entries->bytes + sizeof recording_signature, 4);
    if (entries->version < 1 || entries->version > PRED_RECORDING_VERSION)
        return pd_fail(error, PRED_ERROR_FORMAT,
                       "the recording is of version %u, and this release reads 1 to %d",
                       entries->version, PRED_RECORDING_VERSION);
    while (entries->size > entries->at && !entries->bytes[entries->size - 1])
        entries->size--;
    return PRED_OK;
}

uint32_t pd_entries_next(pd_entries *entries, pd_bits *payload)
{
    const uint8_t *entry = entries->bytes + entries->at;
    size_t left = entries->size - entries->at;
    if (left < PD_ENTRY_HEAD)
        return 0;
    uint32_t size = get_little(entry + 1, 4);
    entries->damaged = get_little(entry + PD_ENTRY_HEAD - 2, 2) != head_check(entry) || !entry[0];
    if (entries->damaged || left < (uint64_t)size + PD_ENTRY_HEAD + PD_ENTRY_TAIL)
        return 0;
    uint32_t checksum = entry_checksum(entry, size, entries->chain);
    entries->damaged = get_little(entry + PD_ENTRY_HEAD + size, PD_ENTRY_TAIL) != checksum;
    if (entries->damaged)
        return 0;
    *payload = pd_bits_reader(entry + PD_ENTRY_HEAD, size);
    entries->at += PD_ENTRY_HEAD + (size_t)size + PD_ENTRY_TAIL;
    entries->chain = checksum;
    entries->count++;
    return entry[0];
}
