// Prints the page's delay as the bots' JSON has it. Arguments: seconds, and the room's options.
// The room's ticks are on the time of day, which the page shares.
const { withPage } = require("./browser.cjs");

/* global figures */
async function measure([warmupMs, lengthMs]) {
    const TICK_MS = 1000 / 60;
    const { startMs } = await (await fetch("settings.json")).json();
    await new Promise((resolve) => setTimeout(resolve, warmupMs));
    const first = figures();
    const leads = [], ages = [];
    // The page asked for its frame first, so this runs straight after it.
    for (let last = first, endMs = performance.now() + lengthMs; performance.now() < endMs;) {
        await new Promise(requestAnimationFrame);
        const now = figures();
        if (!now) continue;
        const roomMs = performance.timeOrigin + window.frameBeganMs - startMs;
        for (let tick = last.tick + 1; tick <= now.tick; tick++) leads.push(tick * TICK_MS - roomMs);
        ages.push(roomMs - now.othersAt * TICK_MS);
        last = now;
    }
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
    return {
        carrier: document.querySelector("#carrier").textContent,
        lead_ticks: mean(leads) / TICK_MS,
        late_input_pct: 100 * (figures().lateInputs - first.lateInputs) / leads.length,
        peer_delay_ms: mean(leads) + mean(ages), // Of a player on the same link.
        frames_per_second: ages.length / lengthMs * 1000,
    };
}

function noteFrames() {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request((time) => {
        if (callback.name === "frame") window.frameBeganMs = performance.now();
        callback(time);
    });
}

const [seconds, ...options] = process.argv.slice(2);
withPage(["--scene open --bots 0 --rtt 0", ...options].join(" "),
    (page) => page.addInitScript(noteFrames), async (page) => {
        await page.waitForFunction(() => window.figures?.());
        console.log(JSON.stringify(await page.evaluate(measure, [10_000, seconds * 1000])));
    });
