// The line to Escola, and the standard streams that the student's code sees in its place.
"use strict";
const fs = require("fs");
const { Readable, Writable } = require("stream");
const { runInThisContext } = require("vm");

const { readSync, writeSync, readFileSync, writeFileSync, readFile, createReadStream } = fs;
const { parse, stringify } = JSON;
const { setTimeout, setImmediate } = globalThis;
const exit = process.reallyExit.bind(process);
const EAGER_WRITES = 40;
const BUFFER = 8192;
const POLL_MS = 20;
const { Console } = console;

let current; // The wire of the trial in progress.
let unread; // What `fs.readSync` has left of a line.

// Node makes a pipe non-blocking as soon as anything touches its own stream for it.
const pause = new Int32Array(new SharedArrayBuffer(4));
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}

function exactly(count) {
  const data = Buffer.alloc(count);
  for (let have = 0; have < count;) {
    have += patiently(() => readSync(0, data, have, count - have)) || exit(0);
  }
  return data.toString();
}

function receive() {
  const text = exactly(Number(exactly(10)));
  try {
    return parse(text);
  } catch {
    return runInThisContext(`(${text})`); // A case's arguments may hold NaN or Infinity, which JSON lacks.
  }
}

class Wire {
  writes = 0;
  held = "";
  closed = false;
  prompting = false;
  readers = new Set(); // The open readline interfaces.

  constructor(mark, live) {
    this.mark = mark;
    this.live = live;
  }

  send(...record) {
    this.flush();
    this.write(record);
  }

  output(kind, text) {
    if (this.closed) return;
    if (this.prompting || kind !== "out") return this.send(this.prompting ? "prompt" : kind, text);
    // The first writes go at once, so they are seen even if the process must be killed.
    this.held += text;
    if (this.live || ++this.writes < EAGER_WRITES || this.held.length > BUFFER) this.flush();
  }

  flush() {
    for (const [piece] of this.held.matchAll(/[^]{1,32768}/gu)) this.write(["out", piece]);
    this.held = "";
  }

  write(record) {
    const data = Buffer.from(`\n${this.mark}${stringify(record)}\n`);
    for (let sent = 0; sent < data.length;) sent += patiently(() => writeSync(1, data, sent));
  }

  // A line, null at the end of the input, or "" if `wait` is false and nothing has been typed yet.
  line(wait) {
    if (this.closed) return null;
    this.send("read", wait);
    return receive();
  }
}

function screen(wire, kind) {
  const stream = new Writable();
  stream.fd = kind === "out" ? 1 : 2;
  // A real Writable would queue a callback for each write, and an endless loop never lets them run.
  stream.write = (data, ...rest) => {
    wire.output(kind, typeof data === "string" ? data : Buffer.concat([data]).toString());
    if (typeof rest.at(-1) === "function") process.nextTick(rest.at(-1));
    return true;
  };
  return stream;
}

// Types one line at a time, and only when the program is listening. A pipe would hand readline every line at once,
// and it drops those that arrive between two questions.
class Keyboard extends Readable {
  fd = 0;
  hungry = false;

  constructor(wire) {
    super({ highWaterMark: 0 });
    this.wire = wire;
    this.on("resume", () => setImmediate(() => this.type(false)));
  }

  _read() {
    this.hungry = true;
    setImmediate(() => this.type(false));
  }

  // `idle`: the program has nothing else left to do. Returns whether the keyboard gave it something.
  type(idle) {
    if (!this.hungry || this.destroyed || (this.isPaused() && !this.listenerCount("readable"))) return false;
    const readers = [...this.wire.readers];
    if (!idle && readers.length && !readers.some(isAsking)) return false;
    const line = this.wire.line(false);
    if (line === "") {
      this.poll ??= setTimeout(() => ((this.poll = null), this.type(idle)), POLL_MS);
    } else {
      this.hungry = false;
      this.push(line);
      setImmediate(() => {}); // Turns the event loop once more, or `beforeExit` would not come again.
    }
    return true;
  }
}

// readline tells nobody that a question is open. Should this symbol go, lines are still typed when all else is done.
const hasQuestion = (reader) =>
  Object.getOwnPropertySymbols(reader).some((key) => key.description === "_questionCallback" && reader[key]);
const isAsking = (reader) => reader.listenerCount("line") > 0 || hasQuestion(reader);

// Gives `process`, `console` and `fs` the streams of a new trial.
function connect(wire) {
  const streams = { stdin: new Keyboard(wire), stdout: screen(wire, "out"), stderr: screen(wire, "err") };
  for (const [name, value] of Object.entries(streams))
    Object.defineProperty(process, name, { value, configurable: true });
  globalThis.console = Object.assign(new Console(streams.stdout, streams.stderr, false), { Console });
  current = wire;
  unread = Buffer.alloc(0);
  return streams.stdin;
}

// `fs` reaches the same streams by their numbers and their paths.
const isInput = (file) => file === 0 || file === "/dev/stdin";
const SCREENS = new Map([
  [1, "out"],
  [2, "err"],
  ["/dev/stdout", "out"],
  ["/dev/stderr", "err"],
]);
const kindOf = (file) => SCREENS.get(file);

fs.readFileSync = (file, options) => {
  if (!isInput(file)) return readFileSync(file, options);
  let text = unread.toString();
  unread = Buffer.alloc(0);
  for (let line; (line = current.line(true)) !== null;) text += line;
  const encoding = typeof options === "string" ? options : options?.encoding;
  return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
};
fs.readFile = (file, ...rest) =>
  isInput(file) ? void setImmediate(() => rest.at(-1)(null, fs.readFileSync(0, rest[0]))) : readFile(file, ...rest);
fs.createReadStream = (file, options) => (isInput(file) ? process.stdin : createReadStream(file, options));
fs.readSync = (file, buffer, ...rest) => {
  if (file !== 0) return readSync(file, buffer, ...rest);
  const { offset = 0, length = buffer.length - offset } =
    typeof rest[0] === "object" ? (rest[0] ?? {}) : { offset: rest[0], length: rest[1] };
  if (!unread.length) unread = Buffer.from(current.line(true) ?? "");
  const count = unread.copy(buffer, offset, 0, length);
  unread = unread.subarray(count);
  return count;
};
fs.writeSync = (file, data, ...rest) => {
  if (!kindOf(file)) return writeSync(file, data, ...rest);
  current.output(kindOf(file), String(data));
  return Buffer.byteLength(data);
};
fs.writeFileSync = (file, data, options) =>
  kindOf(file) ? current.output(kindOf(file), String(data)) : writeFileSync(file, data, options);

// Marks what readline writes as a prompt, and lets the keyboard know when a question is open.
let watching = false;
function watchReadline() {
  if (watching) return;
  watching = true;
  const base = Object.getPrototypeOf(require("readline").Interface.prototype);
  const { prompt } = base;
  base.prompt = function (...rest) {
    current.prompting = true;
    try {
      prompt.apply(this, rest);
    } finally {
      current.prompting = false;
    }
    const { stdin } = process;
    setImmediate(() => stdin.type(false));
  };
  for (const module of [require("readline"), require("readline/promises")]) {
    const { createInterface } = module;
    module.createInterface = (...options) => {
      const reader = createInterface(...options);
      const { readers } = current;
      const { stdin } = process;
      if (reader.input !== stdin) return reader;
      readers.add(reader);
      reader.once("close", () => readers.delete(reader));
      reader.on("newListener", () => setImmediate(() => stdin.type(false)));
      return reader;
    };
  }
}

module.exports = { Wire, connect, exit, receive, watchReadline };
