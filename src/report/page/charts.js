// The charts, one above the other on one axis of time.
import { brief, data, fieldOf, gapIn, groups, inView, isShown, make, most, part, view } from "./data.js";

/**
 * @typedef {import("./data.js").Correction} Correction
 * @typedef {import("./data.js").Series} Series
 * @typedef {(value: number) => number} Scale
 */

const [LEFT, CHART_HEIGHT, CHART_GAP] = [46, 48, 30];
const MARK_SPACING = 3; // Pixels. Of the marks that would be closer, one is drawn.
const LEAST_DRAG = 6;
/** Those that are optional are left out if they are always zero. @type {[Series, string, "optional"?][]} */
const SERIES = [
    ["trip", "Round trip (ms)"],
    ["lead", "Lead (ticks)"],
    ["early", "Arrival margin (ticks; below zero is late)"],
    ["silence", "Longest wait for a state (ms)", "optional"],
    ["frame", "Longest frame (ms)", "optional"],
    ["limit", "Rate that the link allows (kbit/s)", "optional"],
    ["work", "Re-run cost (entity ticks in 0.1 s)"],
    ["slowest", "Slowest recent re-run (ms)", "optional"],
];

const charts = part("charts");
let [right, bottom] = [0, 0];

/** @param {number} time */
const xAt = (time) => LEFT + ((time - view.from) / (view.to - view.from)) * (right - LEFT);
/** @param {number} x */
const timeAt = (x) => view.from + ((x - LEFT) / (right - LEFT)) * (view.to - view.from);

/** The round number, 1, 2 or 5 times a power of ten, that is at least `value`. @param {number} value */
function roundUp(value) {
    const unit = 10 ** Math.floor(Math.log10(value));
    return value > 0 ? unit * ([1, 2, 5].find((step) => step * unit >= value) ?? 10) : 0;
}

/** @param {string} kind @param {number} y */
const level = (kind, y) => make("svg:line", { class: kind, x1: LEFT, x2: right, y1: y, y2: y });

/**
 * Adds an empty chart. Errors go by their square root, so that one of metres leaves room for those
 * of centimetres.
 * @param {string} title @param {number[]} values @param {boolean} ofErrors @returns {Scale}
 */
function addChart(title, values, ofErrors) {
    const height = ofErrors ? 2 * CHART_HEIGHT : CHART_HEIGHT;
    const base = (bottom += CHART_GAP + height);
    const [low, high] = [-roundUp(most(values.map((value) => -value))), roundUp(most(values)) || 1];
    /** @type {Scale} */
    const y = (value) => base - ((value - low) / (high - low)) ** (ofErrors ? 0.5 : 1) * height;
    charts.append(make("svg:text", { class: "title", x: LEFT, y: base - height - 9 }, title));
    for (const value of ofErrors ? [0, high / 25, high / 5, high] : [low, high])
        charts.append(level("rule", y(value)), make("svg:text", { class: "end", x: LEFT - 7, y: y(value) + 4 }, brief(value)));
    return y;
}

function addDrawnErrors() {
    const shown = data.blemishes.filter((it) => isShown(it) && it.off);
    const y = addChart("How far off an entity was drawn (m)", [data.far_off_m, ...shown.map((it) => it.off)], true);
    for (const [cause, some] of groups(shown, (it) => it.cause)) {
        const d = some.map((it) => `M${xAt(it.time).toFixed(1)},${y(0)}V${y(it.off).toFixed(1)}`).join("");
        charts.append(make("svg:path", { class: `drawn ${cause}`, d }));
    }
    charts.append(level("limit", y(data.far_off_m)));
}

/** @param {(it: Correction) => void} choose */
function addCorrections(choose) {
    const shown = data.timeline.filter(isShown);
    const y = addChart("Position error of each correction (m)", shown.map((it) => it.error ?? 0), true);
    /** @type {Map<string, Correction>} */
    const places = new Map();
    for (const it of view.chosen ? [...shown, view.chosen] : shown)
        places.set([xAt(it.time), y(it.error ?? 0)].map((at) => Math.round(at / MARK_SPACING)).join(), it);
    for (const it of places.values()) {
        const mark = make("svg:circle", { class: `mark ${it.cause}`, cx: xAt(it.time), cy: y(it.error ?? 0), r: it === view.chosen ? 7 : 4.5 },
            make("svg:title", {}, `${it.cause}: ${fieldOf(it)}, tick ${it.judged}`));
        mark.addEventListener("click", () => choose(it));
        charts.append(mark);
    }
}

/** @param {Series} key @param {string} title */
function addSeries(key, title) {
    const samples = data.samples.filter(inView);
    const y = addChart(title, samples.filter((it) => it.tick).map((it) => it[key]), false);
    const steps = samples.map((it, index) =>
        it.tick ? `${index && samples[index - 1].tick && !gapIn(it) ? "L" : "M"}${xAt(it.time).toFixed(1)},${y(it[key]).toFixed(1)}` : "");
    if (key === "early") charts.append(level("limit", y(0)));
    charts.append(make("svg:path", { class: "series", d: steps.join("") }));
}

function shadeGaps() {
    /** @type {{why: string, from: number, to: number}[]} */
    const gaps = [];
    for (const it of data.samples) {
        const [why, last] = [gapIn(it), gaps.at(-1)];
        if (why && last?.why === why && it.time - it.length < last.to + 0.001) last.to = it.time;
        else if (why) gaps.push({ why, from: it.time - it.length, to: it.time });
    }
    for (const { why, from, to } of gaps) {
        const [x, end] = [xAt(Math.max(from, view.from)), xAt(Math.min(to, view.to))];
        if (end <= x) continue;
        charts.prepend(make("svg:rect", { class: "gap", x, width: end - x, y: CHART_GAP, height: bottom - CHART_GAP }, make("svg:title", {}, why)));
        if (end - x > 70) charts.append(make("svg:text", { class: "middle", x: (x + end) / 2, y: CHART_GAP + 14 }, why));
    }
}

/** @param {(it: Correction) => void} choose */
export function showCharts(choose) {
    [right, bottom] = [charts.getBoundingClientRect().width - 14, 0];
    charts.replaceChildren();
    if (data.drawn_error_max_m !== null) addDrawnErrors();
    addCorrections(choose);
    for (const [key, title, optional] of SERIES)
        if (!optional || data.samples.some((it) => it[key])) addSeries(key, title);
    shadeGaps();
    const step = roundUp(((view.to - view.from) * 60) / (right - LEFT));
    for (let count = Math.ceil(view.from / step); step && count * step <= view.to; count++)
        charts.append(make("svg:text", { class: "middle", x: xAt(count * step), y: bottom + 18 }, `${Number((count * step).toFixed(3))} s`));
    if (view.chosen) {
        const x = xAt(view.chosen.time);
        charts.append(make("svg:line", { class: `chosen ${view.chosen.cause}`, x1: x, x2: x, y1: CHART_GAP, y2: bottom }));
    }
    charts.append(make("svg:rect", { id: "pointer", y: CHART_GAP, height: bottom - CHART_GAP }));
    charts.setAttribute("height", String(bottom + 24));
}

/** @param {(from: number, to: number) => void} zoom */
export function followPointer(zoom) {
    /** @param {PointerEvent} event */
    const xOf = (event) => Math.min(Math.max(event.clientX - charts.getBoundingClientRect().left, LEFT), right);
    const hint = (part("moment").textContent = "Drag to zoom. Click a mark to inspect it.");
    let dragsFrom = NaN;
    charts.addEventListener("pointerdown", (event) => (dragsFrom = xOf(event)));
    charts.addEventListener("pointercancel", () => (dragsFrom = NaN));
    charts.addEventListener("pointermove", (event) => {
        const x = xOf(event);
        const time = timeAt(x);
        const it = data.samples.find((sample) => sample.time >= time);
        part("pointer").setAttribute("x", String(Math.min(x, dragsFrom || x)));
        part("pointer").setAttribute("width", String(Math.abs(x - dragsFrom) || 1));
        part("moment").textContent = !it ? hint : `${time.toFixed(1)} s · ` + (gapIn(it) ||
            `tick ${it.tick} · ${brief(it.trip)} ms · lead ${brief(it.lead)} · margin ${brief(it.early)} · state ${it.hash.slice(0, 8)}`);
    });
    addEventListener("pointerup", (event) => {
        const x = xOf(event);
        if (Math.abs(x - dragsFrom) > LEAST_DRAG) zoom(timeAt(Math.min(x, dragsFrom)), timeAt(Math.max(x, dragsFrom)));
        dragsFrom = NaN;
    });
}
