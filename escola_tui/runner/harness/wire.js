// The line to Escola, and the standard streams that the student's code sees in its place.
"use strict";
const fs = require("fs");
const { Readable, Writable } = require("stream");
const { runInThisContext } = require("vm");

const { readSync, writeSync, readFileSync, writeFileSync, readFile, createReadStream } = fs;
const toBytes = Buffer.from.bind(Buffer);
const { parse, stringify } = JSON;
const { setTimeout, setImmediate } = globalThis;
const exit = process.reallyExit.bind(process);
const BUFFER = 8192;
const POLL_MS = 20;
const CLEAR = "\x1b[2J\x1b[H";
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
      if (error.code !== "EAGAIN" && error.code !== "EINTR") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}

// A short message is taken in one read, so that an interruption cannot leave half of it in the pipe.
const chunk = Buffer.alloc(65536);
let inbox = ""; // Escola sends only ASCII.
function fill(length) {
  while (inbox.length < length) inbox += chunk.latin1Slice(0, patiently(() => readSync(0, chunk)) || exit(0));
}

function receive() {
  fill(10);
  const end = 10 + Number(inbox.slice(0, 10));
  fill(end);
  const text = inbox.slice(10, end);
  inbox = inbox.slice(end);
  try {
    return parse(text);
  } catch {
    return runInThisContext(`(${text})`); // A case's arguments may hold NaN or Infinity, which JSON lacks.
  }
}

// Sends one trial's records to Escola. The first `eager` writes go at once, so they are seen even if the process must
// be killed. The rest are gathered. `given` is the case's input, or null if someone types.
class Wire {
  printed = "";
  unsent = "";
  closed = false;
  prompting = false;
  isConsole = false;
  readers = new Set(); // The open readline interfaces.
  beforeSend = null; // Called before anything is sent or printed, for whoever holds back records of their own.

  constructor(mark, eager, given) {
    this.mark = mark;
    this.eager = eager;
    this.given = given;
  }

  send(...record) {
    this.hold(...record);
    this.flush();
  }

  // Adds a record that can wait for the next.
  hold(...record) {
    this.beforeSend?.();
    this.closePrinted();
    this.add(record);
    if (this.unsent.length > BUFFER) this.flush();
  }

  output(kind, text) {
    if (this.closed) return;
    if (this.prompting || kind !== "out") {
      this.hold(this.prompting ? "prompt" : kind, text.slice(0, 200 * BUFFER));
    } else {
      this.beforeSend?.();
      this.printed += text;
    }
    if (this.eager-- > 0 || this.printed.length > BUFFER) this.flush();
  }

  flush() {
    this.closePrinted();
    const data = toBytes(this.unsent);
    this.unsent = "";
    for (let sent = 0; sent < data.length;) sent += patiently(() => writeSync(1, data, sent));
  }

  closePrinted() {
    const { printed } = this;
    this.printed = "";
    if (printed.length <= 4 * BUFFER) return printed && this.add(["out", printed]);
    for (const [piece] of printed.matchAll(/[^]{1,32768}/gu)) this.send("out", piece);
  }

  add(record) {
    this.unsent += `\n${this.mark}${stringify(record)}\n`;
  }

  rewind() {
    this.lines = this.given?.replace(/\r\n?/g, "\n").match(/[^\n]*\n|[^\n]+/g)?.reverse() ?? [];
    this.hasEnded = false;
  }

  // A line, null at the end of the input, or "" if `wait` is false and nothing has been typed yet.
  line(wait) {
    if (this.closed || this.hasEnded) return null;
    if (this.given === null) this.send("read", wait);
    else this.hold("took");
    const line = this.given === null ? receive() : (this.lines.pop() ?? null);
    this.hasEnded = line === null;
    return line;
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
  for (const name of ["cursorTo", "moveCursor", "clearLine", "clearScreenDown"]) {
    stream[name] = (...given) => require("readline")[name](stream, ...given);
  }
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
    if (this.wire.closed) return false;
    if (!this.hungry || this.destroyed || (this.isPaused() && !this.listenerCount("readable"))) return false;
    const readers = [...this.wire.readers];
    // In a console, an interface that nobody has asked anything yet is left open for a later line.
    if ((!idle || this.wire.isConsole) && readers.length && !readers.some(isAsking)) return false;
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
  const clear = () => void (wire.given === null && wire.output("out", CLEAR));
  globalThis.console = Object.assign(new Console(streams.stdout, streams.stderr, false), { Console, clear });
  wire.rewind();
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
