// The reports that ./page has written into the current folder.
const assert = require("node:assert/strict");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [WIDE, NARROW] = [1200, 390];

let browser;
before(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

// No report may raise an error, open a dialog or ask for anything but itself.
function inReport(name, file, body, width = WIDE) {
    test(name, { timeout: 120_000 }, async () => {
        const page = await browser.newPage({ viewport: { width, height: 860 } });
        const url = pathToFileURL(path.resolve(file)).href;
        const troubles = [];
        page.on("pageerror", (error) => troubles.push(error));
        page.on("console", (message) => troubles.push(message.text()));
        page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
        page.on("request", (request) => request.url() === url || troubles.push(request.url()));
        await page.goto(url);
        const data = JSON.parse(await page.locator("#data").textContent());
        await body(page, data);
        assert.deepEqual(troubles, []);
        await page.close();
    });
}

const text = (page, selector) => page.locator(selector).innerText();
const rows = (page) => page.locator("#corrections .row");
const column = async (page, index) => (await rows(page).locator(`td:nth-child(${index})`).allInnerTexts());
const inSight = (page, selector) => page.locator(selector).evaluate((node) => {
    const box = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(box.x + 20, box.y + box.height / 2));
});

async function expectOpen(page, it) {
    const detail = await text(page, "#detail");
    for (const part of [`tick ${it.judged}`, it.cause.replace("_", " "), ...(it.field ? [it.field, it.predicted, it.actual] : [])])
        assert.ok(detail.includes(part), `${part} is not in ${detail}`);
}

async function drag(page, from, to) {
    await page.locator("#moment").evaluate((node) => node.scrollIntoView());
    const box = await page.locator("#charts").boundingBox();
    await page.mouse.move(box.x + from * box.width, box.y + 20);
    await page.mouse.down();
    await page.mouse.move(box.x + to * box.width, box.y + 20);
    await page.mouse.up();
    return (await text(page, "#stretch")).match(/[\d.]+/g).map(Number);
}

for (const width of [WIDE, NARROW]) {
    inReport(`at ${width} px, it opens with the verdict and advice, and fits`, "arena.html", async (page, data) => {
        assert.equal(await text(page, "h1"), "The link is to blame.");
        assert.ok(await inSight(page, "#findings li >> nth=0"));
        assert.ok((await text(page, "#findings")).includes(data.findings[0].advice));
        for (const title of ["was drawn", "Round trip", "Lead", "Arrival margin", "Re-run cost", "Position error"])
            assert.equal(await page.locator("#charts .title", { hasText: title }).count(), 1);
        assert.match(await text(page, "#figures"), /Round trip\s+1[3-9]\d ms/);
        assert.ok((await text(page, "#figures")).includes(`${Number(data.drawn_error_max_m.toPrecision(3))} m`));
        assert.match(await text(page, "#fields .row >> nth=0"), /Body\.position/);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        await page.screenshot({ path: `arena-${width}.png` });
        await page.emulateMedia({ colorScheme: "dark" });
        await page.screenshot({ path: `dark-${width}.png`, fullPage: true });
    }, width);

    inReport(`at ${width} px, a row opens its correction in a card that is in sight`, "arena.html", async (page, data) => {
        await page.locator("#corrections").evaluate((node) => node.scrollIntoView({ block: "center" }));
        await page.click("#corrections th >> text=Time", { clickCount: 2 });
        await rows(page).nth(3).click();
        await expectOpen(page, data.timeline[3]);
        assert.ok((await inSight(page, "#which")) && (await inSight(page, "#detail strong")));
        await page.screenshot({ path: `table-${width}.png` });
        await page.keyboard.press("ArrowDown");
        await expectOpen(page, data.timeline[4]);
        await page.click("#previous");
        await expectOpen(page, data.timeline[3]);
    }, width);

    inReport(`at ${width} px, the counts and the card follow a zoom`, "arena.html", async (page, data) => {
        await page.locator("#charts .mark").last().dispatchEvent("click");
        const [from, to] = await drag(page, 0.3, 0.6);
        const within = (slack) => data.timeline.filter((it) => it.time >= from - slack && it.time <= to + slack).length;
        const count = Number((await text(page, "#figures")).match(/Corrections\s+(\d+)/)[1]);
        assert.ok(count > 0 && count < data.timeline.length / 2 && count >= within(-0.05) && count <= within(0.05));
        assert.match(await text(page, "#causes"), new RegExp(`^all ${count}\\b`));
        assert.match(await text(page, "#which"), new RegExp(`of ${count}$`));
        const when = Number((await text(page, "#detail")).match(/When\s+([\d.]+) s/)[1]);
        assert.ok(when > from - 0.1 && when < to + 0.1);
        await page.click("#whole");
        assert.match(await text(page, "#which"), new RegExp(`of ${data.timeline.length}$`));
    }, width);
}

inReport("one click shows one cause", "arena.html", async (page, data) => {
    await page.click("#causes button:has(.shove)");
    const shoves = data.timeline.filter((it) => it.cause === "shove");
    assert.deepEqual(await column(page, 2), shoves.map(() => "shove"));
    assert.equal(await page.locator("#charts .mark:not(.shove), #charts .drawn:not(.shove)").count(), 0);
    assert.ok(shoves.length && shoves.filter((it) => it.field === "Body.position").every((it) => it.error > 0));
});

inReport("settings go by their names", "arena.html", async (page) => {
    await page.click("summary");
    assert.match(await text(page, "#settings"), /flags\s+none\s+estimator\s+PRED_LEAD_ADAPTIVE/);
});

inReport("a long table has every row, and sorts", "long.html", async (page, data) => {
    assert.equal(data.verdict, "link");
    assert.ok(data.timeline.length > 500);
    await page.locator("#corrections").evaluate((node) => node.scrollTo(0, node.scrollHeight));
    const last = data.timeline.at(-1);
    await rows(page).filter({ hasText: String(last.judged) }).last().click();
    await expectOpen(page, last);
    await page.click("#corrections th >> text=Error");
    const largest = data.timeline.reduce((a, b) => (b.error > a.error ? b : a));
    const errors = (await column(page, 3)).map(Number);
    assert.deepEqual(errors, [...errors].sort((a, b) => b - a));
    await expectOpen(page, largest);
    await page.screenshot({ path: "long.png", fullPage: true });
});

inReport("a timeout is told with its time, and no line crosses the gap", "paused.html", async (page, data) => {
    assert.match(await text(page, "#findings li >> nth=0"), /timed out at 35\.0 s, after it had not updated for 15\.0 s/);
    assert.equal(data.verdict, "frames");
    const gap = await page.locator("#charts .gap", { hasText: "not updating" }).evaluate((node) => node.getBBox().width);
    assert.ok(gap > 150);
    for (const path of await page.locator("#charts .series").evaluateAll((all) => all.map((node) => node.getAttribute("d")))) {
        const steps = [...path.matchAll(/([ML])([\d.]+)/g)];
        assert.ok(steps.length > 400 && steps.every(([, how, x], at) => how === "M" || x - steps[at - 1][2] < 5));
    }
    await page.screenshot({ path: "paused.png" });
    await page.click("#findings button >> nth=0");
    assert.equal(await text(page, "#stretch"), "From 30.0 to 40.0 s");
    assert.match(await text(page, "#events"), /left[^]*joined/);
});

inReport("another game's text stays text, and its bug comes first", "courier.html", async (page) => {
    assert.match(await text(page, "#about"), /^courier <\/script><img src=x onerror=alert\(1\)>/);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await text(page, "#findings"), /1 of \d+ corrections have no explanation. The first is in Body.position .* at tick 1021/);
    assert.match(await text(page, "#detail"), /^unexplained/);
    assert.match(await text(page, "#events"), /Collect: moved to tick/);
    assert.match(await text(page, "#figures"), /Drawn error\s+not recorded/);
    assert.ok(!(await column(page, 3)).includes("0"));
    await page.screenshot({ path: "courier.png", fullPage: true });
});

inReport("a recording with next to nothing in it says so", "bare.html", async (page) => {
    for (const words of [/cut short/, /never stepped a tick/]) assert.match(await text(page, "#findings"), words);
    assert.doesNotMatch(await text(page, "body"), /NaN|undefined/);
});
