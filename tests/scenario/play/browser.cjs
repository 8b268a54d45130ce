// A room that serves the page, and headless Chromium on that page.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const path = require("node:path");
const { chromium } = require("playwright-core");

const root = path.resolve(__dirname, "../../..");

// Starts a program, and waits for its standard error to match.
async function start(program, args, pattern) {
    const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
    const exited = once(child, "exit");
    let said = "";
    const found = await new Promise((resolve, reject) => {
        child.stderr.on("data", (text) => {
            const match = (said += text).match(pattern);
            if (match) resolve(match[1]);
        });
        exited.then(() => reject(new Error(`${program} ended: ${said}`)), reject);
    });
    return { found, stop: () => child.kill() && exited };
}

// `prepare`, if there is one, gets the page before it loads.
async function withPage(roomOptions, prepare, body) {
    const cleanUp = [];
    try {
        const room = await start(`${root}/examples/run`,
            ["web", "--port", "0", "--seconds", "240", ...roomOptions.split(" ")],
            /page is at (\S+)\n/);
        cleanUp.push(room.stop);
        const browser = await chromium.launch({
            executablePath: process.env.CHROMIUM,
            args: ["--disable-gpu"],
        });
        cleanUp.push(() => browser.close());
        const page = await browser.newPage({ viewport: { width: 540, height: 360 } });
        const errors = [];
        page.on("pageerror", (error) => errors.push(error));
        await prepare?.(page);
        await page.goto(room.found);
        const result = await body(page);
        assert.deepEqual(errors, []);
        return result;
    } finally {
        for (const step of cleanUp.reverse()) await step();
    }
}

module.exports = { root, withPage };
