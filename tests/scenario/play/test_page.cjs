// The page against a native room, in real time. A busy machine can make input late, so each test
// demands what holds even then, or tries a bounded number of times for an undisturbed run.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { createSocket } = require("node:dgram");
const { once } = require("node:events");
const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { root, withPage } = require("./browser.cjs");
const { everShown, shows, watchText } = require("./text.cjs");

/* global figures */

function inPage(name, roomOptions, body, prepare) {
    test(name, { timeout: 240_000 }, () =>
        withPage(`--rtt 150 ${roomOptions}`, prepare, async (page) => {
            await agreesFor(page, 120);
            await body(page);
        }));
}

const read = (page) => page.evaluate(() => figures());
const until = async (page, probe) => (await page.waitForFunction(probe)).jsonValue();

// Waits until this many more of the room's states have agreed with the prediction.
async function agreesFor(page, states) {
    const goal = (await until(page, () => window.figures?.())).suppressed + states;
    await page.waitForFunction((count) => figures()?.suppressed >= count, goal, { polling: 100 });
}

// Waits until the player is drawn where the room has it.
async function rests(page) {
    await agreesFor(page, 30);
    return until(page, () => {
        const now = figures();
        return now?.drawn.every((metres, axis) => metres === now.received[axis]) && now;
    });
}

async function hold(page, key, ms) {
    await page.keyboard.down(key);
    await sleep(ms);
    await page.keyboard.up(key);
}

async function within(tries, attempt) {
    for (let i = 0; i < tries; i++) if (await attempt(i)) return;
    assert.fail(`No undisturbed run in ${tries} tries`);
}

inPage("a key moves the player on the next frame at 150 ms", "--scene open --bots 2", (page) =>
    within(10, async (i) => {
        const before = await rests(page);
        assert.ok(before.roundTripMs >= 145, `The round trip is ${before.roundTripMs} ms`);
        // The page asked for its frame first, so this callback runs straight after it.
        await page.evaluate(() => {
            window.nextFrame = new Promise((resolve) => addEventListener("keydown",
                () => requestAnimationFrame(() => resolve(figures())), { once: true }));
        });
        await hold(page, i % 2 ? "a" : "d", 100);
        const after = await page.evaluate(() => window.nextFrame);
        assert.deepEqual(after.received, before.received);
        // A frame that falls between two ticks steps nothing, and the next one moves.
        return (after.drawn[0] - before.drawn[0]) * (i % 2 ? -1 : 1) > 0;
    }));

inPage("an undisturbed walk makes no correction", "--scene open --bots 2", (page) =>
    within(8, async () => {
        const before = await rests(page);
        // Diagonals and turns, so that the two compilers' arithmetic has to agree.
        await page.keyboard.down("Shift");
        await page.keyboard.down("s");
        await hold(page, "d", 400);
        await page.keyboard.up("s");
        await page.keyboard.up("Shift");
        const turned = await read(page);
        await page.keyboard.press("Space");
        await hold(page, "a", 600);
        await hold(page, "w", 500);
        const after = await rests(page);
        const corrections = after.corrections - before.corrections;
        const late = after.lateInputs - before.lateInputs;
        console.log(`${corrections} corrections after ${late} reports of late input`);
        assert.ok(corrections === 0 || late > 0, "A correction came without late input");
        assert.equal(after.unexplained, before.unexplained);
        return corrections === 0 && turned.drawn[0] - before.drawn[0] > 1;
    }));

// Really hides the page, so that Chromium itself stops its frames.
async function hideFor(page, ms) {
    // Playwright has no public switch for keeping every page visible. Its version is pinned.
    const own = page._connection.toImpl(page).delegate._mainFrameSession._client;
    await own.send("Emulation.setFocusEmulationEnabled", { enabled: false });
    const { windowId } = await own.send("Browser.getWindowForTarget");
    const become = (windowState) =>
        own.send("Browser.setWindowBounds", { windowId, bounds: { windowState } });

    await become("minimized");
    await page.waitForFunction(() => document.hidden, null, { polling: 100 });
    const hidden = await read(page);
    await sleep(ms);
    assert.equal((await read(page)).tick, hidden.tick, "Frames ran while the page was hidden");
    await become("normal");
    return hidden;
}

inPage("a hidden tab recovers, also after the room has timed it out", "--scene open --bots 2",
    async (page) => {
        for (const seconds of [2, 12]) {
            // Its release is never heard, so the page must let go by itself in order to rest.
            await page.keyboard.down("d");
            const hidden = await hideFor(page, seconds * 1000);
            await agreesFor(page, 60);
            const back = await rests(page);
            await page.keyboard.up("d");
            assert.ok(back.tick - hidden.tick >= seconds * 50, "It is behind the room");
            assert.ok(back.drawn[0] - hidden.drawn[0] < 4, "It walked on with no key held");
            assert.equal(back.unexplained, 0);
            await within(5, async () => {
                await hold(page, "a", 500);
                return (await rests(page)).received[0] < back.received[0] - 0.5;
            });
        }
    });

inPage("the arena is drawn among native bots", "--scene arena --bots 5", async (page) => {
    await page.setViewportSize({ width: 1080, height: 720 });
    // The first bots' colours, from scene_player_colour.
    await page.waitForFunction(() => {
        const yard = document.querySelector("#yard");
        const { data } = yard.getContext("2d").getImageData(0, 0, yard.width, yard.height);
        const colours = new Set(new Uint32Array(data.buffer));
        return [0xfff7c34f, 0xff4db7ff, 0xff84c781].every((abgr) => colours.has(abgr));
    }, null, { polling: 200 });
    await page.screenshot({ path: `${root}/build/page/arena.png` });
});

inPage("the page names the kart, and a key limits its bandwidth", "--scene open --bots 0",
    async (page) => {
        await shows(page, /\|kart\|.*Bandwidth\|no limit/);
        await page.keyboard.press("7");
        await shows(page, /Bandwidth\|512 kbit/);
        await agreesFor(page, 30);
    }, watchText);

const carrierOf = (page) => until(page, () => document.querySelector("#carrier").textContent);

inPage("the page plays over WebTransport, and says so", "--scene open --bots 2", async (page) =>
    assert.equal(await carrierOf(page), "WebTransport"));

inPage("a room without QUIC is joined over WebSocket", "--scene open --bots 0 --transport ws",
    async (page) => assert.equal(await carrierOf(page), "WebSocket"));

const changeQuic = (change) => (page) => page.route("**/settings.json", async (route) => {
    const settings = await (await route.fetch()).json();
    await route.fulfill({ json: { ...settings, quic: await change(settings.quic) } });
});

async function silentPort(quic) {
    const socket = createSocket("udp4").bind(0, "127.0.0.1").unref();
    await once(socket, "listening");
    return quic.replace(/\d+/, socket.address().port);
}

for (const [what, prepare, line] of [
    ["no WebTransport", (page) => page.addInitScript(() => delete window.WebTransport), /has no Web/],
    ["a wrong hash", changeQuic((quic) => quic.replace(/#.*/, `#${"0".repeat(64)}`)), /handshake/],
    ["UDP blocked", changeQuic(silentPort), /no answer over UDP/],
]) {
    inPage(`with ${what} the page falls back, and says why`, "--scene open --bots 1", async (page) => {
        assert.match(await carrierOf(page), /^WebSocket: /);
        assert.match(await carrierOf(page), line);
        const before = await rests(page);
        await hold(page, "d", 500);
        assert.ok((await rests(page)).received[0] > before.received[0] + 0.5);
    }, prepare);
}

test("a room's last words reach a page over WebTransport", { timeout: 240_000 }, () =>
    withPage("--rtt 0 --scene open --bots 0 --players 1", null, async (page) => {
        await agreesFor(page, 10);
        const second = await page.context().browser().newPage();
        await watchText(second);
        await second.goto(page.url());
        await shows(second, /the room is full/);
        await sleep(4000); // Some more attempts, each of which must be told the same.
        assert.doesNotMatch(await everShown(second), /closed|Connection lost/);
        assert.equal(await carrierOf(second), "WebTransport");
        await page.close();
        await agreesFor(second, 10);
    }));

test("what a page cannot play is refused in one line", () => {
    for (const [options, line] of [
        ["--transport enet", /^[^\n]*or with --transport ws.\n$/],
        ["--bots 2 --players 2", /^[^\n]*no place for the page.\n$/],
    ]) {
        const { status, stderr } = spawnSync(`${root}/examples/run`,
            ["web", "--port", "0", "--seconds", "1", ...options.split(" ")], { encoding: "utf8" });
        assert.equal(status, 2);
        assert.match(stderr, line);
    }
});
