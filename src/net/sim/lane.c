#include "net/sim/lane.h"

/* Flights kept for opening and closing. A new connection may need three: the close of the one
 * before it, its opening and its own close. */
enum { SPARE_FLIGHTS = 8, FLIGHTS_PER_CONNECTION = 3 };

pd_lane pd_lane_take(pd_arena *arena, uint32_t bytes, uint32_t packets)
{
    pd_lane lane = {.capacity = packets + SPARE_FLIGHTS, .floor_ns = INT64_MIN};
    lane.bytes = pd_bytes_take(arena, bytes);
    lane.flights = PD_TAKE(arena, lane.capacity, pd_flight);
    lane.arrivals = PD_TAKE(arena, lane.capacity, uint32_t);
    return lane;
}

bool pd_lane_fits_message(const pd_lane *lane, uint32_t size)
{
    return lane->flight_count + SPARE_FLIGHTS < lane->capacity &&
           size <= pd_bytes_free(&lane->bytes);
}

bool pd_lane_fits_connection(const pd_lane *lane)
{
    return lane->flight_count + FLIGHTS_PER_CONNECTION <= lane->capacity;
}

static uint32_t wrap(const pd_lane *lane, uint32_t index)
{
    return index >= lane->capacity ? index - lane->capacity : index;
}

static uint32_t *nth_arrival(const pd_lane *lane, uint32_t n)
{
    return &lane->arrivals[wrap(lane, lane->first_arrival + n)];
}

static int64_t arrival_of(const pd_lane *lane, uint32_t n)
{
    return lane->flights[*nth_arrival(lane, n)].arrival_ns;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Decides when a flight that follows `ahead` others arrives. False if it is lost for good. */
static bool schedule(pd_lane *lane, pd_flight *flight, uint32_t ahead, int64_t now_ns)
{
    bool message = flight->kind == PRED_PACKET_MESSAGE;
    bool reliable = lane->ordered || !message;
    int64_t arrival_ns = later(
        pd_path_arrival(lane->path, lane->up, reliable, now_ns, &lane->random), lane->floor_ns);
    if (reliable) {
        arrival_ns = ahead ? later(arrival_ns, arrival_of(lane, ahead - 1)) : arrival_ns;
        lane->floor_ns = arrival_ns;
    }
    flight->arrival_ns = arrival_ns;
    if (arrival_ns == PD_NEVER)
        return reliable;
    if (lane->observer->observe)
        lane->observer->observe(lane->client, lane->up, message ? flight->size : 0,
                                arrival_ns - flight->sent_ns, lane->observer->user);
    return true;
}

static void launch(pd_lane *lane, pd_flight flight, const void *data)
{
    if (!schedule(lane, &flight, lane->arrival_count, flight.sent_ns))
        return;
    flight.at = pd_bytes_push(&lane->bytes, data, flight.size);
    uint32_t index = wrap(lane, lane->first_flight + lane->flight_count++);
    lane->flights[index] = flight;
    /* Jitter moves a packet past only a few others, so insertion is the cheapest sort. */
    uint32_t n = lane->arrival_count++;
    for (; n > 0 && arrival_of(lane, n - 1) > flight.arrival_ns; n--)
        *nth_arrival(lane, n) = *nth_arrival(lane, n - 1);
    *nth_arrival(lane, n) = index;
}

void pd_lane_send(pd_lane *lane, uint32_t connection, const pred_packet *packet, int64_t now_ns)
{
    pd_flight flight = {
        .sent_ns = now_ns,
        .connection = connection,
        /* A close goes without its reason sooner than not at all. */
        .size = packet->size <= pd_bytes_free(&lane->bytes) ? packet->size : 0,
        .kind = (uint8_t)packet->kind,
    };
    launch(lane, flight, packet->data);
    if (!lane->ordered && packet->kind == PRED_PACKET_MESSAGE &&
        pd_path_doubles(lane->path, &lane->random) && pd_lane_fits_message(lane, packet->size))
        launch(lane, flight, packet->data);
}

void pd_lane_resend(pd_lane *lane, int64_t now_ns)
{
    if (lane->floor_ns == PD_NEVER)
        lane->floor_ns = INT64_MIN;
    for (uint32_t n = 0; n < lane->arrival_count; n++)
        if (arrival_of(lane, n) == PD_NEVER)
            schedule(lane, &lane->flights[*nth_arrival(lane, n)], n, now_ns);
}

pred_packet pd_lane_read(const pd_lane *lane, const pd_flight *flight, void *buffer)
{
    pd_bytes_read(&lane->bytes, flight->at, buffer, flight->size);
    return (pred_packet){.data = buffer, .size = flight->size, .kind = flight->kind};
}

void pd_lane_pop(pd_lane *lane)
{
    lane->flights[*nth_arrival(lane, 0)].taken = true;
    lane->first_arrival = wrap(lane, lane->first_arrival + 1);
    lane->arrival_count--;
    while (lane->flight_count && lane->flights[lane->first_flight].taken) {
        pd_bytes_drop(&lane->bytes, lane->flights[lane->first_flight].size);
        lane->first_flight = wrap(lane, lane->first_flight + 1);
        lane->flight_count--;
    }
    if (!lane->flight_count)
        lane->first_flight = lane->first_arrival = 0;
}
