// A room that serves the page, and headless Chromium on that page.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

const root = path.resolve(__dirname, "../../..");

/** @param {string} port @param {string} options */
async function startRoom(port, options) {
    const script = spawn(`${root}/examples/run`,
        ["web", "--port", port, "--seconds", "240", ...options.split(" ")],
        { stdio: ["ignore", "ignore", "pipe"] });
    const exited = once(script, "exit");
    let said = "";
    const url = await new Promise((resolve, reject) => {
        script.stderr.on("data", (text) => {
            const match = (said += text).match(/page is at (\S+)\n/);
            if (match) resolve(match[1]);
        });
        exited.then(() => reject(new Error(`The room ended: ${said}`)), reject);
    });
    // The room is the script's only child.
    const pid = parseInt(readFileSync(`/proc/${script.pid}/task/${script.pid}/children`, "utf8"));
    return {
        url,
        signal: (name) => process.kill(pid, name),
        stop: () => script.kill() && exited,
    };
}

// `prepare`, if there is one, gets the page before it loads. `body` gets it after, with its room
// and a function that starts another at the same address.
async function withPage(roomOptions, prepare, body) {
    const cleanUp = [];
    const serve = async (port, options) => {
        const room = await startRoom(port, options);
        cleanUp.push(room.stop);
        return room;
    };
    try {
        const room = await serve("0", roomOptions);
        const browser = await chromium.launch({
            executablePath: process.env.CHROMIUM,
            args: ["--disable-gpu"],
        });
        cleanUp.push(() => browser.close());
        const page = await browser.newPage({ viewport: { width: 540, height: 360 } });
        const errors = [];
        page.on("pageerror", (error) => errors.push(error));
        await prepare?.(page);
        await page.goto(room.url);
        const result = await body(page, room, (options) => serve(new URL(room.url).port, options));
        assert.deepEqual(errors, []);
        return result;
    } finally {
        for (const step of cleanUp.reverse()) await step();
    }
}

module.exports = { root, withPage };
