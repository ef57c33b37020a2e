// What `require` and `import` find: the harmless modules of Node, the turtle, and the student's other programs.
"use strict";
const fs = require("fs");
const { createRequire, isBuiltin } = require("module");
const path = require("path");
const { FILE, exportsOf, prepare } = require("./source.js");
const { watchReadline } = require("./wire.js");

const { readFileSync, statSync } = fs;
const FOLDER = process.cwd();
const TURTLE_MODULES = ["./turtle.js", "./turtle_pen.js", "./turtle_screen.js", "./turtle_sender.js"];
// These keep no state but in their properties, so a process that has used only them may serve another trial.
const PLAIN = new Set(["assert", "console", "fs", "path", "querystring", "readline", "string_decoder", "url", "util"]);
const HARMLESS = new Set([
  ...PLAIN,
  ...["buffer", "crypto", "events", "os", "perf_hooks", "process", "stream", "timers", "zlib"],
]);
const NAMED =
  /(?:require\s*\(|from|import)\s*["'](?:node:)?((?:assert|fs|path|readline|util)(?:\/promises|\/strict)?)["']/g;
const requireFromFolder = createRequire(path.join(FOLDER, FILE));

function forbid(what) {
  throw Object.assign(new Error(`Access to ${what} has been restricted`), { code: "ERR_ACCESS_DENIED" });
}

// Touching this global loads a large module, so it is replaced only for code that names it.
function guardNetwork(code) {
  for (const name of ["WebSocket", "EventSource"]) {
    if (!code.includes(name) || !(name in globalThis)) continue;
    const refuse = function () {
      forbid("the network");
    };
    Object.defineProperty(globalThis, name, { value: refuse, writable: true });
  }
}

// The modules of one trial.
class Modules {
  programs = new Map(); // By the name of each file: its source and its module.
  hasUsedAny = false;
  isSpoilt = false;
  turtle;

  constructor(reach, send) {
    this.reach = reach;
    this.send = send;
    this.require = (name) => this.load(String(name));
  }

  // Loading one of Node's modules may take longer than a short time limit, and must not be cut off halfway.
  preload(code) {
    for (const [, name] of code.matchAll(NAMED)) if (isBuiltin(name)) this.load(name);
    if (/["']turtle["']/.test(code)) this.load("turtle");
  }

  load(name) {
    this.hasUsedAny = true;
    if (name === "turtle") return this.turtle ?? this.startTurtle();
    if (!isBuiltin(name)) {
      this.isSpoilt = true;
      const file = /^\.\//.test(name) && [name, `${name}.js`].find((it) => /\.[cm]?js$/.test(it) && isFile(it));
      return file ? this.program(path.posix.normalize(file)) : this.other(name);
    }
    const bare = name.replace(/^node:/, "");
    const [top] = bare.split("/");
    if (!HARMLESS.has(top)) forbid(name);
    if (bare === "console") return console;
    if (top === "readline") watchReadline();
    this.isSpoilt ||= !PLAIN.has(top);
    const module = require(name);
    this.reach.add(module);
    return module;
  }

  // A JSON file, or a package that isn't there.
  other(name) {
    try {
      return requireFromFolder(name);
    } catch (error) {
      Error.captureStackTrace(error, this.require); // Node's own frames may have pushed the student's out.
      throw error;
    }
  }

  startTurtle() {
    // They keep the drawing, and each trial starts with none.
    for (const name of TURTLE_MODULES) delete require.cache[path.join(__dirname, name)];
    this.turtle = require("./turtle.js");
    this.turtle.start(this.send);
    return this.turtle;
  }

  program(file) {
    if (this.programs.get(file)?.module) return this.programs.get(file).module.exports;
    const source = sourceOf(file);
    const program = { source, module: { exports: {}, filename: path.join(FOLDER, file), path: FOLDER } };
    this.programs.set(file, program);
    guardNetwork(source);
    try {
      const peek = prepare(source, this.require, file)(program.module, this.require);
      exportsOf(source, program.module, peek);
      return program.module.exports;
    } catch (error) {
      program.module = null;
      throw error;
    }
  }

  // Lets the next `require` read afresh each program that was edited since.
  forgetChanged() {
    for (const [file, program] of this.programs) {
      if (!isFile(file) || sourceOf(file) !== program.source) program.module = null;
    }
  }
}

const isFile = (file) => Boolean(statSync(path.join(FOLDER, file), { throwIfNoEntry: false })?.isFile());
const sourceOf = (file) => readFileSync(path.join(FOLDER, file), "utf8").replace(/^\ufeff/, "");

module.exports = { FOLDER, Modules, forbid, guardNetwork };
