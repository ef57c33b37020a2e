// Records a JavaScript run step by step. The probes that `runner/tracing/instrument.py` adds to the code call in here.
"use strict";
const { types } = require("util");
const { prepare } = require("./source.js");
const { ABSENT, Heap, TO_STRING, own, sourceOf } = require("./tracer_heap.js");

const { is } = Object;
const { stringify } = JSON;

// The first steps go at once, so they are seen even if the process must be killed.
const EAGER_STEPS = 20;
const BATCH = 100;

// One call of the student's code, or the file itself. The probes call its methods, from `at` to `fields`.
class Call {
  site = 0;
  scope = 0;
  readers = [];
  values = new Map();
  objects = new Map();
  result = undefined;
  error = ABSENT;
  active = false;

  constructor(recorder, name) {
    this.recorder = recorder;
    this.name = name;
    this.number = ++recorder.calls;
  }

  at(site, readers, kind = "line") {
    if (this.recorder.stopped) return;
    this.error = ABSENT;
    this.look(site, readers);
    this.recorder.step(this, kind);
  }

  look(site, readers) {
    this.site = this.scope = site;
    this.readers = readers;
  }

  enter(site, readers) {
    const { recorder } = this;
    if (recorder.stopped) return IDLE;
    const call = new Call(recorder, recorder.functions[site]);
    call.at(site, readers, "call");
    return call;
  }

  gives(site, value) {
    this.result = { site, value };
    return value;
  }

  raise(error) {
    if (is(error, this.error)) return;
    this.error = error;
    this.result = undefined;
    this.recorder.step(this, "error", error);
  }

  exit() {
    if (this.result) this.site = this.result.site;
    if (this.error === ABSENT) this.recorder.step(this, "return", this.result?.value);
    this.recorder.leave(this);
  }

  pause(kind, value) {
    if (kind) this.recorder.step(this, kind, kind === "yield" ? value : ABSENT);
    this.recorder.leave(this);
    return value;
  }

  resume(value) {
    this.recorder.step(this, "resume");
    return value;
  }

  fields(prototype, readers) {
    this.recorder.heap.privateFields.set(prototype, readers);
  }

  // What has changed among its variables since the last step, or nothing.
  changes(heap, names, more = []) {
    const now = new Map();
    names.forEach((name, index) => {
      try {
        now.set(name, this.readers[index]());
      } catch {
        // It has no value yet.
      }
    });
    for (const [name, value] of more) if (!now.has(name)) now.set(name, value);
    let changed;
    for (const [name, value] of now) {
      if (this.values.has(name) && is(this.values.get(name), value)) continue;
      const found = [];
      (changed ??= { __proto__: null })[name] = heap.describe(value, found);
      if (found.length) this.objects.set(name, found[0]);
      else this.objects.delete(name);
    }
    for (const name of this.values.keys()) {
      if (now.has(name)) continue;
      (changed ??= { __proto__: null })[name] = null;
      this.objects.delete(name);
    }
    this.values = now;
    return changed;
  }
}

// What the probes of a function get once the recording is over.
const second = (_, value) => value;
const nothing = () => {};
const IDLE = {
  ...{ at: nothing, look: nothing, raise: nothing, exit: nothing, fields: nothing },
  ...{ enter: () => IDLE, gives: second, pause: second, resume: (value) => value },
};

// Turns the probes' calls into steps, and sends them in batches.
class Recorder {
  calls = 0;
  steps = 0;
  batch = [];
  stopped = false;
  stackChanged = true;

  constructor(wire, { limits, code, scopes, functions, assigned }) {
    Object.assign(this, { wire, limits, scopes, functions });
    this.heap = new Heap(limits, code);
    // Names that are assigned and never declared become properties of the global object.
    this.undeclared = assigned.filter((name) => !(name in globalThis));
    this.file = new Call(this, "<module>");
    this.file.active = true;
    this.stack = [this.file];
  }

  step(top, kind, value = ABSENT) {
    if (this.stopped) return;
    const { heap, stack } = this;
    if (!top.active) {
      if (stack.length > this.limits.depth) return this.cut("depth");
      top.active = this.stackChanged = true;
      stack.push(top);
    }
    while (stack.at(-1) !== top) this.leave(stack.at(-1));
    const roots = [];
    const shown = value === ABSENT ? null : heap.describe(value, roots);
    const variables = {};
    for (let depth = stack.length - 1; depth >= 0; depth--) {
      const call = stack[depth];
      // Another call of the same function has variables of its own, and is the usual cause of a deep stack.
      if (call === top || call.name !== top.name || depth > stack.length - 4) {
        const changed = call.changes(heap, this.scopes[call.scope] ?? [], depth ? [] : this.globals());
        if (changed) variables[call.number] = changed;
      }
      if (call.objects.size) roots.push(...call.objects.values());
    }
    const step = [kind, top.site, shown, variables, heap.changes(roots)];
    if (this.stackChanged) {
      const names = {};
      for (const call of stack) if (!call.announced) [names[call.number], call.announced] = [call.name, true];
      step.push(
        stack.map((call) => call.number),
        names,
      );
      this.stackChanged = false;
    }
    this.batch.push(step);
    if (++this.steps >= this.limits.steps || heap.work > this.limits.work) this.cut("steps");
    else if (this.steps < EAGER_STEPS || this.batch.length >= BATCH) this.flush();
  }

  globals() {
    return this.undeclared.map((name) => [name, own(globalThis, name)]).filter(([, value]) => value !== ABSENT);
  }

  leave(call) {
    while (call.active && call !== this.file) {
      this.stack.pop().active = false;
      this.stackChanged = true;
    }
  }

  // Puts the steps so far on the wire, ahead of whatever comes next.
  handOver() {
    if (!this.batch.length) return;
    const { batch } = this;
    this.batch = [];
    this.wire.hold("data", "trace", stringify(batch));
  }

  flush() {
    this.handOver();
    this.wire.flush();
  }

  // Stops recording, and lets the program go on.
  cut(reason) {
    this.batch.push(["cut", reason]);
    this.stopped = true;
    this.flush();
  }

  stop() {
    if (this.steps) this.step(this.file, "end");
    this.stopped = true;
    this.flush();
  }
}

// What the student wrote between two offsets of the code that runs. The pieces are that and the probes, in turns.
function writtenBetween(pieces, start, end) {
  let offset = 0;
  const kept = pieces.map((piece, index) => {
    const part = piece.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += piece.length;
    return index % 2 ? "" : part;
  });
  return kept.join("");
}

// Makes the columns in an error's stack those of the code as it was written.
function mendColumns(error, pieces, code) {
  if (!types.isNativeError(error) || typeof error.stack !== "string") return;
  const stack = error.stack.replace(/(?<=[ (]main\.js:)(\d+):(\d+)/g, (_, line, column) => {
    const start = code.split("\n", line - 1).reduce((offset, text) => offset + text.length + 1, 0);
    return `${line}:${writtenBetween(pieces, start, start + Number(column) - 1).length + 1}`;
  });
  Reflect.set(error, "stack", stack);
}

// A `toString` for functions that shows what the student wrote.
function withoutProbes(pieces, code) {
  const { toString } = {
    toString() {
      const text = sourceOf(this);
      const start = code.indexOf(text);
      return start < 0 ? text : writtenBetween(pieces, start, start + text.length);
    },
  };
  return toString;
}

function compiles(code) {
  try {
    return Boolean(prepare(code, nothing));
  } catch {
    return false;
  }
}

// Begins to record, and gives the function that ends it.
// It sets `trace.code`, which is then what runs, and `trace.mend`, for the error that ends the run.
function start(trace, wire) {
  const { pieces } = trace;
  const code = pieces.join("");
  const written = pieces.filter((_, index) => index % 2 === 0).join("");
  // A syntax error is told in the engine's own words, about the code as it was written.
  if (!compiles(written) || !compiles(code)) return nothing;
  trace.code = code;
  trace.mend = (error) => mendColumns(error, pieces, code);
  const recorder = new Recorder(wire, trace);
  Object.defineProperty(globalThis, "$$file", { value: recorder.file, configurable: true });
  const toString = (Function.prototype.toString = withoutProbes(pieces, code));
  wire.beforeSend = () => recorder.handOver();
  return () => {
    recorder.stop();
    // Left as it is, the change has the process ended, as it must be if the code could name the recorder.
    if (Function.prototype.toString === toString && !written.includes("$$")) Function.prototype.toString = TO_STRING;
  };
}

module.exports = { start };
