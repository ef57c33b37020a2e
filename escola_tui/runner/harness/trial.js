// One run of the student's JavaScript: the file, and then the case's call.
"use strict";
const path = require("path");
const { types } = require("util");
const vm = require("vm");
const { BUILT_IN_GLOBALS, failure } = require("./failure.js");
const { FOLDER, Modules, guardNetwork } = require("./imports.js");
const { Reach, hasPendingWork } = require("./reset.js");
const { restoreRandom, seedRandom } = require("./random.js");
const { shapeOf } = require("./shapes.js");
const { FILE, asAsyncExpression, declaredIn, prepare } = require("./source.js");
const { Wire, connect, exit, receive } = require("./wire.js");

const { setImmediate } = globalThis;
const { ceil, max } = Math;
const cpuUsage = process.cpuUsage.bind(process);
// Under this, compiling or collecting garbage would be taken for an endless loop.
const SHORTEST_MS = 4;
const RUN_ACTION = new vm.Script("action()");
const MAY_WAIT = /async|await|import|export|require|process|Promise|Async|set[TI]|queueMicrotask|global|eval/;
let timedContext;

// After an uncaught error, Node runs the next immediate before the promises that were waiting. So it takes two.
const afterQueued = (action) => setImmediate(() => setImmediate(action));

const loadTracer = () => require("./tracer.js"); // Late, since most trials do without it.

class Trial {
  // What to do when the program next runs out of work.
  next = () => this.end({});
  file = FILE;
  result = null;
  isTimed = false;

  // `onReported` is told whether the next trial of the batch may follow.
  constructor(request, onReported) {
    this.request = request;
    this.onReported = onReported;
    this.isProgram = request.args === null && request.expression === null;
    this.wire = new Wire(request.mark, request.eager, request.stdin);
    this.send = (channel, payload) => this.wire.send("data", channel, payload);
    this.reach = Reach.of(`${request.code}\n${request.expression ?? ""}`);
    this.modules = new Modules(this.reach, this.send);
    this.module = { exports: {}, filename: path.join(FOLDER, FILE), path: FOLDER };
    this.fail = (error) => {
      if (this.result) return;
      request.options?.trace?.mend?.(error);
      this.end(failure(error, this));
    };
  }

  load() {
    const { code, options, argv } = this.request;
    const { require } = this.modules;
    this.keyboard = connect(this.wire);
    process.argv = [process.execPath, this.module.filename, ...argv];
    require.main = this.isProgram ? this.module : undefined;
    guardNetwork(this.reach.code);
    if (!this.request.details) this.modules.preload(code);
    if (options?.trace) this.stopTracing = loadTracer().start(options.trace, this.wire);
    const body = prepare(typeof options?.trace?.code === "string" ? options.trace.code : code, require);
    if (!this.isProgram) this.next = () => this.call();
    seedRandom(this.request.random_seed);
    this.timed(() => {
      const loaded = body(this.module, require);
      if (types.isPromise(loaded)) loaded.then((peek) => (this.peek = peek), this.fail);
      else this.peek = loaded;
      // With nothing to wait for, the call shares the file's time limit. Each one starts a thread.
      if (!this.isProgram && !this.request.has_files && !MAY_WAIT.test(code)) this.call();
    });
  }

  // Escola keeps time from outside, and kills the process. For code that is tried in bulk that would cost too much.
  timed(action) {
    const { details, seconds, patience = 1 } = this.request;
    if (details || seconds === null || this.isTimed) return action();
    this.isTimed = true;
    const limit = max(SHORTEST_MS, seconds * 1000);
    const before = cpuUsage();
    timedContext ??= vm.createContext({});
    let isDone = false;
    timedContext.action = () => {
      action();
      isDone = true;
    };
    try {
      RUN_ACTION.runInContext(timedContext, { timeout: ceil(limit * patience), displayErrors: false });
    } catch (error) {
      if (error?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      if (isDone) return;
      if (this.result) return this.report("nothing"); // It was cut off while it was ending.
      // The limit is on the clock, so on a busy computer the code may not have had its time.
      const { user, system } = cpuUsage(before);
      this.end({ limit: "timeout", retry: (user + system) / 1000 < 0.8 * limit });
    } finally {
      this.isTimed = false;
    }
  }

  find(name) {
    const { exports } = this.module;
    try {
      const found = this.peek(name);
      if (!BUILT_IN_GLOBALS.has(name) || found !== globalThis[name]) return found;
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
    this.modules.turtle?.beginCall();
    this.wire.hold("call");
    if (this.request.has_files || this.wire.eager > 0) this.wire.flush();
    // Escola says when they are back as the case gives them. What Node has open is in nobody's way, so it may try again.
    while (this.request.has_files && receive()) this.wire.send("detached");
    this.wire.readers.clear();
    this.keyboard = connect(this.wire);
    this.next = () => this.end({ value: ["opaque", "Promise { <pending> }"] });
    const settle = (value) => {
      if (this.result) return;
      const shape = shapeOf(value);
      this.next = () => this.end({ value: shape });
    };
    if (entry && !(entry in globalThis)) globalThis[entry] = target; // For an expression, when it is only exported.
    const text = args === null && asAsyncExpression(expression);
    let value;
    seedRandom(this.request.random_seed);
    this.timed(() => (value = text ? this.peek(text) : target(...args)));
    if (types.isPromise(value)) value.then(settle, this.fail);
    else settle(value);
  }

  // Settles how the trial ended. Unless the process ends `now`, what the code has left queued runs out unseen first.
  end(result, { now = false } = {}) {
    if (this.result) return;
    this.result = result;
    try {
      if (process.listenerCount("exit")) process.emit("exit", result.exit ?? 0);
      if (this.isProgram && process.exitCode && !result.error) result.exit ??= Number(process.exitCode);
      this.stopTracing?.();
      this.modules.turtle?.finish();
    } finally {
      this.wire.closed = true;
      restoreRandom();
      if (now || !this.reach.isTrusted || this.modules.isSpoilt || hasPendingWork()) this.report("nothing");
      else afterQueued(() => this.report(this.whatIsNext()));
    }
  }

  whatIsNext() {
    if (this.modules.isSpoilt || this.result.limit === "memory" || !this.reach.undo()) return "nothing";
    return this.modules.hasUsedAny || this.result.retry ? "request" : "batch";
  }

  report(next) {
    this.wire.beforeSend = null;
    this.wire.send("end", { ...this.result, next });
    if (next === "nothing") exit(0);
    this.onReported(next === "batch");
  }
}

module.exports = { Trial, afterQueued };
