// The verdict, and below it everything about the stretch of time that is looked at.
import { followPointer, showCharts } from "./charts.js";
import { brief, causeLabel, data, fieldOf, gapIn, groups, inView, isShown, make, most, part, percent, SHORTEST_VIEW_S, sum, view, whole } from "./data.js";
import { pairs, Table } from "./tables.js";

/**
 * @typedef {import("./data.js").Correction} Correction
 * @typedef {import("./data.js").Blemish} Blemish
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
const AROUND_FINDING_S = 5;

/** @param {number} time */
const seconds = (time) => Number(time).toFixed(2);
/** @param {Correction} it @param {string} text */
const ifDiffered = (it, text) => (it.entity === "0" ? "" : text);

/** @type {Table<Correction>} */
const corrections = new Table(part("corrections"), [
    ["Time (s)", (it) => it.time, (it) => seconds(it.time)],
    ["Cause", (it) => it.cause, (it) => causeLabel(it.cause)],
    ["Error (m)", (it) => it.error ?? -1, (it) => (it.error === null ? "–" : brief(it.error))],
    ["Entity", (it) => ifDiffered(it, it.entity)],
    ["Field", fieldOf],
    ["Tick", (it) => it.judged],
], 0, (it) => choose(it));

/** @type {Table<Blemish>} */
const entities = new Table(part("entities"), [
    ["Entity", (it) => it.entity],
    ["Off (m)", (it) => it.off, (it) => brief(it.off)],
    ["At (s)", (it) => it.time, (it) => seconds(it.time)],
    ["Cause", (it) => it.cause, (it) => causeLabel(it.cause)],
    [`Over ${data.far_off_m} m (s)`, (it) => it.far, (it) => brief(it.far)],
    ["Slid (m)", (it) => it.slid, (it) => brief(it.slid)],
    ["Jumped (m)", (it) => it.jumped, (it) => brief(it.jumped)],
], 1, (it) => zoomAround(it.time));

/** @type {Table<[string, Correction[]]>} */
const fields = new Table(part("fields"), [
    ["Field", ([name]) => name],
    ["Count", ([, all]) => all.length],
    ["By cause", ([, all]) => all.length, ([, all]) => make("div", { class: "bar" }, ...groups(all, (it) => it.cause).map(([cause, some]) =>
        make("span", { class: cause, title: `${cause}: ${some.length}`, style: `flex: ${some.length}` })))],
], 1);

/** @type {Table<typeof data.events[0]>} */
const events = new Table(part("events"), [
    ["Time (s)", (it) => it.time, (it) => seconds(it.time)], ["Tick", (it) => it.tick], ["Event", (it) => it.kind], ["Text", (it) => it.text],
], 0);

function showVerdict() {
    part("verdict").textContent = data.summary;
    part("verdict").className = data.verdict === "healthy" ? "good" : "bad";
    part("about").textContent = [data.note, `${brief(data.to_s - data.from_s)} s at ${data.rate} Hz`, `game ${data.game}`, `format ${data.version}`]
        .filter(Boolean).join(" · ");
    for (const it of data.findings) {
        const button = make("button", {}, `Show ${Number(it.time_s).toFixed(1)} s`);
        button.addEventListener("click", () => zoomAround(it.time_s));
        part("findings").append(make("li", { class: it.blame === data.verdict ? "bad" : "wary" },
            make("div", {}, it.text, make("div", { class: "quiet" }, it.advice)), button));
    }
    part("settings").append(pairs(Object.entries(data.settings).map(([name, value]) => [name, String(value)])));
}

function showFigures() {
    const samples = data.samples.filter(inView);
    const all = data.timeline.filter(inView);
    const blemishes = data.blemishes.filter(inView);
    const right = sum(samples.map((it) => it.right));
    /** @param {"trip" | "lead"} key @param {string} unit */
    const median = (key, unit) => {
        const values = samples.filter((it) => it.tick).map((it) => it[key]).sort((a, b) => a - b);
        return values.length ? `${brief(values[values.length >> 1])} ${unit}` : "–";
    };
    /** @param {"off" | "jumped"} key */
    const largest = (key) => {
        const metres = most(blemishes.map((it) => it[key]));
        return data.drawn_error_max_m === null ? "not recorded" : metres ? `${brief(metres)} m` : "none seen";
    };
    const figures = [
        ["Drawn error", largest("off")],
        ["Largest jump", largest("jumped")],
        ["As predicted", percent(right, right + all.length)],
        ["Corrections", String(all.length)],
        ["Round trip", median("trip", "ms")],
        ["Lead", median("lead", "ticks")],
        ["Late input", percent(sum(samples.map((it) => it.late)), sum(samples.map((it) => it.ticks)))],
        ["Time in play", percent(sum(samples.map((it) => (gapIn(it) ? 0 : it.length))), sum(samples.map((it) => it.length)))],
    ];
    part("figures").replaceChildren(...figures.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

function showCauses() {
    const all = data.timeline.filter(inView);
    const causes = new Set([...all, ...data.blemishes.filter((it) => it.far && inView(it))].map((it) => it.cause));
    part("causes").replaceChildren(...["", ...Object.keys(CAUSES)].filter((it) => !it || it === view.cause || causes.has(it)).map((cause) => {
        const button = make("button", { "aria-pressed": String(cause === view.cause), title: CAUSES[cause] ?? "" },
            cause ? causeLabel(cause) : "all", ` ${all.filter((it) => !cause || it.cause === cause).length}`);
        button.addEventListener("click", () => {
            view.cause = cause === view.cause ? "" : cause;
            showView();
            /** @type {HTMLElement} */ (part("causes").querySelector('[aria-pressed="true"]')).focus();
        });
        return button;
    }));
}

/** @param {Correction} it */
function describe(it) {
    const rows = [
        ["When", `${seconds(it.time)} s, tick ${it.judged}`],
        ["Field", fieldOf(it) + (it.element ? `[${it.element}]` : "")],
        ["Entity", ifDiffered(it, it.entity + (it.other === "0" ? "" : `, near ${it.other}`))],
        ["Predicted", ifDiffered(it, it.predicted)],
        ["Room", ifDiffered(it, it.actual)],
        ["Tolerance", ifDiffered(it, it.tolerance ? brief(it.tolerance) : "exact")],
        ["Position error", it.error === null ? "not recorded" : `${brief(it.error)} m`],
        ["Re-ran", `${it.ticks} tick${it.ticks === 1 ? "" : "s"} of ${it.entities} ${it.entities === 1 ? "entity" : "entities"}` + (it.took ? ` in ${brief(it.took)} ms` : "")],
        ["Link", `${brief(it.trip)} ms, lead ${brief(it.lead)} ticks`],
    ];
    return [make("strong", {}, causeLabel(it.cause)), make("p", { class: "quiet" }, CAUSES[it.cause]), pairs(rows.filter(([, value]) => value))];
}

/** @param {Correction | undefined} it */
function choose(it) {
    view.chosen = it;
    part("which").textContent = it ? `Correction ${corrections.rows.indexOf(it) + 1} of ${corrections.rows.length}` : "No correction here";
    part("detail").replaceChildren(...(it ? describe(it) : []));
    corrections.select(it);
    showCharts(choose);
}

function showView() {
    const isWhole = view.from === whole.from && view.to === whole.to;
    part("stretch").textContent = isWhole ? "The whole recording" : `From ${view.from.toFixed(1)} to ${view.to.toFixed(1)} s`;
    part("whole").hidden = isWhole;
    showFigures();
    showCauses();
    const shown = data.timeline.filter(isShown);
    const worst = shown.find((it) => it.cause === "unexplained") ?? shown.reduce((a, b) => ((b.error ?? 0) > (a.error ?? 0) ? b : a), shown[0]);
    fields.show(groups(shown, fieldOf));
    entities.show(groups(data.blemishes.filter(isShown), (it) => it.entity).map(([, all]) => ({
        ...all.reduce((a, b) => (b.off > a.off ? b : a)),
        far: sum(all.map((it) => it.far)),
        slid: most(all.map((it) => it.slid)),
        jumped: most(all.map((it) => it.jumped)),
    })));
    events.show(data.events.filter(inView));
    corrections.show(shown);
    choose(view.chosen && isShown(view.chosen) ? view.chosen : worst);
}

/** @param {number} from @param {number} to */
function zoom(from, to) {
    Object.assign(view, { from, to: Math.max(to, from + SHORTEST_VIEW_S) });
    showView();
}

/** @param {number} time */
function zoomAround(time) {
    zoom(Math.max(time - AROUND_FINDING_S, whole.from), Math.min(time + AROUND_FINDING_S, whole.to));
    part("stretch").scrollIntoView();
}

/** Through the table, in its order. @param {number} rows */
function chooseNext(rows) {
    if (view.chosen) choose(corrections.rows[corrections.rows.indexOf(view.chosen) + rows] ?? view.chosen);
}

showVerdict();
showView();
followPointer(zoom);
part("whole").addEventListener("click", () => zoom(whole.from, whole.to));
part("previous").addEventListener("click", () => chooseNext(-1));
part("next").addEventListener("click", () => chooseNext(1));
part("corrections").addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    chooseNext(event.key === "ArrowUp" ? -1 : 1);
});
part("corrections").querySelector("thead")?.addEventListener("click", () => choose(corrections.rows[0]));
addEventListener("resize", () => showCharts(choose));
