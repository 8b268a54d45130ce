// The reports that ./page has written into the current folder.
const assert = require("node:assert/strict");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

let browser;
before(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

// No report may raise an error, open a dialog or ask for anything but itself.
function inReport(name, file, body) {
    test(name, { timeout: 120_000 }, async () => {
        const page = await browser.newPage({ viewport: { width: 1200, height: 860 } });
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

const marks = (page) => page.locator("#charts .mark");
const text = (page, selector) => page.locator(selector).innerText();

inReport("it draws every figure and marks every correction", "arena.html", async (page, data) => {
    for (const title of ["Round trip", "Lead", "Arrival margin", "Re-run cost", "Position error"])
        assert.equal(await page.locator("#charts .title", { hasText: title }).count(), 1);
    const lengths = await page.locator("#charts .series").evaluateAll((lines) => lines.map((line) => line.points.length));
    assert.ok(lengths.length === 4 && lengths.every((length) => length > 590), String(lengths));
    assert.ok(data.corrections.length > 20);
    assert.equal(await marks(page).count(), data.corrections.length);
    assert.match(await text(page, "#figures"), /Round trip\s+1[3-7]\d ms/);
    assert.match(await text(page, "#fields tbody tr >> nth=0"), /Body\.position/);
    await page.screenshot({ path: "arena.png" });
    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: 420, height: 800 });
    await page.screenshot({ path: "narrow.png", fullPage: true });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 420);
});

inReport("a mark, a row and the arrows each open a correction", "arena.html", async (page, data) => {
    const expectOpen = async (index) => {
        const it = data.corrections[index];
        const detail = await text(page, "#detail");
        for (const part of [`${it.judged},`, it.cause.replace("_", " "), ...(it.field ? [it.field, it.predicted, it.actual] : [])])
            assert.ok(detail.includes(part), `${part} is not in ${detail}`);
    };
    const last = data.corrections.length - 1;
    await marks(page).last().click();
    await expectOpen(last);
    await page.click("#previous");
    await expectOpen(last - 1);
    await page.click("#corrections tbody tr >> nth=3");
    await expectOpen(3);
    await page.click("#next");
    await expectOpen(4);
});

inReport("a cause can be hidden and a stretch enlarged", "arena.html", async (page, data) => {
    await page.click("#causes button:has(.contact)");
    assert.equal(await marks(page).count(), data.corrections.filter((it) => it.cause !== "contact").length);
    await page.click("#causes button:has(.contact)");
    const box = await page.locator("#charts").boundingBox();
    await page.mouse.move(box.x + 300, box.y + 250);
    await page.mouse.down();
    await page.mouse.move(box.x + 500, box.y + 250);
    await page.mouse.up();
    assert.ok((await marks(page).count()) < data.corrections.length);
    assert.match(await text(page, "#moment"), /tick \d+ · \d+ ms/);
    await page.click("#whole");
    assert.equal(await marks(page).count(), data.corrections.length);
});

inReport("another game's text stays text, and its bug comes first", "courier.html", async (page) => {
    assert.match(await text(page, "#about"), /^courier <\/script><img src=x onerror=alert\(1\)>/);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await text(page, "#findings"), /Unexplained corrections: 1 of \d+, most of them in Body.position. The first is at tick 1021/);
    assert.match(await text(page, "#detail"), /^unexplained/);
    await page.click("summary >> nth=0");
    assert.match(await text(page, "#events"), /Collect: moved to tick/);
    await page.screenshot({ path: "courier.png", fullPage: true });
});

inReport("a recording with next to nothing in it says so", "bare.html", async (page) => {
    assert.match(await text(page, "#findings"), /cut short[^]*never stepped a tick/);
    assert.doesNotMatch(await text(page, "body"), /NaN|undefined/);
});
