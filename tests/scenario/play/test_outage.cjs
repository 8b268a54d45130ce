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
