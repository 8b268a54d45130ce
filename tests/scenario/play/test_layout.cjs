// The page at several sizes. It leaves a picture of each in build/page.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { root, withPage } = require("./browser.cjs");
const { shows, watchText } = require("./text.cjs");

/** @typedef {import("./text.cjs").Box} Box */

const LEAST_TEXT_PX = 11;
const ROUNDING_PX = 0.05;
const SIZES = [
    { width: 320, height: 568, panel: "under" },
    { width: 390, height: 844, panel: "under" },
    { width: 640, height: 900, panel: "under" },
    { width: 844, height: 390, panel: "beside" },
    { width: 1080, height: 720, panel: "beside", whole: true },
    { width: 1920, height: 1080, panel: "beside", whole: true },
];

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Box} outer @param {Box} inner */
const holds = (outer, inner) => outer.left <= inner.left && inner.right <= outer.right &&
    outer.top <= inner.top && inner.bottom <= outer.bottom;

/** @param {import("./text.cjs").Text[]} texts */
function assertLegible(texts) {
    for (const [i, { line, size, box, canvas }] of texts.entries()) {
        assert.ok(size >= LEAST_TEXT_PX - ROUNDING_PX, `"${line}" is ${size} pixels high`);
        assert.ok(holds(canvas, box), `"${line}" is cut`);
        for (const other of texts.slice(i + 1))
            assert.ok(!overlap(box, other.box), `"${line}" overlaps "${other.line}"`);
    }
}

/** @param {import("./text.cjs").Page} page */
async function resize(page, { width, height }) {
    await page.setViewportSize({ width, height });
    await page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
    });
}

function measurePage() {
    const page = document.documentElement;
    return {
        bounds: new DOMRect(0, 0, page.clientWidth, page.scrollHeight).toJSON(),
        scrollsAcross: page.scrollWidth > page.clientWidth,
        scrollsDown: page.scrollHeight > page.clientHeight,
        carrier: document.querySelector("#carrier").getBoundingClientRect().toJSON(),
    };
}

test("the page is legible at every size", { timeout: 240_000 }, (t) =>
    withPage("--scene arena --bots 4 --rtt 100 --bandwidth 1000", watchText, async (page, room) => {
        for (const size of SIZES) await t.test(`${size.width} by ${size.height}`, async () => {
            await resize(page, size);
            const texts = await shows(page, /\|you\|.*libpredict/);
            assertLegible(texts);
            const [yard, panel] = ["you", "libpredict"].map((wanted) =>
                texts.find(({ line }) => line === wanted).canvas);
            assert.ok(size.panel === "under" ? panel.top >= yard.bottom : panel.left >= yard.right);
            assert.ok(yard.bottom - yard.top <= size.height, "The yard is never all in view");

            const { bounds, scrollsAcross, scrollsDown, carrier } =
                await page.evaluate(measurePage);
            assert.ok(!scrollsAcross && !(size.whole && scrollsDown), "The page scrolls");
            for (const part of [yard, panel])
                assert.ok(holds(bounds, part) && !overlap(part, carrier));
            await page.screenshot({ path: `${root}/build/page/${size.width}.png`, fullPage: true });
        });

        await t.test("with a long notice", async () => {
            await resize(page, SIZES[0]);
            await room.stop();
            assertLegible(await shows(page, /Joining again/));
        });
    }));
