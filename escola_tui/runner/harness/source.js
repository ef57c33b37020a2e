// The student's file as a function, whether it is written as CommonJS or as an ES module.
"use strict";
const vm = require("vm");

const FILE = "main.js";
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
// A direct eval at the end of the file sees its `const` and `let`, which no property of any object does.
const PEEPHOLE = "\n;return function peek() { return eval(arguments[0]); };";
const MODULE_SYNTAX = /import statement|'export'|await is only valid|import\.meta|Unexpected reserved word/;
const IMPORT = /(?<=^|;)([ \t]*)import\s*(?:([\w$*{][^;"'()]*?)\s*from\s*)?(["'][^"'\n]+["'])/gm;
const EXPORT_LIST = /(?<=^|;)[ \t]*export\s*\{[^}]*\}/gm;
const EXPORT_NAMED =
  /(?<=^|[;}])([ \t]*)export\s+(?:default\s+(?=(?:async\s+)?(?:function[\s*]+|class\s+)[\p{L}_$])|(?!default\b))/gmu;
const EXPORT_DEFAULT = /(?<=^|[;}])([ \t]*)export\s+default\b/gm;

// Near enough for a suggestion: declared names, and parameters.
const DECLARED =
  /(?:function|class|const|let|var)\s+([\p{L}\d_$]+)|[(,]\s*([\p{L}\d_$]+)(?=[^()]{0,200}\)\s*(?:\{|=>))/gu;

const lineBreaks = (text) => text.replace(/[^\n]/g, "");

// Node 20 runs real modules from memory only behind a flag, and then hides the line of a syntax error.
function asCommonJs(code) {
  const load = (whole, indent, clause = "", name) => {
    const [, named] = clause.match(/\{([^]*)\}/) ?? [];
    const plain = clause.replace(/\{[^]*\}|\*\s*as\b/g, "").split(",");
    const targets = plain.map((target) => target.trim()).filter(Boolean);
    if (named !== undefined) targets.push(`{${named.replace(/\s+as\s+/g, ": ").replace(/\n/g, " ")}}`);
    const loads = targets.map((target) => `const ${target} = __require(${name});`).join(" ");
    return indent + (loads || `__require(${name});`) + lineBreaks(whole);
  };
  return code
    .replace(IMPORT, load)
    .replace(EXPORT_LIST, lineBreaks)
    .replace(EXPORT_NAMED, (whole, indent) => indent + lineBreaks(whole))
    .replace(EXPORT_DEFAULT, "$1__module.exports =");
}

async function asModule(exported) {
  const members = { ...exported, default: exported };
  const module = new vm.SyntheticModule(Object.keys(members), () => {
    for (const [name, value] of Object.entries(members)) module.setExport(name, value);
  });
  await module.link(() => {});
  await module.evaluate();
  return module;
}

// Returns a function of (module, require) that runs the file and gives the peephole, or a promise of it.
function prepare(code, load) {
  const importModuleDynamically = (name) => asModule(load(name));
  const compile = (text, parameters) =>
    vm.compileFunction(text, parameters, { filename: FILE, importModuleDynamically });
  code = code.replace(/^#!/, "//");
  try {
    compile(code, PARAMETERS); // On its own first, so that a missing brace is not blamed on the peephole.
  } catch (error) {
    const isModule = MODULE_SYNTAX.test(error.message);
    if (!isModule && !/\bawait\b/.test(code)) throw error;
    try {
      const body = `"use strict"; return (async () => {${asCommonJs(code)}${PEEPHOLE}})();`;
      return compile(body, ["__module", "__require"]);
    } catch (second) {
      throw isModule ? second : error;
    }
  }
  const body = compile(code + PEEPHOLE, PARAMETERS);
  return (module, require) => body.call(module.exports, module.exports, require, module, module.filename, module.path);
}

function compiles(text) {
  try {
    return Boolean(new vm.Script(text));
  } catch {
    return false;
  }
}

// A case's code as one expression, which gives a promise of the value of its last statement. `eval` alone would
// refuse `await`, and take `{ a: 1 }` for a block.
function asAsyncExpression(code) {
  const text = code.trim().replace(/;(\s*\/\/.*)?$/, "");
  const cuts = [0, ...Array.from(text.matchAll(/[;\n}]/g), ({ index }) => index + 1)];
  const wrap = (cut) => `(async () => {${text.slice(0, cut)}\n;return (${text.slice(cut)}\n);})()`;
  // The longest ending that is one expression, so that a chain of calls over several lines stays whole.
  return cuts.map(wrap).find(compiles) ?? `(async () => {${text}\n})()`;
}

const declaredIn = (code) =>
  Array.from(code.matchAll(DECLARED), ([, name, parameter]) => name ?? parameter).slice(0, 300);

function lineOf(error) {
  // A frame "eval at (main.js:…)" is the case's code, and its line is the peephole's.
  const frames = String(error?.stack).replace(/^.*(eval at|\bat (Trial\.)?(peek|eval)\b).*$/gm, "");
  const [, line] = frames.match(/(?:^|[ (])main\.js:(\d+)/m) ?? [];
  return line ? Number(line) : null;
}

module.exports = { FILE, asAsyncExpression, declaredIn, lineOf, prepare };
