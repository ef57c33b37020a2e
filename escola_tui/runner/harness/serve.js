// The JavaScript harness's main loop: one trial after another, for as long as the process stays as good as new.
"use strict";
const { forbid } = require("./imports.js");
const { rememberStart } = require("./reset.js");
const { lineOf } = require("./source.js");
const { Trial } = require("./trial.js");
const { Wire, connect, exit, receive } = require("./wire.js");

const { setImmediate } = globalThis;
const { isArray } = Array;

let trial;
let batch = [];

function begin(continuesBatch) {
  if (!continuesBatch) batch = [];
  // An answer to a line of the console that was interrupted while it read may still be on its way.
  while (!isArray(batch) || !batch.length) batch = receive();
  const request = batch.shift();
  const onReported = (continues) => setImmediate(begin, continues);
  if (!request.console) {
    trial = new Trial(request, onReported);
    trial.load();
    return;
  }
  if (!trial?.enter) trial = new (require("./console.js").ConsoleTrial)(request, onReported);
  trial.enter(request);
}

// Each step runs as a task of its own, so that the event loop turns again and `beforeExit` comes when it is done.
function idle() {
  if (!trial.keyboard.type(true)) setImmediate(() => trial.result || trial.next());
}

process.on("uncaughtException", (error) => trial.fail(error));
process.on("unhandledRejection", (error) => trial.fail(error));
process.on("beforeExit", idle);
process.exit = (status) => {
  const line = lineOf(new Error(), trial.file);
  trial.end({ exit: Number(status ?? process.exitCode ?? 0) || 0, line }, { now: true });
  trial.report("nothing"); // It had ended already, and this is something that the code left queued.
  exit(0);
};
for (const name of ["kill", "binding", "_linkedBinding", "dlopen", "execve"]) process[name] = () => forbid(name);
process.getBuiltinModule = (name) => trial.modules.require(name);
process.mainModule = undefined;
if ("fetch" in globalThis) {
  Object.defineProperty(globalThis, "fetch", { value: () => forbid("the network"), writable: true });
}

// The first use of the console loads parts of Node, which no trial should pay for.
const wire = new Wire("", 0, "");
wire.closed = true;
connect(wire);
console.log("%s", [{ warm: 1 }]);
rememberStart();
wire.send("ready");
setImmediate(begin, false);
