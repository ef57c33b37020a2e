// Runs the student's JavaScript, once for each request, and reports what it did.
"use strict";
const { createRequire, isBuiltin } = require("module");
const path = require("path");
const { inspect, types } = require("util");
const { shapeOf } = require("./shapes.js");
const { remember, rememberBuiltIns, wipe } = require("./reset.js");
const { FILE, asAsyncExpression, declaredIn, lineOf, prepare } = require("./source.js");
const { Wire, connect, exit, receive, watchReadline } = require("./wire.js");

const { setImmediate } = globalThis;
const FOLDER = process.cwd();
const HARMLESS = new Set([
  ...["assert", "buffer", "console", "crypto", "events", "fs", "os", "path", "perf_hooks", "process", "querystring"],
  ...["readline", "stream", "string_decoder", "timers", "url", "util", "zlib"],
]);
const DENIED = new Set(["ERR_ACCESS_DENIED", "EACCES", "EPERM"]);
const requireFromFolder = createRequire(path.join(FOLDER, FILE));

let trial;

function forbid(what) {
  throw Object.assign(new Error(`Access to ${what} has been restricted`), { code: "ERR_ACCESS_DENIED" });
}

function studentRequire(name) {
  const bare = String(name).replace(/^node:/, "");
  if (!isBuiltin(name)) {
    trial.spoilt = true; // It would stay in the cache of modules.
    return requireFromFolder(name);
  }
  if (!HARMLESS.has(bare.split("/")[0])) forbid(name);
  if (bare === "console") return console;
  if (bare.startsWith("readline")) watchReadline();
  const module = require(name);
  remember(module);
  return module;
}

class Trial {
  // What to do when the program next runs out of work.
  next = () => this.end({});
  spoilt = false;
  result = null;

  constructor(request) {
    this.request = request;
    this.isProgram = request.args === null && request.expression === null;
    this.wire = new Wire(request.mark, request.live);
    this.module = { exports: {}, filename: path.join(FOLDER, FILE), path: FOLDER };
  }

  load() {
    this.keyboard = connect(this.wire);
    process.argv = [process.execPath, this.module.filename, ...this.request.argv];
    studentRequire.main = this.isProgram ? this.module : undefined;
    const loaded = prepare(this.request.code, studentRequire)(this.module, studentRequire);
    if (types.isPromise(loaded)) loaded.then((peek) => (this.peek = peek), fail);
    else this.peek = loaded;
    if (!this.isProgram) this.next = () => this.call();
  }

  find(name) {
    const { exports } = this.module;
    try {
      const found = this.peek(name);
      if (found !== globalThis[name] || !BUILT_IN_GLOBALS.has(name)) return found;
    } catch {
      // It is not declared at the top of the file, but it may be exported.
    }
    return Object.hasOwn(Object(exports), name) ? exports[name] : typeof exports === "function" ? exports : undefined;
  }

  call() {
    const { entry, args, expression, code } = this.request;
    const target = entry && this.find(entry);
    if (entry && typeof target !== "function" && (args !== null || target === undefined)) {
      return this.end({ missing: declaredIn(code).filter((name) => typeof this.find(name) === "function") });
    }
    this.wire.send("call");
    if (this.request.has_files) receive(); // Escola says when they are back as the case gives them.
    this.wire.readers.clear();
    this.keyboard = connect(this.wire);
    this.next = () => this.end({ value: ["opaque", "Promise { <pending> }"] });
    const settle = (value) => {
      const shape = shapeOf(value);
      this.next = () => this.end({ value: shape });
    };
    if (entry && !(entry in globalThis)) globalThis[entry] = target; // For an expression, when it is only exported.
    const value = args !== null ? target(...args) : this.peek(asAsyncExpression(expression));
    if (types.isPromise(value)) value.then(settle, fail);
    else settle(value);
  }

  end(result, { now = false } = {}) {
    if (this.result) return;
    this.result = result;
    if (process.listenerCount("exit") && !this.wire.closed) process.emit("exit", result.exit ?? 0);
    if (this.isProgram && process.exitCode && !result.error) result.exit ??= Number(process.exitCode);
    this.wire.closed = true;
    const busy = now || process.getActiveResourcesInfo().some((kind) => kind !== "Immediate");
    const listening = process.eventNames().reduce((count, name) => count + process.listenerCount(name), 0);
    const reusable = !busy && !this.spoilt && !process.exitCode && listening === LISTENERS && wipe();
    this.wire.send("end", { ...result, reusable });
    if (!reusable) exit(0);
    this.next = begin;
  }
}

// What a misspelt name may have meant.
function namesNear(error) {
  const declared = declaredIn(trial.request.code);
  if (error instanceof ReferenceError) return [...declared, "require", ...BUILT_IN_GLOBALS];
  if (!/is not a function/.test(error.message)) return [];
  const owners = [Array.prototype, String.prototype, Number.prototype, Math, console, JSON, Object, Number];
  return [...declared, ...owners.flatMap((owner) => Object.getOwnPropertyNames(owner))];
}

function describe(error) {
  const line = lineOf(error);
  if (!types.isNativeError(error)) {
    return { error: { kinds: ["throw"], message: inspect(error).slice(0, 500), nearby: [] }, line };
  }
  if (DENIED.has(error.code)) return { limit: "forbidden", line };
  if (error.code === "EFBIG") return { limit: "file_size", line };
  if (/^Invalid string length|allocation failed/.test(error.message)) return { limit: "memory", line };
  const kinds = [];
  for (let type = error.constructor; type?.name; type = Object.getPrototypeOf(type)) {
    kinds.push(type.name);
    if (BUILT_IN_GLOBALS.has(type.name)) break;
  }
  // Node's own errors are of nameless or inner classes.
  if (error.code || !kinds.length) kinds.unshift(String(error.name));
  else if (Object.hasOwn(error, "name")) kinds.push(String(error.name));
  const message = String(error.message).split("\nRequire stack")[0].slice(0, 500);
  return { error: { kinds, message, nearby: namesNear(error) }, line };
}

function fail(error) {
  if (!trial.result) trial.end(describe(error));
}

function begin() {
  trial = new Trial(receive());
  trial.load();
}

// Each step runs as a task of its own, so that the event loop turns again and `beforeExit` comes when it is done.
function idle() {
  if (!trial.result && trial.keyboard.type(true)) return;
  setImmediate(() => trial.next());
}

process.on("uncaughtException", fail);
process.on("unhandledRejection", fail);
process.on("beforeExit", idle);
process.exit = (status) => {
  trial.end({ exit: Number(status ?? process.exitCode ?? 0) || 0, line: lineOf(new Error()) }, { now: true });
  exit(0);
};
for (const name of ["kill", "binding", "_linkedBinding", "dlopen", "execve"]) process[name] = () => forbid(name);
process.getBuiltinModule = studentRequire;
process.mainModule = undefined;
for (const name of ["fetch", "WebSocket"]) {
  if (name in globalThis)
    Object.defineProperty(globalThis, name, { value: () => forbid("the network"), writable: true });
}

const BUILT_IN_GLOBALS = new Set(Object.getOwnPropertyNames(globalThis));
const LISTENERS = process.eventNames().reduce((count, name) => count + process.listenerCount(name), 0);
rememberBuiltIns();
new Wire("", false).send("ready");
setImmediate(begin);
