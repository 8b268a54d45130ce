/* A property: whatever the room does to its entities, and whatever the link does to the messages,
 * a client holds only what the room once showed it, and in the end all of that. */
#include "wire.h"

#include "base/hash.h"
#include "wire/part.h"

#include <stdio.h>

/* The calm at the end is long enough for a rate that stalls have brought down to recover. */
enum { IDS = 40, LAST_TICK = 600, CHURN_TICKS = 240, SEEDS = 30 };

/* What the model says that the first player may know of one id. */
typedef struct shown {
    uint32_t versions[WIRE_TRAITS]; /* 0 if it lacks the trait. */
    bool exact;
} shown;

typedef struct churn {
    uint64_t random;
    uint32_t version;
    pred_role roles[IDS]; /* No id if it does not exist. */
    uint32_t versions[IDS][WIRE_TRAITS];
    bool hidden[IDS];
    bool alone[LAST_TICK + 1]; /* By tick: the state came as one part that left nothing out. */
    pd_channel channel;
    shown history[LAST_TICK + 1][IDS];
} churn;

static churn model;

static uint32_t draw(churn *it, uint32_t below)
{
    return (uint32_t)(pd_hash(0, it->random++) % below);
}

/* Half of the ids are as large as those of spawns. */
static pred_entity id_of(uint32_t index)
{
    return index % 2 ? CRATE + index
                     : (pd_hash(9, index) >> 8 & ~(pred_entity)0xFF) | (CRATE + index);
}

/* Every value is a function of its version, which it also holds. */
static Sampler sampler_of(uint32_t version)
{
    Sampler it;
    memset(&it, 0, sizeof it);
    uint64_t noise = pd_hash(1, version / 3);
    float angle = (float)version * 0.01F;
    it.exact = version * 0.1;
    it.rounded = version * -0.37;
    it.i64 = (int64_t)noise;
    it.u64 = version;
    it.friend = id_of(version / 50 % IDS);
    it.turn = (pred_quat){sinf(angle) * 0.6F, sinf(angle) * -0.8F, 0, cosf(angle)};
    it.pair[1].x = angle;
    it.i32 = (int32_t)(uint32_t)(noise >> 9);
    it.i16[1] = (int16_t)(uint16_t)noise;
    it.u16 = (uint16_t)(version * 999);
    it.i8 = (int8_t)(uint8_t)version;
    it.u8 = (uint8_t)(noise >> 20);
    it.flag = noise >> 30 & 1;
    (void)snprintf(it.name, sizeof it.name, "%u", version / 7 % 1000000);
    return it;
}

static void set_trait(test_rig *rig, churn *it, uint32_t index, uint32_t trait)
{
    static Bulk bulk;
    uint32_t version = ++it->version;
    const Sampler sampler = sampler_of(version);
    const Secret secret = {version};
    bulk.words[0] = bulk.words[399] = version;
    const void *value = trait == SAMPLER  ? &sampler
                        : trait == SECRET ? (const void *)&secret
                                          : &bulk;
    if (pred_room_set(rig->room, id_of(index), trait, value) == PRED_OK)
        it->versions[index][trait] = version;
}

static void change_something(test_rig *rig, churn *it, pred_player player)
{
    static const uint32_t traits[] = {SAMPLER, SAMPLER, SECRET, BULK};
    uint32_t index = draw(it, IDS);
    uint32_t trait = traits[draw(it, PRED_COUNT(traits))];
    uint32_t choice = draw(it, 40);
    pred_role role = {id_of(index), draw(it, 4) ? 0 : player,
                      draw(it, 4) ? 0 : PRED_ROLE_PREDICTED};
    if (!it->roles[index].entity || choice == 0) {
        assert_int_equal(it->roles[index].entity ? pred_room_set_role(rig->room, &role)
                                                 : pred_room_spawn(rig->room, &role),
                         PRED_OK);
        it->roles[index] = role;
    } else if (choice < 4) {
        assert_int_equal(pred_room_despawn(rig->room, role.entity), PRED_OK);
        it->roles[index].entity = 0;
        memset(it->versions[index], 0, sizeof it->versions[index]);
    } else if (choice < 7) {
        pred_room_remove(rig->room, role.entity, trait);
        it->versions[index][trait] = 0;
    } else if (choice == 7) {
        it->hidden[index] = !it->hidden[index];
    } else {
        set_trait(rig, it, index, trait);
    }
}

static bool is_relevant(pred_room *room, pred_player player, pred_entity entity, void *user)
{
    (void)room, (void)player, (void)user;
    return entity < CRATE || !model.hidden[(entity & 0xFF) - CRATE];
}

static void note_shown(churn *it, shown *now, pred_player player)
{
    for (uint32_t i = 0; i < IDS; i++) {
        bool owned = it->roles[i].owner == player;
        now[i] = (shown){.exact = owned || it->roles[i].flags};
        if (owned || !it->hidden[i])
            memcpy(now[i].versions, it->versions[i], sizeof now[i].versions);
        if (!owned)
            now[i].versions[SECRET] = 0;
    }
}

/* Checks each value against the version that it holds, and gives those versions. */
static shown check_held(pred_client *client, pred_entity entity)
{
    shown held = {0};
    const Sampler *sampler = pred_client_received(client, entity, SAMPLER);
    const Secret *secret = pred_client_received(client, entity, SECRET);
    const Bulk *bulk = pred_client_received(client, entity, BULK);
    held.versions[SECRET] = secret ? secret->code : 0;
    held.versions[BULK] = bulk && bulk->words[0] == bulk->words[399] ? bulk->words[0] : 0;
    if (!sampler)
        return held;
    held.versions[SAMPLER] = (uint32_t)sampler->u64;
    Sampler want = sampler_of((uint32_t)sampler->u64);
    const pred_quat *turn = &sampler->turn;
    held.exact =
        sampler->rounded == want.rounded && turn->w == want.turn.w && turn->x == want.turn.x;
    assert_true(fabs(sampler->rounded - want.rounded) <= 0.125 + 1e-9);
    assert_true(fabsf(turn->x * want.turn.x + turn->y * want.turn.y + turn->w * want.turn.w) >
                0.99999F);
    want.rounded = sampler->rounded;
    want.turn = sampler->turn;
    assert_memory_equal(sampler, &want, sizeof want);
    return held;
}

/* Each entity must be as it was shown on some tick from `from` to `to`. */
static void check_client(const churn *it, pred_client *client, pred_tick from, pred_tick to,
                         bool settled)
{
    for (uint32_t i = 0; i < IDS; i++) {
        shown held = check_held(client, id_of(i));
        bool found = false;
        for (pred_tick tick = to + 1; !found && tick-- > from;) {
            const shown *then = &it->history[tick][i];
            /* A trait with so small a capacity may have to wait for the news of who lost it. */
            size_t compared = !settled && !held.versions[BULK] ? BULK : WIRE_TRAITS;
            found = !memcmp(held.versions, then->versions, compared * sizeof *held.versions) &&
                    (held.exact || !then->exact || !held.versions[SAMPLER]);
        }
        if (!found)
            fail_msg("seed %u: entity %u is wrong at tick %u", (unsigned)(it->random >> 32), i,
                     (unsigned)to);
    }
}

static void note_part(const pred_packet *packet, void *user)
{
    churn *it = user;
    pd_message message;
    pd_part_header header = {0};
    if (!packet ||
        pd_channel_read(&it->channel, packet->data, packet->size, &message) != PD_INTACT ||
        message.kind != PD_PLAY)
        return;
    pd_part_header_pass(&message.bits, &header, 0);
    it->alone[header.tick] = header.whole && header.last == 0;
}

static void run_seed(pred_delivery delivery, uint32_t seed)
{
    churn *it = memset(&model, 0, sizeof model);
    it->random = (uint64_t)seed << 32;
    test_rig *rig = wire_create(delivery);
    rig->client_count = 2;
    rig->game.max_entities = IDS + 2;
    rig->config.hooks.relevant = is_relevant;
    rig->config.send_rate_hz = draw(it, 2) ? 60 : 25;
    rig->link.seed = seed;
    /* With no budget and messages this large, most states come alone, and so must be exact. */
    rig->link.max_message_size = seed % 3 == 0 ? 16384 : 512 + draw(it, 700);
    rig->listen.state_budget_bytes = seed % 3 == 1 ? 200 + draw(it, 400) : 0;
    rig_client *me = &rig->clients[0];
    it->channel.ordered = delivery == PRED_ORDERED;
    me->tap.watch = note_part;
    me->tap.user = it;
    rig_open(rig);
    uint32_t exact_checks = 0;
    rig_run(rig, 500 * MS);
    pred_player player = rig_clock(me).player;
    rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = (float)draw(it, 400),
                                                  .jitter_ms = (float)draw(it, 40),
                                                  .loss_pct = (float)draw(it, 30),
                                                  .duplicate_pct = (float)draw(it, 20)});
    for (pred_tick tick; (tick = pred_room_tick(rig->room) + 1) <= LAST_TICK;) {
        for (uint32_t changes = tick < CHURN_TICKS ? draw(it, 12) : 0; changes > 0; changes--)
            change_something(rig, it, player);
        if (tick == CHURN_TICKS)
            rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = 60});
        if (tick < CHURN_TICKS && draw(it, 20) == 0) {
            rig->tap.fail_call = rig->tap.calls + 1 + draw(it, 4);
            rig->tap.fail_count = 1 + draw(it, 12);
            rig->tap.failure = PRED_ERROR_FULL;
        }
        note_shown(it, it->history[tick], player);
        rig_run_once(rig);
        pred_tick newest = rig_clock(me).state_tick;
        bool exact = (it->alone[newest] && seed % 3 == 0) || tick == LAST_TICK;
        check_client(it, me->handle, exact ? newest : 0, newest, tick == LAST_TICK);
        exact_checks += exact;
    }
    assert_true(seed % 3 || exact_checks > LAST_TICK / 10);
    assert_in_range(rig_clock(me).state_tick, LAST_TICK - 6, LAST_TICK);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_MALFORMED], 0);
    rig_destroy(rig);
}

static void a_client_holds_what_the_room_showed_it(void **state)
{
    const test_rig *like = *state;
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        run_seed(like->delivery, seed);
    /* These pass a full trait around under a budget. */
    run_seed(like->delivery, 112);
    run_seed(like->delivery, 394);
}

int test_churn(void)
{
    const struct CMUnitTest tests[] = {RIG_BOTH(a_client_holds_what_the_room_showed_it)};
    return cmocka_run_group_tests_name("churn", tests, use_the_wire, NULL);
}
