// Fits textual-serve's terminal to a school's browsers: pasting, no F keys, downloads, and a connection that drops.
"use strict";

// As `Closing` in tab.py.
const [REPLACED, SIGNED_OUT, FULL, CRASHED] = [4001, 4002, 4003, 4004];
const RETRY_MS = 3000;
// What a terminal sends for F10, and for F1 to F9.
const F_KEYS = ["[21~", "OP", "OQ", "OR", "OS", "[15~", "[17~", "[18~", "[19~", "[20~"].map((code) => `\x1b${code}`);
const CTRL_T = "\x14";
// The editor makes a comment for the first, and deletes a word for the second.
const WITH_CTRL = { "/": "\x1f", Backspace: "\x17" };
const byId = (id) => document.getElementById(id);
const focusTerminal = () => document.querySelector(".xterm-helper-textarea")?.focus();
let socket;

byId("terminal").dataset.sessionWebsocketUrl = new URL("ws", location.href).href.replace(/^http/, "ws");

// The terminal measures its letters once, so it starts only when its font is here.
const startTerminal = window.onload;
window.onload = () => document.fonts.load('15px "Roboto Mono"').finally(startTerminal);

// The terminal keeps its socket to itself, and says nothing of why it closed.
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    socket = this;
    this.addEventListener("open", focusTerminal);
    this.addEventListener("close", (event) => closed(event.code));
  }
};

function closed(code) {
  byId("starting").hidden = true;
  if (code === SIGNED_OUT) location.replace("./?left");
  else if (code === FULL) location.replace("./");
  else if (code === REPLACED) byId("replaced").hidden = false;
  else if (code === CRASHED) byId("crashed").hidden = false;
  else {
    byId("dropped").hidden = false;
    setTimeout(reconnect, RETRY_MS);
  }
}

async function reconnect() {
  const response = await fetch("./", { method: "HEAD" }).catch(() => null);
  if (response?.ok) location.replace("./");
  else setTimeout(reconnect, RETRY_MS);
}

// What to send for a key that the browser keeps, a Chromebook lacks or the terminal doesn't know.
function sequenceFor(event) {
  // On Windows, AltGr is Ctrl with Alt, and types a character.
  if (event.ctrlKey === event.altKey) return undefined;
  if (event.altKey) return event.code === "KeyT" ? CTRL_T : undefined;
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(event.key)?.[0];
  return digit ? F_KEYS[digit] : WITH_CTRL[event.key];
}

window.addEventListener(
  "keydown",
  (event) => {
    showProblem("");
    const sequence = sequenceFor(event);
    // The terminal would take Ctrl+V for a key. Left alone, the browser pastes.
    if (event.ctrlKey && !event.altKey && event.key.toLowerCase() === "v") event.stopPropagation();
    else if (sequence && socket?.readyState === WebSocket.OPEN) {
      event.preventDefault();
      event.stopPropagation();
      socket.send(JSON.stringify(["stdin", sequence]));
    }
  },
  true,
);

// After a click beside the terminal, no key would reach Escola.
window.addEventListener("click", (event) => {
  if (!event.target.closest("a, button, .cover")) focusTerminal();
});

// Over plain HTTP a browser has no `navigator.clipboard`, and what is copied in Escola could never be pasted.
navigator.clipboard ??= {
  async readText() {
    return "";
  },
  async writeText(text) {
    const put = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    window.addEventListener("copy", put, true);
    document.execCommand("copy");
    window.removeEventListener("copy", put, true);
  },
};

// It stands in place of the advice on F keys, until the next key.
function showProblem(text) {
  byId("problem").textContent = byId("problem").title = text;
  byId("problem").hidden = !text;
  byId("advice").hidden = Boolean(text);
}

async function download(address) {
  showProblem("");
  const response = await fetch(address).catch(() => null);
  if (response?.ok) {
    const link = document.createElement("a");
    link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    link.href = URL.createObjectURL(await response.blob());
    link.click();
  } else {
    // A proxy whose server is away answers with a page of its own.
    const isOurs = response?.headers.get("Content-Type")?.startsWith("text/plain");
    showProblem(isOurs ? await response.text() : byId("problem").dataset.unreachable);
  }
  focusTerminal();
}

byId("portfolio").addEventListener("click", (event) => {
  event.preventDefault();
  download(event.target.href);
});

// The terminal would open a download in a new window, which may be blocked, and at the top of a proxy's site.
const openWindow = window.open.bind(window);
window.open = (address, ...rest) => {
  const prefix = `${location.origin}/download/`;
  if (!address?.startsWith(prefix)) return openWindow(address, ...rest);
  download(`download/${address.slice(prefix.length)}`);
  return null;
};
