// Tables of any length, which a click on a heading sorts.
import { make } from "./data.js";

const ROW_HEIGHT = 24; // As in the style sheet.
const ROWS_MADE = 60; // Around those in sight. Spacers stand in for the rest.

/**
 * @template Row
 * @typedef {[heading: string, key: (row: Row) => number | string, cell?: (row: Row) => Node | string]} Column
 */

/** Ids are text, and sort as the numbers that they are. */
const byText = new Intl.Collator("en", { numeric: true }).compare;

/** @template Row */
export class Table {
    /**
     * @param {HTMLElement} box Which scrolls.
     * @param {Column<Row>[]} columns
     * @param {number} sorted The column that it starts sorted by: the first rising, any other falling.
     * @param {(row: Row) => void} [open]
     */
    constructor(box, columns, sorted, open) {
        this.box = box;
        this.columns = columns;
        this.open = open;
        this.sorted = sorted;
        this.direction = sorted ? -1 : 1;
        /** @type {Row[]} */
        this.rows = [];
        /** @type {Row | undefined} */
        this.selected = undefined;
        this.first = 0;
        this.body = make("tbody", {});
        this.headings = columns.map(([heading], index) => {
            const button = make("button", {}, heading);
            button.addEventListener("click", () => this.sortBy(index));
            return make("th", {}, button);
        });
        box.append(make("table", {}, make("thead", {}, make("tr", {}, ...this.headings)), this.body));
        box.addEventListener("scroll", () => this.firstInReach() !== this.first && this.draw());
    }

    /** @param {Row[]} rows Which it keeps, and sorts. */
    show(rows) {
        const [, key] = this.columns[this.sorted];
        this.rows = rows.sort((a, b) => {
            const [first, second] = [key(a), key(b)];
            return this.direction * (typeof first === "number" ? first - Number(second) : byText(first, String(second)));
        });
        const order = this.direction > 0 ? "ascending" : "descending";
        this.headings.forEach((it, index) => it.setAttribute("aria-sort", index === this.sorted ? order : "none"));
        this.box.scrollTop = 0;
        this.draw();
    }

    /** @param {number} column */
    sortBy(column) {
        this.direction = column === this.sorted ? -this.direction : column ? -1 : 1;
        this.sorted = column;
        this.show(this.rows);
    }

    /** Marks a row, and scrolls the table to it. @param {Row | undefined} row */
    select(row) {
        this.selected = row;
        const top = row ? this.rows.indexOf(row) * ROW_HEIGHT : 0;
        this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, top + 2 * ROW_HEIGHT - this.box.clientHeight), top);
        this.draw();
    }

    firstInReach() {
        const step = ROWS_MADE / 4;
        return Math.max(Math.floor(this.box.scrollTop / ROW_HEIGHT / step) - 1, 0) * step;
    }

    draw() {
        this.first = this.firstInReach();
        const made = this.rows.slice(this.first, this.first + ROWS_MADE);
        /** @param {number} count */
        const spacer = (count) => make("tr", { style: `height: ${count * ROW_HEIGHT}px` });
        const lines = made.map((row) => {
            const cells = this.columns.map(([, key, cell]) => make("td", {}, cell ? cell(row) : String(key(row))));
            const line = make("tr", { class: this.open ? "row opens" : "row", "aria-selected": String(row === this.selected) }, ...cells);
            line.addEventListener("click", () => this.open?.(row));
            return line;
        });
        if (!this.rows.length) lines.push(make("tr", {}, make("td", { colspan: this.columns.length }, "None.")));
        this.body.replaceChildren(spacer(this.first), ...lines, spacer(this.rows.length - this.first - made.length));
    }
}

/** A short table of names and values. @param {(Node | string)[][]} rows */
export const pairs = (rows) =>
    make("table", { class: "pairs" }, ...rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));
