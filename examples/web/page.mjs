// Gives the WebAssembly client its settings, keys, frames and a canvas. All else is in C.
/// <reference types="emscripten" />

/**
 * @typedef {EmscriptenModule & {
 *     ccall: typeof ccall, addFunction: typeof addFunction, UTF8ToString: typeof UTF8ToString,
 *     _web_frame: (nowMs: number, path: number, text: number) => void,
 *     _web_pump: (nowMs: number) => void, _web_release: () => void }} Client
 * @typedef {{ scene: string, quic: string, numbers: number[] }} Settings For web_start.
 */

const CANVAS_WIDTH = 1080; // As in canvas.h.
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** @param {number} colour 0xRRGGBBAA */
function setColour(colour) {
    context.fillStyle = context.strokeStyle = `#${(colour >>> 0).toString(16).padStart(8, "0")}`;
}

/** @param {Client} client */
function drawFrames(client) {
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
    const pathPointer = client.addFunction(path, "viifii");
    const textPointer = client.addFunction(text, "viffffii");

    requestAnimationFrame(function frame() {
        requestAnimationFrame(frame);
        const width = Math.round(canvas.clientWidth * devicePixelRatio);
        if (canvas.width !== width) Object.assign(canvas, { width, height: width / 1.5 });
        context.setTransform(width / CANVAS_WIDTH, 0, 0, width / CANVAS_WIDTH, 0, 0);
        client._web_frame(performance.now(), pathPointer, textPointer);
    });
    // Or the simulated delay would be rounded up to whole frames.
    setInterval(() => client._web_pump(performance.now()), 4);
}

/** @param {Client} client */
function readKeys(client) {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
        const down = event.type === "keydown";
        if (down && (event.ctrlKey || event.altKey || event.metaKey)) return;
        const name = event.code.replace(/^(Key|Digit|Arrow)/, "");
        if (event.repeat || client.ccall("web_key", "boolean", ["string", "boolean"], [name, down]))
            event.preventDefault();
    };
    addEventListener("keydown", onKey);
    addEventListener("keyup", onKey);
    addEventListener("blur", () => client._web_release());
    document.addEventListener("visibilitychange", () => client._web_release());
}

try {
    /** @type {[Client, Settings]} */
    const [client, { scene, quic, numbers }] = await Promise.all([
        Reflect.get(window, "createClient")(),
        fetch("settings.json", { cache: "no-store" }).then((response) => response.json()),
    ]);
    const url = location.origin.replace(/^http/, "ws");
    const quicUrl = quic && `quic://${location.hostname}${quic}`;
    /** @type {Emscripten.JSType[]} */
    const types = ["string", "string", "string", ...Array(numbers.length).fill("number")];
    const failure = client.ccall("web_start", "string", types, [url, quicUrl, scene, ...numbers]);
    if (failure) throw new Error(failure);
    drawFrames(client);
    readKeys(client);
    const carrier = /** @type {HTMLElement} */ (document.querySelector("#carrier"));
    setInterval(() => (carrier.textContent = client.ccall("web_carrier", "string", [], [])), 250);
    const figures = () => JSON.parse(client.ccall("web_figures", "string", [], []));
    Object.assign(window, { figures });
} catch (error) {
    document.body.textContent = `The game could not start. ${error}`;
}
