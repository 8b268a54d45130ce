// A client of the dots game that uses nothing but docs/wire-format.md. It reads the page's ordered
// session. Then it starts the room that is named on its command line, joins over WebSocket, and
// plays until it has met each feature of the format, checking all that it is told.
'use strict';
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const WebSocket = require('ws');

// --- Codes ---

const bitLength = (value) => (value ? value.toString(2).length : 0);
const zigzag = (value) => (value < 0 ? -2 * value - 1 : 2 * value);
const unzigzag = (code) => (code % 2 ? -(code + 1) / 2 : code / 2);
const round = (value) => Math.floor(value + 0.5);
const floatBits = (value) => new Int32Array(new Float32Array([value]).buffer)[0];
const bitsFloat = (lane) => new Float32Array(new Int32Array([lane]).buffer)[0];
const list = (length, make) => Array.from({ length }, (_, i) => make(i));

class Writer {
    bits = [];
    u(count, value) {
        for (let i = 0n; i < count; i++) this.bits.push(Number((BigInt(value) >> i) & 1n));
        return this;
    }
    num(k, value) {
        const steps = bitLength(Math.floor(value / 2 ** k) + 1) - 1;
        if (steps < 8) return this.u(steps, 0).u(1, 1).u(steps + k, value + 2 ** k);
        return this.u(8, 0).u(6, bitLength(value) - 1).u(bitLength(value) - 1, value);
    }
    count(value) {
        return this.num(0, value);
    }
    near(known, k, value) {
        return this.num(k, zigzag(value - known));
    }
    plain(value) {
        const length = bitLength(zigzag(value)) - 1;
        return value ? this.u(1, 1).u(5, length).u(length, zigzag(value)) : this.u(1, 0);
    }
    bytes() {
        const bytes = Buffer.alloc(Math.ceil(this.bits.length / 8));
        this.bits.forEach((bit, at) => (bytes[at >> 3] |= bit << (at & 7)));
        return bytes;
    }
}

class Reader {
    at = 0;
    constructor(data) {
        this.data = data;
    }
    wideU(count) {
        let value = 0n;
        for (let i = 0n; i < count; i++, this.at++)
            value |= BigInt((this.data.readUInt8(this.at >> 3) >> (this.at & 7)) & 1) << i;
        return value;
    }
    wideNum(k) {
        let steps = 0;
        while (steps < 8 && !this.u(1)) steps++;
        if (steps < 8) return this.wideU(steps + k) + BigInt(2 ** (steps + k) - 2 ** k);
        const length = this.u(6);
        return (1n << BigInt(length)) + this.wideU(length);
    }
    u(count) {
        return Number(this.wideU(count));
    }
    num(k) {
        return Number(this.wideNum(k));
    }
    count() {
        return this.num(0);
    }
    near(known, k) {
        return known + unzigzag(this.num(k));
    }
    plain() {
        if (!this.u(1)) return 0;
        const length = this.u(5);
        return unzigzag(2 ** length + this.u(length));
    }
    float() {
        return this.u(1) ? bitsFloat(this.u(32)) : 0;
    }
    text() {
        return String.fromCharCode(...list(this.count(), () => this.u(8)));
    }
}

// --- The game ---

const [FLOAT, POSITION2, VELOCITY2, ROTATION, ANGLE] = [0, 5, 7, 8, 9];
const [PRESS, I8, U32] = [11, 12, 17];
const [PREDICTED, STREAMED] = [0, 1];
const [TICK_RATE, COMET_TICKS, SHOWER_COMETS] = [10, 7, 60];

// None of the fields is an array, so each lane has a code of its own.
function field(name, type, size, precision = 0, min = 0, max = 0) {
    const step = Math.fround(precision) / (type === ROTATION ? 2 : 1);
    return { name, type, size, precision, min, max, step, lanes: Math.ceil(size / 4) };
}

const STEER = { name: 'Steer', fields: [field('move', I8, 1, 0, -1, 1), field('jump', PRESS, 1)] };
const WARP = { name: 'Warp', fields: [field('y', FLOAT, 4)] };
const DOT = { name: 'Dot', kind: PREDICTED, fields: [field('at', POSITION2, 8, 0.01)] };
const COMET = {
    name: 'Comet',
    kind: STREAMED,
    fields: [
        field('at', POSITION2, 8, 0.01),
        field('velocity', VELOCITY2, 8, 0.5),
        field('turn', ROTATION, 16, 0.02),
        field('facing', ANGLE, 4, 0.01),
        field('age', U32, 4),
    ],
};
const TRAITS = [DOT, COMET];

// Gives each field its first lane and its first code.
let codeCount = 0;
for (const trait of TRAITS) {
    trait.lanes = 0;
    for (const it of trait.fields) {
        [it.lane, it.code] = [trait.lanes, codeCount];
        trait.lanes += it.lanes;
        codeCount += it.lanes;
    }
}

// A comet's numbers, lane by lane.
function cometAt(age) {
    const speeds = list(age, (i) => (i % 2 ? -10 : 10 * (i + 1)));
    const x = speeds.reduce((sum, speed) => sum + speed / TICK_RATE, 1);
    const angle = 2 * Math.atan(age / 4);
    const facing = age > Math.PI ? age - 2 * Math.PI : age;
    return [x, 2, speeds.at(-1) ?? 0, 0, 0, 0, -Math.sin(angle), Math.cos(angle), facing, age];
}

// --- Hashes ---

const GOLDEN = 0x9e3779b97f4a7c15n;

function mix(hash, ...values) {
    for (const value of values) {
        let x = BigInt.asUintN(64, hash * GOLDEN + BigInt(value) + GOLDEN);
        x = BigInt.asUintN(64, (x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
        x = BigInt.asUintN(64, (x ^ (x >> 27n)) * 0x94d049bb133111ebn);
        hash = x ^ (x >> 31n);
    }
    return hash;
}

function descriptionHash() {
    const real = (value) => new BigUint64Array(new Float64Array([value]).buffer)[0];
    const text = (name) => {
        const words = new BigUint64Array((name.length >> 3) + 1);
        Buffer.from(words.buffer).write(name);
        return [name.length, ...words];
    };
    const fieldHash = ({ name, type, size, precision, min, max }) =>
        mix(0n, ...text(name), type, size, real(Math.fround(precision)), real(min), real(max));
    const layout = ({ name, fields }) => mix(0n, ...text(name), ...fields.map(fieldHash));
    const [repeatTicks, lateTicks] = [round(0.25 * TICK_RATE), round((17 / 60) * TICK_RATE)];
    const interval = real(TICK_RATE / 20);
    const traits = TRAITS.map((trait) => mix(layout(trait), trait.kind, 0));
    const warp = mix(layout(WARP), 0, interval, interval, lateTicks);
    return mix(mix(0n, repeatTicks, lateTicks, 4), TICK_RATE, layout(STEER), ...traits, warp);
}

// Of a group that has one dot.
function claimHash(entity, lanes, tick) {
    const folded = lanes.reduce((x, lane) => x * GOLDEN + BigInt(lane >>> 0), BigInt(entity));
    return mix(mix(BigInt.asUintN(64, folded), TRAITS.indexOf(DOT)), tick) & 0xffffffn;
}

// --- Forecasts. Baselines are { newer, older, age, gap }. ---

const DEFAULT_CODE = { guess: 3, widths: [5, 9] };
const met = new Set(); // The features of the format that have come up.

const trendOf = ({ newer, older }, lane) => (newer[lane] - older[lane]) | 0;

function change({ age, gap }, trend, guess) {
    const reach = age > 0 && gap > 0 ? Math.floor((age * 256) / gap) : 0;
    const share = Math.floor(reach * [0, 1 / 2, 3 / 4, 1][guess]);
    return round((trend * share) / 256) | 0;
}

function rawForecast(baselines, lane) {
    const moved = change(baselines, trendOf(baselines, lane), 3);
    return [baselines.newer[lane] + moved, bitLength(zigzag(moved) >>> 6)];
}

function angleForecast(baselines, { lane, step }, guess) {
    const turn = round((2 * Math.PI) / step);
    const half = Math.floor(turn / 2);
    const [newer, trend] = [baselines.newer[lane], trendOf(baselines, lane)];
    const shortWay = Math.abs(trend) > half ? trend - Math.sign(trend) * turn : trend;
    if (shortWay !== trend && guess) met.add('an angle that wraps');
    const forecast = newer + change(baselines, shortWay, guess);
    const top = newer > half ? turn : half;
    if (newer < -half || newer > turn) return forecast;
    return forecast + (forecast < top - turn ? turn : 0) - (forecast > top ? turn : 0);
}

// Reads one trait against its baselines.
class ForecastReader {
    constructor(bits, trait, rounded, model, baselines) {
        Object.assign(this, { bits, rounded, model, baselines, fields: trait.fields });
        this.velocity = rounded && this.fields.find((it) => it.type === VELOCITY2);
        this.calm = bits.u(1);
        this.lanes = [...baselines.newer];
    }

    read() {
        const last = this.velocity && this.fields.find((it) => it.type === POSITION2);
        for (const it of this.fields) if (it !== last) this.readField(it);
        if (last) this.readField(last);
        return this.lanes;
    }

    readField(it) {
        if (this.rounded && it.type === ROTATION) return this.readRotation(it);
        for (let i = 0; i < it.lanes; i++) this.readLane(it.lane + i, ...this.forecast(it, i));
    }

    readLane(lane, forecast, k) {
        if (!this.calm || trendOf(this.baselines, lane))
            this.lanes[lane] = this.bits.near(forecast, k) | 0;
    }

    readRotation(it) {
        const newer = this.baselines.newer.slice(it.lane, it.lane + 4);
        const sizes = newer.map(Math.abs);
        const largest = sizes.indexOf(Math.max(...sizes));
        let left = round(1 / (it.step * it.step));
        for (const i of list(3, (after) => (largest + after + 1) % 4)) {
            this.readLane(it.lane + i, ...this.forecast(it, i));
            left -= this.lanes[it.lane + i] ** 2;
        }
        const size = round(Math.sqrt(Math.max(left, 0)));
        this.readLane(it.lane + largest, newer[largest] < 0 ? -size : size, 0);
        if (newer[largest] < 0) met.add('a rotation whose largest lane is negative');
    }

    // What to expect of a field's lane, and the order of its code.
    forecast(it, i) {
        const { baselines } = this;
        const lane = it.lane + i;
        if (it.type !== U32 && !this.rounded) return rawForecast(baselines, lane);
        const { guess, widths } = this.model[it.code + i];
        const trend = trendOf(baselines, lane);
        const widening = Math.floor(bitLength(Math.min(baselines.age, 64) ** 3) / 2) - 9;
        const k = Math.max(widths[trend ? 1 : 0] + widening, 0);
        if (it.type === ANGLE) return [angleForecast(baselines, it, guess), k];
        if (it.type === POSITION2 && this.velocity && guess === 1)
            return [baselines.newer[lane] + this.travel(it, this.velocity.lane + i), k];
        return [baselines.newer[lane] + change(baselines, trend, guess), k];
    }

    travel(position, velocityLane) {
        const { newer, age } = this.baselines;
        const measure = round((65536 * this.velocity.step) / (position.step * TICK_RATE));
        const twice = newer[velocityLane] * (age - 1) + this.lanes[velocityLane] * (age + 1);
        met.add('a position from its velocity');
        return round((twice * measure) / 2 ** 17);
    }
}

// Inputs are { tick, lanes }.
function writeInput(out, { tick, lanes }, newer, older = newer) {
    if (!newer) return lanes.forEach((lane) => out.plain(lane));
    const [age, gap] = [tick - newer.tick, newer.tick - older.tick];
    const baselines = { newer: newer.lanes, older: older.lanes, age, gap };
    const calm = lanes.every((lane, i) => trendOf(baselines, i) || lane === newer.lanes[i]);
    out.u(1, calm);
    lanes.forEach((lane, i) => {
        const [forecast, k] = rawForecast(baselines, i);
        if (!calm || trendOf(baselines, i)) out.near(0, k, (lane - forecast) | 0);
    });
}

// --- Messages ---

const [HELLO, WELCOME, BYE, NOTICES] = [0, 1, 2, 6];
const [END, GONE, FRESH, KNOWN] = [0, 1, 2, 3];
const [FORESEEN, ANEW] = [1, 2];

const envelope = (kind) => new Writer().u(4, 0).u(4, kind);

// On an ordered stream two values of each slot are enough, however many words are promised.
function hello(messageSize) {
    const out = envelope(HELLO).u(32, 0x44455250).u(16, 2).u(8, TICK_RATE);
    out.u(64, descriptionHash()).u(16, messageSize).u(32, 0).count(100000).u(1, 0);
    out.count(0).u(1, 0).count(0); // No game version, no messages, and a new player.
    return out.count(0).count(0).count(0).count(0).bytes();
}

class Feed {
    notices = [];
    early = new Map();
    taken = 0;
    answerDue = false;
    constructor(readNotice) {
        this.readNotice = readNotice;
    }

    readStretch(bits, tick) {
        if (!bits.u(1)) return;
        const first = bits.num(10);
        const total = first + bits.count();
        if (bits.u(1)) assert.ok(first - bits.count() <= this.taken, 'no notice is lost');
        for (let number = first; bits.u(1); number++) {
            const notice = { tick: tick - bits.num(2), ...this.readNotice(bits) };
            assert.ok(number < total);
            if (number >= this.taken) this.early.set(number, notice);
        }
        for (; this.early.has(this.taken); this.early.delete(this.taken++))
            this.notices.push(this.early.get(this.taken));
        this.answerDue = true;
    }

    writeTaken(out) {
        out.u(1, this.answerDue);
        if (this.answerDue) out.num(10, this.taken);
        this.answerDue = false;
    }
}

class Client {
    slots = new Map();
    model = list(codeCount, () => DEFAULT_CODE);
    marks = new Feed((bits) => ({ entity: bits.wideNum(4), what: list(2, () => bits.count()) }));
    effects = new Feed((bits) => ({
        entity: bits.wideNum(4),
        what: [...list(3, () => bits.count()), ...list(4, () => bits.float())],
    }));
    verdicts = [];
    claimed = new Map(); // The dot's lanes, by tick.
    inputs = []; // The latest first.
    sent = 0;
    received = 0;
    parts = 0;

    read(data) {
        const bits = new Reader(data);
        const [play, tag] = [bits.u(1), bits.u(3)];
        assert.equal(tag, play ? this.received++ % 8 : 0);
        const kind = play ? undefined : bits.u(4);
        if (play) this.readPart(bits);
        else if (kind === WELCOME) this.readWelcome(bits);
        else if (kind === NOTICES) this.readNotices(bits);
        else assert.fail(`the room said ${data.toString('hex')}`);
        assert.equal(bits.u(-bits.at & 7), 0);
        assert.equal(bits.at / 8, data.length);
    }

    readWelcome(bits) {
        bits.u(16 + 32);
        this.seen = this.lastSeen = bits.u(48);
        bits.u(8 + 1 + 1);
        assert.equal(bits.count(), 0);
        if (bits.u(1)) {
            bits.count();
            bits.u(128);
        }
        const seed = bits.u(64);
        this.player = bits.count();
        assert.deepEqual([seed, bits.count(), bits.text()], [7, 15, 'L1']);
    }

    readTick(bits) {
        return this.seen + (((bits.u(22) - this.seen) << 10) >> 10);
    }

    readNotices(bits) {
        const tick = this.readTick(bits);
        this.marks.readStretch(bits, tick);
        this.effects.readStretch(bits, tick);
        met.add('a notices message');
    }

    readPart(bits) {
        const last = bits.u(6);
        bits.u(1 + 2 + 1);
        const part = bits.count();
        const tick = this.readTick(bits);
        this.parts = (tick === this.seen ? this.parts : 0) | (1 << part);
        this.complete = this.parts === 2 ** (last + 1) - 1;
        this.seen = tick;
        if (bits.u(1)) assert.ok(bits.near(tick, 2) > 1000);
        if (bits.u(1)) this.readModel(bits);
        if (part === 0) this.readReport(bits);
        else met.add('several parts');
        this.readRuns(bits);
    }

    readModel(bits) {
        const readCode = () => ({ guess: bits.u(2), widths: [bits.u(5), bits.u(5)] });
        this.model = list(codeCount, () => (bits.u(1) ? readCode() : DEFAULT_CODE));
        met.add('a model');
    }

    readReport(bits) {
        const tick = () => bits.near(this.seen, 2);
        if (bits.u(1)) [8, 0, 0].forEach((order) => bits.num(order));
        if (bits.u(1)) tick();
        if (bits.u(1)) this.arrival = { tick: tick(), early: bits.near(0, 7) / 32 };
        for (let left = bits.count(); left > 0; left--)
            this.verdicts.push({ tick: tick(), what: list(3, () => bits.count()) });
        list(bits.count(), () => [tick(), tick(), bits.count()]);
        assert.equal(bits.u(1), 0, 'this room relays nothing');
        this.marks.readStretch(bits, this.seen);
        this.effects.readStretch(bits, this.seen);
    }

    readRuns(bits) {
        const head = { kind: KNOWN, manner: 0, age: 1, gap: 1, skip: 0 };
        for (let slot = 0; ; ) {
            if (!bits.u(1)) {
                head.kind = bits.u(2);
                if (head.kind === END) return;
                if (head.kind !== GONE) head.manner = bits.count();
                if (head.kind === KNOWN)
                    [head.age, head.gap] = [bits.near(head.age, 1), bits.near(1, 0)];
                if (bits.u(1)) {
                    slot = 0;
                    met.add('a run that goes back');
                }
            }
            head.skip = bits.num(bitLength(head.skip >> 1));
            slot += head.skip;
            for (let left = bits.count() + 1; left > 0; left--) this.readEntry(bits, head, slot++);
        }
    }

    readEntry(bits, head, slot) {
        met.add(['a gone entry', 'a fresh entry', 'a known entry'][head.kind - GONE]);
        if (head.kind === GONE) return this.slots.delete(slot);
        if (head.kind === FRESH) this.readIdentity(bits, slot);
        const held = this.slots.get(slot);
        const lanes = this.readTrait(bits, head, held);
        held.values = [{ tick: this.seen, lanes }, ...held.values.slice(0, 1)];
        if (held.trait === COMET) checkComet(held, this.seen);
    }

    // Each entity of this game has one trait, and keeps its identity for life.
    readIdentity(bits, slot) {
        const [entity, owner, flags, form] = [bits.wideNum(4), bits.count(), bits.u(2), bits.u(2)];
        const trait = TRAITS[Math.log2(bits.u(TRAITS.length))];
        assert.deepEqual([owner, flags, form], trait === DOT ? [this.player, 0, 1] : [0, 0, 2]);
        if (this.slots.get(slot)?.entity !== entity)
            this.slots.set(slot, { entity, trait, rounded: form === 2, values: [] });
    }

    readTrait(bits, { kind, manner, age, gap }, { trait, rounded, values }) {
        const own = trait.kind === PREDICTED ? manner : 0;
        if (own) met.add(own === FORESEEN ? 'a foreseen entry' : 'an entry anew');
        if (own === FORESEEN) return this.claimed.get(this.seen);
        if (own === ANEW || kind === FRESH || !age) return list(trait.lanes, () => bits.plain());
        const valueAt = (tick) => values.find((value) => value.tick <= tick).lanes;
        const [newer, older] = [valueAt(this.seen - age), valueAt(this.seen - age - gap)];
        if (gap) met.add('two baselines');
        const baselines = { newer, older, age, gap };
        return new ForecastReader(bits, trait, rounded, this.model, baselines).read();
    }

    dot() {
        const held = [...this.slots.values()].find((it) => it.trait === DOT);
        return held?.values[0].lanes.map(bitsFloat);
    }

    // It answers at once, and a loopback has no queue to tell of.
    writeFeedback(out, tick, claim) {
        out.near(this.lastSeen + 1, 0, this.seen).u(1, Boolean(this.complete));
        if (!this.complete) out.num(1, this.parts);
        this.lastSeen = this.seen;
        const more = Boolean(claim) || this.marks.answerDue || this.effects.answerDue;
        out.count(0).num(1, 0).u(1, more);
        if (!more) return;
        this.marks.writeTaken(out);
        this.effects.writeTaken(out);
        out.count(claim ? 1 : 0);
        if (!claim) return;
        this.claimed.set(tick, claim.map(floatBits));
        out.near(this.seen, 4, tick).u(3, 0).u(1, 1);
        out.u(24, claimHash(this.player, this.claimed.get(tick), tick));
    }

    // One tick's input. `warp` is a command for that tick, and `claim` where the dot will be.
    actions(tick, { move = 0, jump = false, warp, claim }) {
        const out = new Writer().u(1, 1).u(3, this.sent++);
        this.writeFeedback(out, tick, claim);
        out.count(warp ? 1 : 0);
        if (warp) {
            out.count(warp.id - 1).count(0).near(this.seen, 4, tick).num(4, this.player);
            out.plain(floatBits(warp.y));
        }
        const input = { tick, lanes: [move, Number(jump)] };
        const [newer, older] = this.inputs;
        out.near(1, 0, 1).near((newer?.tick ?? this.seen) + 1, 0, tick);
        writeInput(out, input, newer, older && (newer.tick - older.tick) % 64 ? older : newer);
        this.inputs.unshift(input);
        return out.bytes();
    }
}

// --- Checks ---

function checkComet(comet, tick) {
    const { lanes } = comet.values[0];
    const age = lanes.at(-1);
    const steps = COMET.fields.flatMap((it) => list(it.lanes, () => it.step || 1));
    comet.born ??= tick - age;
    assert.equal(age, tick - comet.born);
    cometAt(age).forEach((number, i) =>
        assert.ok(Math.abs(lanes[i] - number / steps[i]) < 1, `lane ${i} of ${lanes}`),
    );
}

// After one accepted warp, and the end of some comets.
function checkNews({ verdicts, marks, effects, player }) {
    const { tick, what } = verdicts.at(-1);
    assert.ok(what[0] === verdicts.length && what[1] <= 1 && what[2] === 0);
    assert.deepEqual(marks.notices, [{ tick, entity: BigInt(player), what: [0, 2] }]);
    assert.equal(new Set(effects.notices.map((it) => it.entity)).size, effects.taken);
    for (const effect of effects.notices) assert.deepEqual(effect.what, [3, 0, 0, 0.5, 0, 2, 0]);
}

const VECTOR_FEATURES = [
    'a fresh entry',
    'a known entry',
    'a gone entry',
    'a foreseen entry',
    'an entry anew',
    'two baselines',
    'a model',
    'a position from its velocity',
    'an angle that wraps',
    'a rotation whose largest lane is negative',
];
const LIVE_FEATURES = [
    ...VECTOR_FEATURES,
    'several parts',
    'a notices message',
    'a run that goes back',
];
const unmet = (features) => features.filter((it) => !met.has(it));

// What the client does on each tick of the page's ordered session.
const VECTOR_MOVES = [
    { move: 1 },
    { warp: { id: 1, y: 1.5 } },
    { move: 1, claim: [0.5, 1.5] },
    { move: -1 },
    {},
    {},
    {},
];

function followThePage() {
    const page = readFileSync(`${__dirname}/../../../docs/wire-format.md`, 'utf8');
    const session = page.split('### ').find((it) => it.startsWith('An ordered session'));
    const rows = [...session.matchAll(/^\| \w+ \| `(.*?)`/gm)];
    const next = () => Buffer.from(rows.shift()[1].replaceAll(' ', ''), 'hex');
    const client = new Client();
    assert.deepEqual(hello(1200), next());
    client.read(next());
    for (const move of VECTOR_MOVES) {
        assert.deepEqual(client.actions(client.seen + 1, move), next());
        client.read(next());
    }
    assert.deepEqual(unmet(VECTOR_FEATURES), []);
    assert.deepEqual([client.dot(), client.slots.size], [[0.25, 1.5], 1]);
    assert.deepEqual(client.effects.notices.map((it) => it.tick), [1000 + COMET_TICKS]);
    checkNews(client);
}

// Paces to and fro, claiming some of its steps, and now and then starts a shower. It warps until
// one is accepted, which on a busy machine need not be the first.
class Player {
    warps = 0;
    constructor(client) {
        this.client = client;
    }

    play() {
        const { client } = this;
        const tick = client.seen + 3;
        const [x, y] = client.dot() ?? [0, 0];
        assert.ok(x % 0.25 === 0 && (y === 0 || y === 1.5));
        const move = tick % 10 < 5 ? 1 : -1;
        const ahead = client.inputs.filter((it) => it.tick > client.seen);
        const expected = ahead.reduce((sum, it) => sum + it.lanes[0] / 4, x + move / 4);
        const warps = client.verdicts.length === this.warps && !client.marks.taken;
        return client.actions(tick, {
            move,
            jump: client.sent % 5 === 1,
            warp: warps && !y ? { id: ++this.warps, y: 1.5 } : undefined,
            claim: tick % 4 ? [expected, y] : undefined,
        });
    }

    isDone() {
        const { client } = this;
        return (
            !unmet(LIVE_FEATURES).length &&
            client.dot()[1] === 1.5 &&
            client.effects.taken >= 2 * SHOWER_COMETS
        );
    }
}

async function playInARoom(program) {
    const room = spawn(program, { stdio: ['ignore', 'pipe', 'inherit'] });
    process.on('exit', () => room.kill());
    const exit = once(room, 'exit');
    const [port] = await once(room.stdout, 'data');
    const socket = new WebSocket(`ws://127.0.0.1:${parseInt(port)}/`);
    await once(socket, 'open');
    socket.send(hello(512));

    const client = new Client();
    const player = new Player(client);
    let [answered, done] = [0, false];
    socket.on('message', (data) => {
        if (done) return;
        client.read(data);
        if (answered === client.seen || (client.parts && !client.complete)) return;
        answered = client.seen;
        done = player.isDone();
        socket.send(done ? envelope(BYE).count(0).count(0).bytes() : player.play());
    });
    const [status] = await exit;
    assert.deepEqual(unmet(LIVE_FEATURES), []);
    assert.ok(done && status === 0, 'the game ends, and the room drops nothing');
    assert.ok(client.arrival.tick > 1000);
    checkNews(client);
}

followThePage();
met.clear();
playInARoom(process.argv[2]);
