// Gives the WebAssembly client its settings, keys, frames and a screen. All else is in C.
/// <reference types="emscripten" />
import { createScreen } from "./screen.mjs";

/**
 * @typedef {EmscriptenModule & {
 *     ccall: typeof ccall, addFunction: typeof addFunction, UTF8ToString: typeof UTF8ToString,
 *     _web_update: (nowMs: number) => void, _web_layout: (width: number, height: number) => number,
 *     _web_paint: (panel: boolean, width: number, height: number,
 *         path: number, text: number) => void,
 *     _web_session: () => number,
 *     _web_pump: (nowMs: number) => void, _web_release: () => void }} Client
 * @typedef {{ scene: string, quic: string, numbers: number[], startMs: number }} Settings
 */

const RESTART_CHECK_MS = 500;

/** @returns {Promise<Settings>} */
const fetchSettings = async () => (await fetch("settings.json", { cache: "no-store" })).json();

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

/**
 * A new room has a new certificate, and may have other options or another build of the client.
 * @param {Client} client @param {number} startMs Of the room that the page came from.
 */
async function reloadOnRestart(client, startMs) {
    for (let checkedSession = 0; ;) {
        await new Promise((resolve) => setTimeout(resolve, RESTART_CHECK_MS));
        const session = client._web_session();
        if (session && session === checkedSession) continue;
        // While no room answers, the client's own notice says so.
        const settings = await fetchSettings().catch(() => null);
        if (!settings) continue;
        if (settings.startMs !== startMs) return location.reload();
        checkedSession = session;
    }
}

try {
    /** @type {[Client, Settings]} */
    const [client, { scene, quic, numbers, startMs }] = await Promise.all([
        Reflect.get(window, "createClient")(),
        fetchSettings(),
    ]);
    const url = location.origin.replace(/^http/, "ws");
    const quicUrl = quic && `quic://${location.hostname}${quic}`;
    /** @type {Emscripten.JSType[]} */
    const types = ["string", "string", "string", ...Array(numbers.length).fill("number")];
    const failure = client.ccall("web_start", "string", types, [url, quicUrl, scene, ...numbers]);
    if (failure) throw new Error(failure);
    drawFrames(client);
    readKeys(client);
    reloadOnRestart(client, startMs);
    const carrier = /** @type {HTMLElement} */ (document.querySelector("#carrier"));
    setInterval(() => (carrier.textContent = client.ccall("web_carrier", "string", [], [])), 250);
    const figures = () => JSON.parse(client.ccall("web_figures", "string", [], []));
    Object.assign(window, { figures });
} catch (error) {
    document.body.textContent = `The game could not start. ${error}`;
}
