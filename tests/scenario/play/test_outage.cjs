// The page while its room freezes or restarts.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { root, withPage } = require("./browser.cjs");
const { everShown, shows, watchText } = require("./text.cjs");

/** @param {string} name @param {string} roomOptions @param {Function} body As for withPage. */
function inPage(name, roomOptions, body) {
    test(name, { timeout: 240_000 }, () =>
        withPage(`--bots 0 ${roomOptions}`, watchText, async (page, ...rooms) => {
            await page.setViewportSize({ width: 900, height: 540 });
            await shows(page, /\|you\|/);
            await body(page, ...rooms);
        }));
}

inPage("a frozen room gets a notice, and no lead", "--scene open", async (page, room) => {
    room.signal("SIGSTOP");
    try {
        await shows(page, /No word from the room for \d s.*Lead over the room\|unknown/);
        await page.screenshot({ path: `${root}/build/page/frozen.png` });
    } finally {
        room.signal("SIGCONT");
    }
    await shows(page, /^(?!.*No word).*\|you\|.*Lead over the room\|[\d.]+ ticks/);
    assert.doesNotMatch(await everShown(page), /-[\d.]+ ticks/);
});

inPage("a restarted room's settings are taken up", "--scene open --rtt 50 --transport ws",
    async (page, first, startAnother) => {
        // The client could rejoin this one by itself, with the old delay and carrier.
        await first.stop();
        const second = await startAnother("--bots 0 --scene open --rtt 100");
        await shows(page, /\|you\|.*\|open\|.*Added delay\|100 ms/);
        await page.getByText("WebTransport", { exact: true }).waitFor();

        // And this one not at all. The last says no goodbye, and its certificate goes with it.
        second.signal("SIGKILL");
        await shows(page, /No word from the room|Joining again/);
        await startAnother("--bots 0 --scene arena --rtt 150 --tick-rate 30 --players 300");
        await shows(page, /\|you\|.*\|arena\|.*Added delay\|150 ms/);
        await page.getByText("WebTransport", { exact: true }).waitFor();
    });
