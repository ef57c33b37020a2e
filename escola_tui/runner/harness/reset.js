// A clean start for each trial: stray globals are removed, and a process whose shared objects changed is not used again.
//
// Comparing every object of Node's after each trial would take far longer than the trial. So only the language's core
// is compared, and whatever the words of the code lead to. Code that could get further than its words is not trusted.
"use strict";

const { getOwnPropertyDescriptor, getPrototypeOf, is, isExtensible } = Object;
const { ownKeys } = Reflect;

const CORE_GLOBALS = [
  ...["Object", "Array", "String", "Number", "Boolean", "Function", "Date", "Map", "Set", "Promise", "RegExp"],
  ...["Error", "TypeError", "RangeError", "ReferenceError", "SyntaxError", "Symbol", "BigInt", "Math", "JSON"],
];
// Reading any of these loads Node's client for the web, which never leaves the process as it was.
const OF_THE_WEB = "FormData|Headers|Request|Response|MessageEvent|CloseEvent|ErrorEvent|EventSource|WebSocket";
const UNTRUSTED = new RegExp(
  String.raw`\b(?:globalThis|global|eval|Function|Reflect|__proto__|[gs]etPrototypeOf|define(?:Property|Properties)|` +
    String.raw`__define[GS]etter__|getOwnPropertyDescriptors?|Console|FinalizationRegistry|Atomics|WebAssembly|` +
    String.raw`performance|MessageChannel|BroadcastChannel|AbortSignal|setImmediate|unref|open(?:dir)?(?:Sync)?\s*\(|` +
    String.raw`watch(?:File)?\s*\(|create(?:Read|Write)Stream|${OF_THE_WEB})(?:\b|(?<=\())|` +
    String.raw`[."'\x60]\s*constructor\b(?!\s*(?:\.name\b|\())|\\u00[3-7]|\\u\{|` +
    String.raw`\bprocess\b(?!\s*\.\s*(?:argv|std(?:in|out|err)|exit|exitCode|env|cwd|nextTick|platform)\b)`,
);
const WORD = /[\w$]+/g;
const NEVER_READ = new RegExp(`^(?:${OF_THE_WEB})$`);
// Each trial gets its own of these.
const RENEWED = new Map([
  [globalThis, new Set(["console"])],
  [process, new Set(["stdin", "stdout", "stderr", "argv", "_eventsCount", "_events", "_exiting"])],
  [RegExp, new Set(ownKeys(RegExp).filter((key) => getOwnPropertyDescriptor(RegExp, key).set))], // The last match.
]);

const snapshots = new Map();
const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";
const countListeners = () => process.eventNames().reduce((count, name) => count + process.listenerCount(name), 0);
const countPending = () => process.getActiveResourcesInfo().filter((kind) => kind !== "Immediate").length;
const hasPendingWork = () => countPending() > atStart.pending;
let atStart;

function read(object, key) {
  try {
    return object[key];
  } catch {
    return undefined;
  }
}

// An object as it was before any trial. Getters and globals are read only if they are named: many load a module.
class Snapshot {
  keys = [];
  values = [];

  constructor(object) {
    this.object = object;
    this.prototype = getPrototypeOf(object);
    this.isExtensible = isExtensible(object);
    const all = ownKeys(object);
    this.size = all.length;
    this.unread = new Set();
    this.byKey = new Map();
    for (const key of all) {
      if (RENEWED.get(object)?.has(key)) continue;
      if (object !== globalThis && "value" in getOwnPropertyDescriptor(object, key)) this.keep(key);
      else this.unread.add(key);
    }
  }

  static of(object) {
    if (!snapshots.has(object)) snapshots.set(object, new Snapshot(object));
    return snapshots.get(object);
  }

  keep(key) {
    const value = read(this.object, key);
    this.keys.push(key);
    this.values.push(value);
    this.byKey.set(key, value);
  }

  get(key) {
    if (this.unread.delete(key) && !NEVER_READ.test(key)) this.keep(key);
    return this.byKey.get(key);
  }

  isUnchanged() {
    const { object, keys, values } = this;
    if (ownKeys(object).length !== this.size || getPrototypeOf(object) !== this.prototype) return false;
    for (let index = 0; index < keys.length; index++) if (!is(read(object, keys[index]), values[index])) return false;
    return isExtensible(object) === this.isExtensible;
  }
}

// The shared objects that one program can get hold of.
class Reach {
  static latest;
  watched = new Set();

  constructor(code) {
    this.code = code;
    this.isTrusted = !UNTRUSTED.test(code);
    this.words = [...new Set(["prototype", ...(code.match(WORD) ?? [])])];
    if (this.isTrusted) atStart.roots.forEach((root) => this.add(root));
  }

  // The cases of one program come in a row.
  static of(code) {
    if (Reach.latest?.code !== code) Reach.latest = new Reach(code);
    return Reach.latest;
  }

  add(object) {
    if (!this.isTrusted || !isObject(object)) return;
    const snapshot = Snapshot.of(object);
    if (this.watched.has(snapshot)) return;
    this.watched.add(snapshot);
    this.add(snapshot.prototype);
    for (let index = 0; index < this.words.length; index++) this.add(snapshot.get(this.words[index]));
  }

  // Removes stray globals, and says whether the process is as good as new.
  undo() {
    try {
      if (!this.isTrusted || process.exitCode) return false;
      const globals = ownKeys(globalThis);
      for (let index = 0; index < globals.length; index++) {
        if (!atStart.has(globals[index])) delete globalThis[globals[index]];
      }
      let isSame = true;
      forEach.call(this.watched, (snapshot) => (isSame &&= snapshot.isUnchanged()));
      /^/.test(""); // RegExp remembers the last match.
      return isSame && countListeners() === atStart.listeners && !hasPendingWork();
    } catch {
      return false;
    }
  }
}

const { forEach } = Set.prototype;

// To be called once, when the harness has made all its own changes.
function rememberStart() {
  const iterators = [[].values(), ""[Symbol.iterator](), new Map().keys(), new Set().keys(), "".matchAll(/./g)];
  const generators = [function* () {}, async function* () {}].map((made) => getPrototypeOf(made).prototype);
  const globals = Object.assign(Object.create(null), Object.fromEntries(ownKeys(globalThis).map((key) => [key, true])));
  const core = CORE_GLOBALS.map((name) => Snapshot.of(globalThis).get(name));
  atStart = {
    roots: [globalThis, ...core, ...iterators.map(getPrototypeOf), ...generators],
    has: (key) => key in globals,
    listeners: countListeners(),
    pending: countPending(),
  };
}

module.exports = { Reach, hasPendingWork, rememberStart };
