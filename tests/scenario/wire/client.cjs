// A client of the dots game that uses nothing but docs/wire-format.md. It starts the room that is
// named on its command line, joins over WebSocket, walks, warps, and checks what it is told.
'use strict';
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const WebSocket = require('ws');

const bitLength = (value) => (value ? value.toString(2).length : 0);
const zigzag = (value) => (value < 0 ? -2 * value - 1 : 2 * value);
const floatBits = (value) => new Int32Array(new Float32Array([value]).buffer)[0];
const bitsFloat = (lane) => new Float32Array(new Int32Array([lane]).buffer)[0];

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
    near(known, k, value) {
        return this.num(k, zigzag(value - known));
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
    u(count) {
        let value = 0;
        for (let i = 0; i < count; i++, this.at++)
            value += ((this.data.readUInt8(this.at >> 3) >> (this.at & 7)) & 1) * 2 ** i;
        return value;
    }
    num(k) {
        let steps = 0;
        while (steps < 8 && !this.u(1)) steps++;
        if (steps < 8) return this.u(steps + k) + 2 ** (steps + k) - 2 ** k;
        const length = this.u(6);
        return 2 ** length + this.u(length);
    }
    near(known, k) {
        const code = this.num(k);
        return known + (code % 2 ? -(code + 1) / 2 : code / 2);
    }
    text() {
        return String.fromCharCode(...Array.from({ length: this.num(0) }, () => this.u(8)));
    }
}

// For each lane, the value to expect and the order of its code. Baselines are { tick, lanes }.
function forecast(linear, tick, newer, older) {
    const usable = older && older.tick < newer.tick;
    const reach = usable ? Math.floor(((tick - newer.tick) * 256) / (newer.tick - older.tick)) : 0;
    return linear.map((moves, i) => {
        const last = moves && reach ? (newer.lanes[i] - older.lanes[i]) | 0 : 0;
        const change = Math.floor((last * reach + 128) / 256) | 0;
        const expected = ((newer?.lanes[i] ?? 0) + change) | 0;
        return { expected, k: bitLength(Math.floor(zigzag(change) / 64)) };
    });
}

function writeLanes(out, linear, { tick, lanes }, newer, older) {
    const same = newer && lanes.every((lane, i) => lane === newer.lanes[i]);
    if (newer) out.u(1, same);
    if (same) return;
    forecast(linear, tick, newer, older).forEach(({ expected, k }, i) =>
        out.near(0, k, (lanes[i] - expected) | 0),
    );
}

function readLanes(bits, linear, tick, newer, older) {
    if (newer && bits.u(1)) return newer.lanes;
    return forecast(linear, tick, newer, older).map(({ expected, k }) => bits.near(expected, k) | 0);
}

function mix(hash, ...values) {
    for (const value of values) {
        let x = BigInt.asUintN(64, (hash + 1n) * 0x9e3779b97f4a7c15n + BigInt(value));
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
    const field = (name, type, size, precision = 0, min = 0, max = 0) =>
        mix(0n, ...text(name), type, size, real(Math.fround(precision)), real(min), real(max));
    const layout = (name, ...fields) => mix(0n, ...text(name), ...fields);
    const [FLOAT, POSITION2, PRESS, I8] = [0, 5, 11, 12];
    const input = layout('Steer', field('move', I8, 1, 0, -1, 1), field('jump', PRESS, 1));
    const dot = mix(layout('Dot', field('at', POSITION2, 8, 0.01)), 0, 0);
    const warp = mix(layout('Warp', field('y', FLOAT, 4)), 0, real(3), real(3), 17);
    return mix(mix(0n, 15, 17, 4), 60, input, dot, warp);
}

function hello() {
    const out = new Writer().u(8, 0).u(32, 0x44455250).u(16, 1).u(8, 60).u(64, descriptionHash());
    return out.u(16, 16384).u(32, 0).num(0, 0).num(0, 0).num(0, 0).num(0, 0).bytes();
}

class Client {
    slots = new Map();
    verdicts = [];
    inputs = [];
    sent = 0;

    read(data) {
        const bits = new Reader(data);
        const play = bits.u(1);
        bits.u(3);
        if (play) this.readPart(bits);
        else if (bits.u(4) === 1) this.readWelcome(bits);
        else assert.fail(`the room said ${data.toString('hex')}`);
        assert.equal(Math.ceil(bits.at / 8), data.length);
    }

    readWelcome(bits) {
        bits.u(16 + 32);
        this.seen = this.lastSeen = bits.u(48);
        this.seed = bits.u(64);
        this.player = bits.num(0);
        bits.num(0);
        this.level = bits.text();
    }

    readPart(bits) {
        bits.u(6 + 1 + 1);
        const part = bits.num(0);
        this.seen += (bits.u(22) - this.seen) & 0x3fffff;
        const tick = () => bits.near(this.seen, 2);
        if (bits.u(1)) tick();
        if (part === 0) {
            if (bits.u(1)) tick();
            if (bits.u(1)) this.arrival = { tick: tick(), early: bits.near(0, 7) / 32 };
            while (bits.u(1)) this.verdicts.push([tick(), bits.num(0), bits.num(0), bits.num(0)]);
            assert.equal(bits.u(4), 0, 'this game has no late presses, marks, effects or relays');
        }
        this.readRecords(bits);
    }

    readRecords(bits) {
        const [END, GONE, FRESH, DELTA] = [0, 1, 2, 3];
        let [kind, slot, age, gap] = [DELTA, -1, 1, 1];
        for (;;) {
            slot++;
            if (!bits.u(1)) {
                kind = bits.u(2);
                if (kind === END) return;
                slot = bits.near(slot, 2);
                if (kind === DELTA && !bits.u(1)) [age, gap] = [bits.num(0) + 1, bits.num(0)];
            }
            if (kind === GONE) {
                this.slots.delete(slot);
                continue;
            }
            if (kind === FRESH) {
                const [entity, owner, , rounded] = [bits.num(4), bits.num(0), bits.u(2), bits.u(1)];
                assert.equal(bits.u(1), 1, 'every entity is a dot');
                this.slots.set(slot, { entity, owner, rounded, values: [] });
            }
            const { values } = this.slots.get(slot);
            const at = (tick) => ({ ...values.find((value) => value.tick <= tick), tick });
            const baselines = kind === DELTA ? [at(this.seen - age), at(this.seen - age - gap)] : [];
            values.unshift({ tick: this.seen, lanes: readLanes(bits, [1, 1], this.seen, ...baselines) });
            values.splice(4);
        }
    }

    position(entity) {
        const dot = [...this.slots.values()].find((it) => it.entity === entity);
        return dot?.values[0].lanes.map((lane) => (dot.rounded ? lane * 0.01 : bitsFloat(lane)));
    }

    // One input, and a warp on the same tick if `warp` is given.
    actions(tick, move, warp) {
        const out = new Writer().u(1, 1).u(3, this.sent++).near(this.lastSeen + 1, 0, this.seen);
        this.lastSeen = this.seen;
        out.num(0, warp ? 1 : 0);
        if (warp) {
            out.num(0, warp.id - 1).num(0, 0).near(this.seen, 4, tick).num(4, this.player);
            writeLanes(out, [1], { lanes: [floatBits(warp.y)] });
        }
        const input = { tick, lanes: [move, 0] };
        out.near(1, 0, 1).near((this.inputs[0]?.tick ?? this.seen) + 1, 0, tick);
        writeLanes(out, [1, 0], input, ...this.inputs);
        this.inputs = [input, ...this.inputs.slice(0, 1)];
        return out.bytes();
    }
}

async function main() {
    const room = spawn(process.argv[2], { stdio: ['ignore', 'pipe', 'inherit'] });
    process.on('exit', () => room.kill());
    const exit = once(room, 'exit');
    const [port] = await once(room.stdout, 'data');
    const socket = new WebSocket(`ws://127.0.0.1:${parseInt(port)}/`);
    await once(socket, 'open');
    socket.send(hello());

    // Walks right to x = 5, then left to 0. Warps until one is accepted, which on a busy machine
    // need not be the first.
    const client = new Client();
    let [move, warps, done] = [1, 0, false];
    socket.on('message', (data) => {
        if (done) return;
        client.read(data);
        const [x, y] = client.position(client.player) ?? [];
        if (x === undefined) return;
        assert.equal(x % 0.25, 0);
        assert.ok(Math.abs(client.position(9)[0] - 1 - (client.seen - 1000) * 0.05) < 0.02);
        if (x >= 5) move = -1;
        done = move < 0 && x <= 0 && y === 1.5;
        const warp = !y && client.verdicts.length === warps ? { id: ++warps, y: 1.5 } : undefined;
        const bye = new Writer().u(4, 0).u(4, 2).num(0, 0).num(0, 0).bytes();
        socket.send(done ? bye : client.actions(client.seen + 10, move, warp));
    });
    const [status] = await exit;
    assert.ok(done && status === 0, 'the walk ends, and the room drops nothing');
    assert.deepEqual([client.seed, client.level], [7, 'L1']);
    assert.ok(client.arrival.tick > 1000 && client.verdicts.at(-1)[2] <= 1);
}

main();
