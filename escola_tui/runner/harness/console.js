// The JavaScript console: one line after another, all with the same variables.
//
// Each line runs in a block of its own, and what it declares becomes a global that stands for the variable. So a name
// can be declared again, and `let x = mistake` doesn't spoil `x` for good, as it would at the top of a script.
"use strict";
const { inspect } = require("util");
const vm = require("vm");
const { guardNetwork } = require("./imports.js");
const { asAsyncExpression, asCommonJs, compiles, importerFor } = require("./source.js");
const { Trial, afterQueued } = require("./trial.js");
const { connect } = require("./wire.js");

const LONGEST_VALUE = 10_000;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const HAND_OVER = "__handOver";
const { clearTimeout } = globalThis;

const inBlock = (code, before = "") => `{${before}${code}\n}`;
const inAsync = (code) => `(async () => ${inBlock(code)})`;

// The names that the code declares with let, const, class or function at its top: `var` would clash with those.
function namesDeclared(code) {
  const declares = (name) => compiles(inAsync(`var ${name};`)) && !compiles(inAsync(inBlock(code, `var ${name};`)));
  return [...new Set(code.match(NAME))].filter(declares);
}

class ConsoleTrial extends Trial {
  lines = 0;
  timers = new Set();
  declared = new Map(); // What the line's names stood for before it.

  constructor(request, onReported) {
    super({ ...request, code: "globalThis" }, onReported);
    this.wire.isConsole = true;
    const { require } = this.modules;
    const hidden = { require, __require: require, __import: importerFor(require), [HAND_OVER]: this.keep.bind(this) };
    for (const [name, value] of Object.entries({ ...hidden, module: this.module, __module: this.module })) {
      Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    }
    for (const name of ["setTimeout", "setInterval"]) {
      const start = globalThis[name];
      globalThis[name] = (...given) => {
        const timer = start(...given);
        this.timers.add(timer);
        return timer;
      };
    }
    process.argv = [process.execPath];
    process.on("SIGINT", () => this.end({ limit: "timeout" }));
  }

  enter(request) {
    Object.assign(this, { request, result: null, file: `<console-${++this.lines}>` });
    Object.assign(this.wire, { mark: request.mark, closed: false });
    if (!this.keyboard || this.wire.hasEnded || this.keyboard.destroyed) {
      this.wire.readers.clear();
      this.keyboard = connect(this.wire);
    }
    this.modules.forgetChanged();
    guardNetwork(request.code);
    const { script, isAsync } = this.compile(request.code);
    const timeout = request.seconds === null ? undefined : request.seconds * 1000;
    this.next = () => this.end({});
    try {
      const value = script.runInThisContext({ breakOnSigint: true, timeout, displayErrors: false });
      if (isAsync) value.then((settled) => this.show(settled), this.fail);
      else this.show(this.isDeclaration(value) ? undefined : value);
    } catch (error) {
      if (!/^ERR_SCRIPT_EXECUTION_/.test(error?.code)) throw error;
      this.end({ limit: "timeout" });
    }
  }

  compile(typed) {
    const options = { filename: this.file, importModuleDynamically: importerFor(this.modules.require).dynamically };
    let code = compiles(inAsync(typed)) ? typed : asCommonJs(typed);
    // As in Node's own console, `{ a: 1 }` is an object and not a block.
    if (/^\s*\{[^]*\}\s*$/.test(typed) && compiles(`(${typed}\n)`)) code = `(${typed}\n)`;
    const isAsync = !compiles(code) && /\bawait\b/.test(code) && compiles(inAsync(code));
    if (!isAsync) new vm.Script(code, options); // On its own first, so that the error is about what was typed.
    const variables = namesDeclared(code).map((name) => `["${name}", () => ${name}, (__new) => ${name} = __new]`);
    const handOver = `${HAND_OVER}([${variables.join(",")}]);`;
    const text = isAsync ? asAsyncExpression(handOver + code) : inBlock(code, handOver);
    return { script: new vm.Script(text, options), isAsync };
  }

  keep(variables) {
    for (const [name, get, set] of variables) {
      this.declared.set(name, Object.getOwnPropertyDescriptor(globalThis, name));
      Reflect.defineProperty(globalThis, name, { get, set, configurable: true, enumerable: true });
    }
  }

  // In a block, unlike anywhere else, declaring a function has the function as its value.
  isDeclaration(value) {
    const isDeclared = typeof value === "function" && this.declared.has(value.name);
    return isDeclared && this.request.code.replace(/[\s;]+$/, "").endsWith(String(value));
  }

  show(value) {
    Reflect.defineProperty(globalThis, "_", { value, writable: true, configurable: true });
    const text = inspect(value, { showProxy: true });
    this.next = () => this.end({ shown: text.length <= LONGEST_VALUE ? text : `${text.slice(0, LONGEST_VALUE)}…` });
  }

  // A name whose declaration was never reached goes back to what it was.
  forgetUnfinished() {
    for (const [name, before] of this.declared) {
      try {
        globalThis[name];
      } catch {
        if (before) Reflect.defineProperty(globalThis, name, before);
        else delete globalThis[name];
      }
    }
    this.declared.clear();
  }

  end(result, { now = false } = {}) {
    if (this.result) return;
    this.result = result;
    this.modules.turtle?.finish();
    this.wire.closed = true;
    this.forgetUnfinished();
    // After an error or an interruption, the line's timers would otherwise keep the next line from ever ending.
    this.timers.forEach((timer) => clearTimeout(timer));
    this.timers.clear();
    if (now) this.report("nothing");
    else afterQueued(() => this.report("request"));
  }
}

module.exports = { ConsoleTrial };
