// Gives the WebAssembly client its settings, keys, frames and a screen. All else is in C.
/// <reference types="emscripten" />
import { createScreen } from "./screen.mjs";

/**
 * @typedef {EmscriptenModule & {
 *     ccall: typeof ccall, addFunction: typeof addFunction, UTF8ToString: typeof UTF8ToString,
 *     _web_update: (nowMs: number) => void, _web_layout: (width: number, height: number) => number,
 *     _web_paint: (panel: boolean, width: number, height: number, path: number, text: number) => void,
 *     _web_pump: (nowMs: number) => void, _web_release: () => void }} Client
 * @typedef {{ scene: string, quic: string, numbers: number[] }} Settings For web_start.
 */

/** @param {Client} client */
function drawFrames(client) {
    const paint = createScreen(client);
    requestAnimationFrame(function frame() {
        requestAnimationFrame(frame);
        client._web_update(performance.now());
        paint();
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
