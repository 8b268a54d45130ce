// What details.c wrote into the page, and the part of it that is being looked at.

/**
 * @typedef {"trip" | "lead" | "early" | "frame" | "silence" | "limit" | "work" | "slowest"} Series
 * @typedef {Record<Series | "time" | "length" | "tick" | "ticks" | "late" | "right", number> &
 *   {hash: string}} Sample
 * @typedef {{time: number, off: number, slid: number, jumped: number, far: number, entity: string,
 *   cause: string}} Blemish
 * @typedef {{time: number, judged: number, trip: number, lead: number, element: number,
 *   ticks: number, entities: number, tolerance: number, error: number | null, took: number,
 *   entity: string, other: string, cause: string, field: string, predicted: string,
 *   actual: string}} Correction
 * @typedef {{blame: string, time_s: number, text: string, advice: string}} Finding
 * @typedef {{verdict: string, summary: string, findings: Finding[], from_s: number, to_s: number,
 *   drawn_error_max_m: number | null, far_off_m: number, version: number, rate: number, game: string,
 *   note: string, settings: Record<string, number | string>, samples: Sample[],
 *   blemishes: Blemish[], timeline: Correction[],
 *   events: {time: number, tick: number, kind: string, text: string}[]}} Report
 */

export const SHORTEST_VIEW_S = 0.1;
const LONGEST_SAMPLE_S = 0.5; // No line is drawn across a longer one.

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Report} */
export const data = JSON.parse(part("data").textContent ?? "");
export const whole = {
    from: data.from_s,
    to: Math.max(data.to_s, data.timeline.at(-1)?.time ?? 0, data.events.at(-1)?.time ?? 0, data.from_s + SHORTEST_VIEW_S),
};
export const view = {
    ...whole,
    /** The only one that is shown, if any. */
    cause: "",
    /** @type {Correction | undefined} */
    chosen: undefined,
};

/** @param {{time: number}} it */
export const inView = (it) => it.time >= view.from && it.time <= view.to;
/** @param {{time: number, cause: string}} it */
export const isShown = (it) => inView(it) && (!view.cause || it.cause === view.cause);

/** Why there is nothing to draw for a sample's time, if so. @param {Sample} it */
export const gapIn = (it) => (it.length > LONGEST_SAMPLE_S ? "not updating" : it.tick ? "" : "not in a room");

/** @param {number} value */
export const brief = (value) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(Number(value).toPrecision(3)));
/** @param {number} count @param {number} of */
export const percent = (count, of) => (of ? `${brief((100 * count) / of)}%` : "–");
/** @param {number[]} values */
export const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);
/** @param {number[]} values */
export const sum = (values) => values.reduce((a, b) => a + b, 0);
/** @param {Correction} it */
export const fieldOf = (it) => it.field || (it.entity === "0" ? "(no value differed)" : "(existence or owner)");

/**
 * Those that share a key, the largest group first.
 * @template T @param {T[]} list @param {(it: T) => string} keyOf
 */
export function groups(list, keyOf) {
    /** @type {Map<string, T[]>} */
    const byKey = new Map();
    for (const it of list) byKey.get(keyOf(it))?.push(it) ?? byKey.set(keyOf(it), [it]);
    return [...byKey].sort((a, b) => b[1].length - a[1].length);
}

/**
 * Text from the recording only ever goes into text nodes.
 * @param {string} tag An SVG element's starts with "svg:".
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
    const node = tag.startsWith("svg:")
        ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
        : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
    node.append(...children);
    return node;
}

/** @param {string} cause */
export const causeLabel = (cause) => make("span", { class: `cause ${cause}` }, cause.replace("_", " "));
