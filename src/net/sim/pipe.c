#include "net/sim/pipe.h"

/* Flights kept for opening and closing. A new connection may need three: the close of the one
 * before it, its opening and its own close. */
enum { SPARE_FLIGHTS = 8, FLIGHTS_PER_CONNECTION = 3 };

pd_pipe pd_pipe_take(pd_arena *arena, uint32_t bytes, uint32_t packets)
{
    pd_pipe pipe = {.capacity = packets + SPARE_FLIGHTS,
                    .floor_ns = INT64_MIN,
                    .bottleneck.free_ns = INT64_MIN};
    pipe.bytes = pd_bytes_take(arena, bytes);
    pipe.flights = PD_TAKE(arena, pipe.capacity, pd_flight);
    pipe.arrivals = PD_TAKE(arena, pipe.capacity, uint32_t);
    return pipe;
}

bool pd_pipe_fits_message(const pd_pipe *pipe, uint32_t size, int64_t now_ns)
{
    if (pipe->ordered && !pd_bottleneck_has_room(&pipe->bottleneck, 0, now_ns))
        return false;
    return pipe->flight_count + SPARE_FLIGHTS < pipe->capacity &&
           size <= pd_bytes_free(&pipe->bytes);
}

bool pd_pipe_fits_connection(const pd_pipe *pipe)
{
    return pipe->flight_count + FLIGHTS_PER_CONNECTION <= pipe->capacity;
}

static uint32_t wrap(const pd_pipe *pipe, uint32_t index)
{
    return index >= pipe->capacity ? index - pipe->capacity : index;
}

static uint32_t *nth_arrival(const pd_pipe *pipe, uint32_t n)
{
    return &pipe->arrivals[wrap(pipe, pipe->first_arrival + n)];
}

static int64_t arrival_of(const pd_pipe *pipe, uint32_t n)
{
    return pipe->flights[*nth_arrival(pipe, n)].arrival_ns;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Decides when a flight that follows `ahead` others arrives. False if it is lost for good. */
static bool schedule(pd_pipe *pipe, pd_flight *flight, uint32_t ahead, int64_t now_ns)
{
    bool message = flight->kind == PRED_PACKET_MESSAGE;
    bool reliable = pipe->ordered || !message;
    int64_t arrival_ns = later(
        pd_path_arrival(pipe->path, pipe->up, reliable, now_ns, &pipe->random), pipe->floor_ns);
    if (reliable) {
        arrival_ns = ahead ? later(arrival_ns, arrival_of(pipe, ahead - 1)) : arrival_ns;
        pipe->floor_ns = arrival_ns;
    }
    flight->arrival_ns = arrival_ns;
    if (arrival_ns == PD_NEVER)
        return reliable;
    if (pipe->observer->observe)
        pipe->observer->observe(pipe->client, pipe->up, message ? flight->size : 0,
                                arrival_ns - flight->sent_ns, pipe->observer->user);
    return true;
}

/* Puts a flight among the first `n` + 1 arrivals. Jitter moves a packet past only a few others, so
 * insertion is the cheapest sort. */
static void place_arrival(pd_pipe *pipe, uint32_t n, uint32_t index)
{
    for (; n > 0 && arrival_of(pipe, n - 1) > pipe->flights[index].arrival_ns; n--)
        *nth_arrival(pipe, n) = *nth_arrival(pipe, n - 1);
    *nth_arrival(pipe, n) = index;
}

static void launch(pd_pipe *pipe, pd_flight flight, const void *data)
{
    if (!schedule(pipe, &flight, pipe->arrival_count, flight.leaves_ns))
        return;
    PD_ASSERT(pipe->flight_count < pipe->capacity);
    flight.at = pd_bytes_push(&pipe->bytes, data, flight.size);
    uint32_t index = wrap(pipe, pipe->first_flight + pipe->flight_count++);
    pipe->flights[index] = flight;
    place_arrival(pipe, pipe->arrival_count++, index);
}

void pd_pipe_send(pd_pipe *pipe, uint32_t connection, const pred_packet *packet, int64_t now_ns)
{
    pd_flight flight = {
        .sent_ns = now_ns,
        .connection = connection,
        /* A close goes without its reason sooner than not at all. */
        .size = packet->size <= pd_bytes_free(&pipe->bytes) ? packet->size : 0,
        .kind = (uint8_t)packet->kind,
    };
    bool datagram = !pipe->ordered && packet->kind == PRED_PACKET_MESSAGE;
    uint32_t bytes = pd_size_on_the_path(flight.size, pipe->ordered);
    if (datagram && !pd_bottleneck_has_room(&pipe->bottleneck, bytes, now_ns))
        return;
    flight.leaves_ns = pd_bottleneck_pass(&pipe->bottleneck, bytes, now_ns);
    launch(pipe, flight, packet->data);
    if (datagram && pd_path_doubles(pipe->path, &pipe->random) &&
        pd_pipe_fits_message(pipe, packet->size, now_ns))
        launch(pipe, flight, packet->data);
}

/* Each queued packet keeps the delay that it drew for the rest of its way. */
static void retime_queue(pd_pipe *pipe, double byte_ns, int64_t now_ns)
{
    for (uint32_t n = 0; n < pipe->arrival_count; n++) {
        uint32_t index = *nth_arrival(pipe, n);
        pd_flight *flight = &pipe->flights[index];
        int64_t leaves_ns =
            pd_bottleneck_retime(&pipe->bottleneck, flight->leaves_ns, byte_ns, now_ns);
        bool was_floor = flight->arrival_ns == pipe->floor_ns;
        if (flight->arrival_ns != PD_NEVER)
            flight->arrival_ns += leaves_ns - flight->leaves_ns;
        flight->leaves_ns = leaves_ns;
        if (n > 0 && (pipe->ordered || flight->kind != PRED_PACKET_MESSAGE))
            flight->arrival_ns = later(flight->arrival_ns, arrival_of(pipe, n - 1));
        if (pipe->ordered ? n + 1 == pipe->arrival_count : was_floor)
            pipe->floor_ns = flight->arrival_ns;
        place_arrival(pipe, n, index);
    }
    pipe->bottleneck.free_ns =
        pd_bottleneck_retime(&pipe->bottleneck, pipe->bottleneck.free_ns, byte_ns, now_ns);
}

void pd_pipe_follow_path(pd_pipe *pipe, int64_t now_ns)
{
    double byte_ns = pipe->up ? pipe->path->up_byte_ns : pipe->path->down_byte_ns;
    if (byte_ns != pipe->bottleneck.byte_ns)
        retime_queue(pipe, byte_ns, now_ns);
    pipe->bottleneck.byte_ns = byte_ns;
    pipe->bottleneck.queue_bytes = pipe->path->queue_bytes;
    if (pipe->floor_ns == PD_NEVER)
        pipe->floor_ns = INT64_MIN;
    for (uint32_t n = 0; n < pipe->arrival_count; n++) {
        pd_flight *flight = &pipe->flights[*nth_arrival(pipe, n)];
        if (flight->arrival_ns == PD_NEVER)
            schedule(pipe, flight, n, later(now_ns, flight->leaves_ns));
    }
}

pred_packet pd_pipe_read(const pd_pipe *pipe, const pd_flight *flight, void *buffer)
{
    pd_bytes_read(&pipe->bytes, flight->at, buffer, flight->size);
    return (pred_packet){.data = buffer, .size = flight->size, .kind = flight->kind};
}

void pd_pipe_pop(pd_pipe *pipe)
{
    PD_ASSERT(pipe->arrival_count > 0);
    pipe->flights[*nth_arrival(pipe, 0)].taken = true;
    pipe->first_arrival = wrap(pipe, pipe->first_arrival + 1);
    pipe->arrival_count--;
    while (pipe->flight_count && pipe->flights[pipe->first_flight].taken) {
        pd_bytes_drop(&pipe->bytes, pipe->flights[pipe->first_flight].size);
        pipe->first_flight = wrap(pipe, pipe->first_flight + 1);
        pipe->flight_count--;
    }
    if (!pipe->flight_count)
        pipe->first_flight = pipe->first_arrival = 0;
}
