// Draws what report.c gathered. Text from the recording only ever goes into text nodes.

/**
 * @typedef {{time: number, tick: number, trip: number, lead: number, early: number}} Moment
 * @typedef {Moment & {work: number, slowest: number, overCap: number, hash: string}} Sample
 * @typedef {Moment & {judged: number, element: number, ticks: number, entities: number,
 *   tolerance: number, error: number, took: number, entity: string, cause: string, field: string,
 *   predicted: string, actual: string}} Correction
 * @typedef {{samples: Sample[], corrections: Correction[], settings: Record<string, number>,
 *   events: (Moment & {kind: string, text: string})[], version: number, rate: number,
 *   cutShort: number, ticks: number, suppressed: number, lateInputs: number, snaps: number,
 *   frames: number, starvedFrames: number, roomSpeed: number, game: string, note: string}} Report
 * @typedef {"trip" | "lead" | "early" | "work" | "slowest"} Series
 */

/** @type {Record<string, string>} */
const CAUSES = {
    unexplained: "Nothing that the client knows of explains this. Look at the systems that write the field, and run the self-check.",
    late_input: "This player's input reached the room after its tick.",
    command_moved: "A command reached the room late, and ran on a later tick.",
    command_refused: "The room refused a command that the client had run.",
    grant: "The room set this on purpose.",
    shove: "The room pushed this body on purpose.",
    teleport: "The room moved this body on purpose.",
    contact: "Something nearby changed that this client does not predict.",
    peer_input: "Another player, predicted from relayed input, did something else than this client guessed.",
};
const MOST_ROWS = 500;
const [LEFT, CHART_HEIGHT, CHART_GAP] = [46, 54, 32];

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Report} */
const data = JSON.parse(part("data").textContent ?? "");
const { samples, corrections } = data;
const duration = Math.max(samples.at(-1)?.time ?? 0, corrections.at(-1)?.time ?? 0, 0.1);
const view = {
    from: 0,
    to: duration,
    /** @type {Set<string>} */
    hidden: new Set(),
    /** @type {Correction | undefined} */
    chosen: corrections.find((it) => it.cause === "unexplained") ??
        corrections.reduce((worst, it) => (it.error > worst.error ? it : worst), corrections[0]),
};

/**
 * @param {string} tag An SVG element's starts with "svg:".
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
    const node = tag.startsWith("svg:")
        ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
        : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
    node.append(...children);
    return node;
}

/** @param {string[]} headings @param {(Node | string)[][]} rows */
function table(headings, rows) {
    const body = make("tbody", {});
    for (const row of rows.slice(0, MOST_ROWS)) body.append(make("tr", {}, ...row.map((cell) => make("td", {}, cell))));
    const head = make("thead", {}, make("tr", {}, ...headings.map((text) => make("th", {}, text))));
    const more = rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${rows.length}.` : "";
    return make("div", {}, rows.length ? make("table", {}, head, body) : "None.", more);
}

/** @param {number} value */
const brief = (value) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(Number(value).toPrecision(3)));
/** @param {number} count @param {number} of */
const percent = (count, of) => (of ? `${brief((100 * count) / of)}%` : "–");
/** @param {number[]} values */
const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);
/** @param {Series} key */
const median = (key) => samples.filter((it) => it.tick).map((it) => it[key]).sort((a, b) => a - b)
    .find((_, index, all) => 2 * index + 1 >= all.length) ?? 0;
/** @param {string} cause */
const causeLabel = (cause) => make("span", { class: `cause ${cause}` }, cause.replace("_", " "));
/** @param {Correction} it */
const fieldOf = (it) => it.field || (it.entity === "0" ? "(no value differed)" : "(existence or owner)");
/** @param {{time: number}} it */
const inView = (it) => it.time >= view.from && it.time <= view.to;
const shown = () => corrections.filter((it) => inView(it) && !view.hidden.has(it.cause));

/**
 * The groups of corrections that share a key, largest first.
 * @param {Correction[]} list @param {(it: Correction) => string} keyOf
 */
function groups(list, keyOf) {
    /** @type {Map<string, Correction[]>} */
    const byKey = new Map();
    for (const it of list) byKey.get(keyOf(it))?.push(it) ?? byKey.set(keyOf(it), [it]);
    return [...byKey].sort((a, b) => b[1].length - a[1].length);
}

function showSummary() {
    const unexplained = corrections.filter((it) => it.cause === "unexplained");
    const overCap = most(samples.map((it) => it.overCap));
    const [first] = unexplained;
    /** @type {[unknown, string, string][]} */
    const checks = [
        [data.cutShort, "wary", "The recording was cut short, as by a crash. This is all up to its last whole entry."],
        [!data.ticks, "wary", "The client never stepped a tick. Its other events may say why."],
        [first, unexplained.length > corrections.length / 20 ? "bad" : "wary",
            `Unexplained corrections: ${unexplained.length} of ${corrections.length}, most of them in ` +
            `${groups(unexplained, fieldOf)[0]?.[0]}. The first is at tick ${first?.judged}. Run the self-check.`],
        [data.snaps, "bad", `Snaps: ${data.snaps}. State came that was too old to re-run from.`],
        [data.events.some((it) => it.kind === "degraded"), "bad", "The round trip was at times more than the greatest lead covers."],
        [overCap, "wary", `The cap kept up to ${overCap} entities from being predicted.`],
        [data.lateInputs > data.ticks / 100, "wary", `Input was late on ${percent(data.lateInputs, data.ticks)} of ticks. See where the arrival margin is below zero.`],
        [data.ticks && data.roomSpeed < 0.97, "wary", `The room ran at ${percent(data.roomSpeed, 1)} of its tick rate.`],
        [data.starvedFrames > data.frames / 50, "wary", `${percent(data.starvedFrames, data.frames)} of frames were drawn past the newest state.`],
    ];
    const found = checks.filter(([holds]) => holds);
    if (!found.length) found.push([true, "good", "Healthy: every correction has a cause, input is on time, and nothing snapped or was over the cap."]);
    part("findings").append(...found.map(([, tone, text]) => make("li", { class: tone }, text)));

    part("about").textContent = [data.note, `${brief(duration)} s`, `${data.ticks} ticks at ${data.rate} Hz`,
        `game ${data.game}`, `format ${data.version}`].filter(Boolean).join(" · ");
    const figures = [
        ["As predicted", percent(data.suppressed, data.suppressed + corrections.length)],
        ["Corrections", String(corrections.length)],
        ["Unexplained", String(unexplained.length)],
        ["Largest error", `${brief(most(corrections.map((it) => it.error)))} m`],
        ["Round trip", `${brief(median("trip"))} ms`],
        ["Lead", `${brief(median("lead"))} ticks`],
        ["Late input", percent(data.lateInputs, data.ticks)],
        ["Snaps", String(data.snaps)],
    ];
    part("figures").append(...figures.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
    part("events").append(table(["Time (s)", "Tick", "Event", ""],
        data.events.map((it) => [Number(it.time).toFixed(2), String(it.tick), it.kind, it.text])));
    part("settings").append(table([], Object.entries(data.settings).map(([name, value]) => [name, String(value)])));
    for (const [cause, list] of groups(corrections, (it) => it.cause)) {
        const button = make("button", { "aria-pressed": "true", title: CAUSES[cause] }, causeLabel(cause), ` ${list.length}`);
        button.addEventListener("click", () => {
            if (!view.hidden.delete(cause)) view.hidden.add(cause);
            button.setAttribute("aria-pressed", String(!view.hidden.has(cause)));
            showView();
        });
        part("causes").append(button);
    }
}

const chartWidth = () => part("charts").getBoundingClientRect().width - 10;
/** @param {PointerEvent} event */
const pointerX = (event) => Math.min(Math.max(event.clientX - part("charts").getBoundingClientRect().left, LEFT), chartWidth());
/** @param {number} x */
const timeAt = (x) => view.from + ((x - LEFT) / (chartWidth() - LEFT)) * (view.to - view.from);

/** The round number, 1, 2 or 5 times a power of ten, that is at least `value`. @param {number} value */
function roundUp(value) {
    const unit = 10 ** Math.floor(Math.log10(value));
    return value > 0 ? unit * ([1, 2, 5].find((step) => step * unit >= value) ?? 10) : 0;
}

function showCharts() {
    const right = chartWidth();
    /** @param {number} time */
    const x = (time) => LEFT + ((time - view.from) / (view.to - view.from)) * (right - LEFT);
    /** @type {[Series | "error", string][]} */
    const charts = [["error", "Position error of each correction (m)"], ["trip", "Round trip (ms)"], ["lead", "Lead (ticks)"],
        ["early", "Arrival margin (ticks; below zero is late)"], ["work", "Re-run cost (entity ticks in 0.1 s)"]];
    if (samples.some((it) => it.slowest)) charts.push(["slowest", "Slowest recent re-run (ms)"]);
    const drawn = make("svg:g", {});
    const marks = make("svg:g", {});
    const visible = samples.filter((it) => inView(it) && it.tick);
    let bottom = 0;
    for (const [key, title] of charts) {
        const top = bottom + CHART_GAP;
        const height = key === "error" ? 2 * CHART_HEIGHT : CHART_HEIGHT;
        const base = (bottom = top + height);
        const values = key === "error" ? shown().map((it) => it.error) : visible.map((it) => it[key]);
        const [low, high] = [-roundUp(most(values.map((value) => -value))), roundUp(most(values)) || 1];
        // Errors go by their square root, so that one of metres leaves room for those of centimetres.
        /** @param {number} value */
        const y = (value) => base - ((value - low) / (high - low)) ** (key === "error" ? 0.5 : 1) * height;
        drawn.append(make("svg:text", { class: "title", x: LEFT, y: top - 10 }, title));
        for (const level of key === "error" ? [0, high / 25, high / 5, high] : [low, high]) {
            drawn.append(make("svg:line", { class: "rule", x1: LEFT, x2: right, y1: y(level), y2: y(level) }),
                make("svg:text", { class: "end", x: LEFT - 7, y: y(level) + 4 }, brief(level)));
        }
        if (key === "early") drawn.append(make("svg:line", { class: "limit", x1: LEFT, x2: right, y1: y(0), y2: y(0) }));
        if (key !== "error") {
            const points = visible.map((it) => `${x(it.time).toFixed(1)},${y(it[key]).toFixed(1)}`);
            drawn.append(make("svg:polyline", { class: "series", points: points.join(" ") }));
            continue;
        }
        for (const it of shown()) {
            const mark = make("svg:circle", { class: `mark ${it.cause}`, cx: x(it.time), cy: y(it.error), r: it === view.chosen ? 7 : 4.5 },
                make("svg:title", {}, `${it.cause}: ${fieldOf(it)}, tick ${it.judged}`));
            mark.addEventListener("click", () => choose(it));
            marks.append(mark);
        }
    }
    const step = roundUp(((view.to - view.from) * 70) / (right - LEFT));
    for (let count = Math.ceil(view.from / step); count * step <= view.to; count++)
        drawn.append(make("svg:text", { class: "middle", x: x(count * step), y: bottom + 18 }, `${Number((count * step).toFixed(3))} s`));
    if (view.chosen && inView(view.chosen)) {
        const at = x(view.chosen.time);
        drawn.append(make("svg:line", { class: `chosen ${view.chosen.cause}`, x1: at, x2: at, y1: CHART_GAP, y2: bottom }));
    }
    part("charts").setAttribute("height", String(bottom + 24));
    part("charts").replaceChildren(drawn, marks,
        make("svg:rect", { id: "pointer", class: "pointer", y: CHART_GAP, height: bottom - CHART_GAP }));
}

function showDetail() {
    const it = view.chosen;
    if (!it) {
        part("detail").textContent = "The client never corrected.";
        return;
    }
    const values = it.entity === "0" ? [] : [["Entity", it.entity], ["Predicted", it.predicted],
        ["Room", it.actual], ["Tolerance", it.tolerance ? brief(it.tolerance) : "exact"]];
    part("which").textContent = `Correction ${corrections.indexOf(it) + 1} of ${corrections.length}`;
    part("detail").replaceChildren(make("strong", {}, causeLabel(it.cause)), make("p", { class: "quiet" }, CAUSES[it.cause]), table([], [
        ["Tick", `${it.judged}, judged at ${Number(it.time).toFixed(2)} s`],
        ["Field", fieldOf(it) + (it.element ? `[${it.element}]` : "")],
        ...values,
        ["Position error", `${brief(it.error)} m`],
        ["Re-ran", `${it.ticks} tick${it.ticks === 1 ? "" : "s"} of ${it.entities} ${it.entities === 1 ? "entity" : "entities"}` + (it.took ? ` in ${brief(it.took)} ms` : "")],
        ["Round trip", `${brief(it.trip)} ms`],
        ["Lead", `${brief(it.lead)} ticks`],
    ]));
}

/** @param {Correction | undefined} it */
function choose(it) {
    view.chosen = it ?? view.chosen;
    const index = view.chosen ? shown().indexOf(view.chosen) : -1;
    part("corrections").querySelectorAll("tbody tr").forEach((row, at) => row.setAttribute("aria-selected", String(at === index)));
    showCharts();
    showDetail();
}

/** Makes each row of a table open a correction. @param {string} id @param {Correction[]} list */
function linkRows(id, list) {
    part(id).querySelectorAll("tbody tr").forEach((row, index) => {
        row.setAttribute("tabindex", "0");
        row.addEventListener("focus", () => choose(list[index]));
    });
}

function showView() {
    const list = shown();
    const fields = groups(list, fieldOf).slice(0, 8);
    part("fields").replaceChildren(table(["Field", "Count", "By cause"], fields.map(([name, all]) => [name, String(all.length),
        make("div", { class: "bar" }, ...groups(all, (it) => it.cause).map(([cause, some]) =>
            make("span", { class: cause, title: `${cause}: ${some.length}`, style: `width: ${(100 * some.length) / fields[0][1].length}%` })))])));
    linkRows("fields", fields.map(([, all]) => all[0]));
    part("corrections").replaceChildren(table(["Tick", "Cause", "Entity", "Field", "Predicted", "Room", "Error (m)"],
        list.map((it) => [String(it.judged), causeLabel(it.cause),
            ...(it.entity === "0" ? ["", fieldOf(it), "", ""] : [it.entity, fieldOf(it), it.predicted, it.actual]), brief(it.error)])));
    linkRows("corrections", list);
    part("whole").hidden = view.from === 0 && view.to === duration;
    choose(view.chosen);
}

/** @param {number} from @param {number} to */
function zoom(from, to) {
    Object.assign(view, { from, to: Math.max(to, from + 0.1) });
    showView();
}

function listen() {
    const hint = (part("moment").textContent = "Drag to zoom. Click a mark to inspect it.");
    let dragsFrom = NaN;
    part("charts").addEventListener("pointerdown", (event) => (dragsFrom = pointerX(event)));
    part("charts").addEventListener("pointermove", (event) => {
        const x = pointerX(event);
        const time = timeAt(x);
        const it = samples.find((sample) => sample.time >= time);
        part("pointer").setAttribute("x", String(Math.min(x, dragsFrom || x)));
        part("pointer").setAttribute("width", String(Math.abs(x - dragsFrom) || 1));
        part("moment").textContent = it ? `tick ${it.tick} · ${brief(it.trip)} ms · lead ${brief(it.lead)} · margin ${brief(it.early)} · state ${it.hash.slice(0, 8)}` : hint;
    });
    addEventListener("pointerup", (event) => {
        const x = pointerX(event);
        if (Math.abs(x - dragsFrom) > 6) zoom(timeAt(Math.min(x, dragsFrom)), timeAt(Math.max(x, dragsFrom)));
        dragsFrom = NaN;
    });
    part("whole").addEventListener("click", () => zoom(0, duration));
    for (const [id, step] of /** @type {[string, number][]} */ ([["previous", -1], ["next", 1]]))
        part(id).addEventListener("click", () => choose(shown()[(view.chosen ? shown().indexOf(view.chosen) : -1) + step]));
    addEventListener("resize", showCharts);
}

showSummary();
showView();
listen();
