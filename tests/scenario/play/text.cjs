// Reads the text that a page paints on its canvases.

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Box In CSS pixels.
 * @typedef {{ line: string, size: number, box: Box, canvas: Box }} Text
 */

// Runs in the page. `texts` has the Text now on the canvases, and `lines` every line so far.
function noteText() {
    const byCanvas = new Map();
    const repainted = new Set();
    const endFrame = () => {
        window.texts = [...byCanvas.values()].flat();
        repainted.clear();
    };
    Object.assign(window, { texts: [], lines: new Set() });
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (line, x, y) {
        fillText.call(this, line, x, y);
        if (!line) return;
        const canvas = this.canvas.getBoundingClientRect().toJSON();
        const scale = this.getTransform().a * canvas.width / this.canvas.width;
        const ink = this.measureText(line);
        const box = {
            left: canvas.left + scale * x,
            right: canvas.left + scale * (x + ink.width),
            top: canvas.top + scale * (y - ink.actualBoundingBoxAscent),
            bottom: canvas.top + scale * (y + ink.actualBoundingBoxDescent),
        };
        if (!repainted.has(this)) {
            repainted.add(this);
            byCanvas.set(this, []);
            queueMicrotask(endFrame);
        }
        byCanvas.get(this).push({ line, size: scale * parseFloat(this.font), box, canvas });
        window.lines.add(line);
    };
}

/** Call it before the page loads. @param {Page} page */
const watchText = (page) => page.addInitScript(noteText);

/**
 * Waits for a frame whose lines, each between bars, match.
 * @param {Page} page @param {RegExp} pattern @returns {Promise<Text[]>}
 */
async function shows(page, pattern) {
    const found = await page.waitForFunction((source) => {
        const lines = window.texts.map(({ line }) => line);
        return new RegExp(source).test(`|${lines.join("|")}|`) && window.texts;
    }, pattern.source);
    return found.jsonValue();
}

/** Every line since the page loaded, joined by bars. @param {Page} page */
const everShown = (page) => page.evaluate(() => [...window.lines].join("|"));

module.exports = { everShown, shows, watchText };
