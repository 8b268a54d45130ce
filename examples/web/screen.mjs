// The page's two canvases: where they go, and how the client paints on them.

/** @typedef {import("./page.mjs").Client} Client */

const BOX_FLOATS = 4; // As in layout.h.
const LAYOUT_FLOATS = 2 * BOX_FLOATS + 2;
const PANEL_PERIOD_MS = 100; // Figures need no more, and under the yard the panel is the larger.

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const carrier = /** @type {HTMLElement} */ (document.querySelector("#carrier"));

/**
 * Gives the functions of canvas.h, as pointers that C can call.
 * @param {Client} client @param {CanvasRenderingContext2D} context @returns {[number, number]}
 */
function brushesFor(client, context) {
    /** @param {number} colour 0xRRGGBBAA */
    const setColour = (colour) => {
        context.fillStyle = context.strokeStyle =
            `#${(colour >>> 0).toString(16).padStart(8, "0")}`;
    };
    /** @type {(points: number, count: number, width: number, colour: number) => void} */
    const path = (points, count, width, colour) => {
        const xy = client.HEAPF32.subarray(points / 4);
        context.beginPath();
        for (let i = 0; i < count; i++) context.lineTo(xy[2 * i], xy[2 * i + 1]);
        setColour(colour);
        context.lineWidth = width;
        if (width > 0) context.stroke();
        else context.fill();
    };
    /** @type {(...values: number[]) => void} */
    const text = (pointer, x, y, size, align, colour) => {
        const line = client.UTF8ToString(pointer);
        context.font = `${size}px sans-serif`;
        setColour(colour);
        context.fillText(line, x - align * context.measureText(line).width, y);
    };
    return [client.addFunction(path, "viifii"), client.addFunction(text, "viffffii")];
}

/** @param {Client} client @param {"yard" | "panel"} id */
function createPart(client, id) {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById(id));
    const context =
        /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    const brushes = brushesFor(client, context);
    const points = { width: 0, height: 0 };
    return {
        /** @param {number[]} box A layout_box. @param {number} scale */
        place([x, y, width, height], scale) {
            canvas.style.cssText =
                `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
            canvas.width = Math.round(width * devicePixelRatio);
            canvas.height = Math.round(height * devicePixelRatio);
            Object.assign(points, { width: width / scale, height: height / scale });
            context.scale(canvas.width / points.width, canvas.height / points.height);
        },
        paint() {
            client._web_paint(id === "panel", points.width, points.height, ...brushes);
        },
    };
}

/** @param {Client} client @returns {() => void} Paints the client's last frame. */
export function createScreen(client) {
    const yard = createPart(client, "yard");
    const panel = createPart(client, "panel");
    const footer = parseFloat(getComputedStyle(carrier).lineHeight);
    let placedAtRatio = 0;
    let panelDueMs = 0;
    const place = () => {
        const at = client._web_layout(main.clientWidth, innerHeight - footer) / 4;
        const floats = [...client.HEAPF32.subarray(at, at + LAYOUT_FLOATS)];
        const [height, scale] = floats.slice(2 * BOX_FLOATS);
        yard.place(floats, scale);
        panel.place(floats.slice(BOX_FLOATS), scale);
        main.style.height = `${height}px`;
        placedAtRatio = devicePixelRatio;
        panelDueMs = 0; // Placing it has wiped it.
    };
    addEventListener("resize", place);
    return () => {
        // Moving to another monitor can change this with no resize.
        if (placedAtRatio !== devicePixelRatio) place();
        yard.paint();
        if (performance.now() < panelDueMs) return;
        panelDueMs = performance.now() + PANEL_PERIOD_MS;
        panel.paint();
    };
}
