// Runs many JavaScript programs on a few cases inside the sandbox, and prints a line about each, as screen.py does.
const fs = require("fs");
const { format } = require("util");

const SEPARATOR = "¦";
const MAX_TEXT = 2000;
const TOO_MANY_STEPS = Symbol("too many steps");
const EXIT = Symbol("exit");
const GLOBALS = new Set(Object.keys(globalThis));

const written = (value) => JSON.stringify(value).replaceAll(SEPARATOR, "|").slice(0, MAX_TEXT);
const tidy = (output) => written(output.slice(0, MAX_TEXT).replace(/[ \t]+$/gm, "").trimEnd());

// The value in a form that is written alike whenever a check would find it equal.
function plain(value, depth = 0) {
  if (Number.isInteger(value)) return value;
  if (Number.isFinite(value)) return Number(value.toPrecision(9));
  if (typeof value === "number") return { number: String(value) };
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value !== "object" || depth > 6) return { other: typeof value };
  if (Array.isArray(value)) return Array.from(value.slice(0, 200), (each) => plain(each, depth + 1));
  const entries = value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value);
  const pairs = entries.slice(0, 200).map((pair) => plain(pair, depth));
  return { [Object.prototype.toString.call(value)]: pairs.sort() };
}

// Each turn of a loop calls `__step`, on the same line.
const counted = (code) =>
  code
    .replace(/\bwhile\s*\(/g, "$&__step(), ")
    .replace(/\bfor\s*\([^;\n{]*;(?!\s*;)/g, "$& __step(), ")
    .replace(/\bfor\s*\([^;\n]* (?:of|in) [^;\n]*\)\s*\{/g, "$& __step();");

function layOut(files) {
  for (const name of fs.readdirSync(".")) fs.rmSync(name, { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(name, content);
}

function attempt(program, trial) {
  let [steps, output, error, line, value] = [0, "", "", 0, ""];
  const step = () => {
    if (++steps > trial.steps) throw TOO_MANY_STEPS;
  };
  const write = (text) => void (output += text);
  const log = (...values) => write(format(...values) + "\n");
  const exit = () => {
    throw EXIT;
  };
  const ownConsole = { log, info: log, error() {}, warn() {} };
  const ownProcess = { argv: ["node", "main.js", ...trial.argv], stdout: { write }, exit, env: {} };
  const readFileSync = (file, ...rest) =>
    file === 0 || file === "/dev/stdin" ? trial.stdin : fs.readFileSync(file, ...rest);
  const ownFs = Object.create(fs, { readFileSync: { value: readFileSync } });
  const load = (name) => (/^(node:)?fs$/.test(name) ? ownFs : require(name));
  const ownModule = { exports: {} };
  load.main = trial.call ? undefined : ownModule;
  try {
    if (trial.has_files) layOut(trial.files);
    const peek = program(ownConsole, ownProcess, load, ownModule, ownModule.exports, step);
    if (trial.call) {
      if (trial.has_files) layOut(trial.files);
      output = "";
      value = written(plain(peek(trial.call)));
    }
  } catch (raised) {
    if (raised === TOO_MANY_STEPS) [error, output] = ["TooManySteps", ""];
    else if (raised !== EXIT || trial.call) {
      error = raised instanceof Error ? raised.constructor.name : "throw";
      // `new Function` puts two lines of its own first.
      line = Math.max(Number(/<anonymous>:(\d+):\d+/.exec(raised?.stack)?.[1] ?? 0) - 2, 0);
    }
  }
  const files = trial.files_after.map((name) => (fs.existsSync(name) ? tidy(fs.readFileSync(name, "utf8")) : "-"));
  for (const name of Object.keys(globalThis)) if (!GLOBALS.has(name) && name !== "screen") delete globalThis[name];
  return [error, line, value, tidy(output), files.join(" "), trial.counted ? steps : ""];
}

function screen(codes, cases, group) {
  const lines = [];
  for (const [at, code] of codes.entries()) {
    const results = [];
    let program;
    try {
      const body = `{${counted(code)}\n;return (__call) => eval(__call);}`;
      new Function(code); // On its own first: a stray brace could pair with those around it.
      program = new Function("console", "process", "require", "module", "exports", "__step", body);
    } catch {
      results.push(["SyntaxError", 0, "", "", "", ""]);
    }
    for (const trial of program ? cases : []) {
      results.push(attempt(program, trial));
      if (results.at(-1)[0] === "TooManySteps" || (results.at(-1)[0] && trial.ends_on_error)) break;
    }
    lines.push(results.map((result) => result.join(SEPARATOR)).join("\t"));
    if (lines.length === group || at === codes.length - 1) console.log("%s", lines.splice(0).join("\n"));
  }
}
