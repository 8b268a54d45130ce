/* Reads any bytes as a WebTransport request: whole, and cut into pieces of the first byte's size.
 */
#include "net/quic/h3.h"
#include "target.h"

static pd_h3_verdict read_in_steps(const uint8_t *data, size_t size, size_t step)
{
    pd_h3_request request = {0};
    for (size_t at = 0; at < size; at += step)
        pd_h3_read(&request, data + at, size - at < step ? size - at : step);
    require(request.verdict == PD_H3_UNDECIDED || !request.decoder, "a verdict frees the decoder");
    pd_h3_release(&request);
    return request.verdict;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size)
        require((read_in_steps(data + 1, size - 1, size) == PD_H3_ACCEPTED) ==
                    (read_in_steps(data + 1, size - 1, *data + 1U) == PD_H3_ACCEPTED),
                "how a request is cut does not decide it");
    return 0;
}
