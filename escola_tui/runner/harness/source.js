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

const EXPORTED_NAME =
  /(?<=^|[;}])[ \t]*export\s+(default\s+)?(?:async\s+)?(?:function[\s*]+|(?:class|const|let|var)\s+)([\p{L}\d_$]+)/gmu;
const EXPORTED_VARIABLES = /(?<=^|[;}])[ \t]*export\s+(?:const|let|var)\b([^;\n]*)/gm;
const asModules = new WeakSet(); // The exports of programs that are written as ES modules.

// "a, b as c" as [["a", "a"], ["b", "c"]].
const renamings = (list) =>
  list
    .replace(/\/\/.*|\/\*[^]*?\*\//g, "")
    .split(",")
    .map((item) => item.trim().split(/\s+as\s+/))
    .filter(([name]) => name)
    .map(([name, other = name]) => [name, other]);
const lineBreaks = (text) => text.replace(/[^\n]/g, "");

// Node 20 runs real modules from memory only behind a flag, and then hides the line of a syntax error.
function asCommonJs(code) {
  const load = (whole, indent, clause = "", name) => {
    const [, named] = clause.match(/\{([^]*)\}/) ?? [];
    const [, namespace] = clause.match(/\*\s*as\s+([^\s,]+)/) ?? [];
    const [first] = clause.trim().match(/^[^\s,{*]+/) ?? [];
    const loads = [];
    if (first) loads.push(`const ${first} = __import(${name}, "default");`);
    if (namespace) loads.push(`const ${namespace} = __require(${name});`);
    if (named !== undefined) {
      const wanted = renamings(named);
      const targets = wanted.map(([outer, inner]) => `${outer}: ${inner}`).join(", ");
      loads.push(`const {${targets}} = __import(${name}, ${JSON.stringify(wanted.map(([outer]) => outer))});`);
    }
    return indent + (loads.join(" ") || `__require(${name});`) + lineBreaks(whole);
  };
  return code
    .replace(IMPORT, load)
    .replace(EXPORT_LIST, lineBreaks)
    .replace(EXPORT_NAMED, (whole, indent) => indent + lineBreaks(whole))
    .replace(EXPORT_DEFAULT, "$1__module.exports = __module.byDefault =");
}

async function asModule(exported) {
  const members = asModules.has(exported) ? exported : { ...exported, default: exported };
  const module = new vm.SyntheticModule(Object.keys(members), () => {
    for (const [name, value] of Object.entries(members)) module.setExport(name, value);
  });
  await module.link(() => {});
  await module.evaluate();
  return module;
}

// What a rewritten `import` calls, with "default" or with the names that it wants.
function importerFor(load) {
  const importer = (name, wanted) => {
    const exported = load(name);
    const isModule = asModules.has(exported);
    if (wanted === "default" && !isModule) return exported;
    const missing = isModule && [wanted].flat().find((key) => !(key in exported));
    if (missing) throw new SyntaxError(`The requested module '${name}' does not provide an export named '${missing}'`);
    return wanted === "default" ? exported.default : exported;
  };
  return Object.assign(importer, { dynamically: (name) => asModule(load(name)) });
}

// Gives a program that has run as an ES module its exports, which follow the variables that they stand for.
function exportsOf(code, module, peek) {
  if (!module.isModule) return;
  const pairs = Array.from(code.matchAll(EXPORTED_NAME), ([, byDefault, name]) => [name, byDefault ? "default" : name]);
  for (const [list] of code.matchAll(EXPORT_LIST)) pairs.push(...renamings(list.match(/\{([^]*)\}/)[1]));
  for (const [, rest] of code.matchAll(EXPORTED_VARIABLES)) {
    for (const [, name] of rest.matchAll(/[,{[]\s*([\p{L}_$][\p{L}\d_$]*)(?=\s*[=,}\]])/gu)) {
      if (!compiles(`let ${name}; let${rest}`) && compiles(`let${rest}`)) pairs.push([name, name]);
    }
  }
  const exported = "byDefault" in module ? { default: module.byDefault } : {};
  for (const [inner, outer] of pairs) {
    Object.defineProperty(exported, outer, { get: () => peek(inner), enumerable: true, configurable: true });
  }
  asModules.add((module.exports = exported));
}

// Returns a function of (module, require) that runs the file and gives the peephole, or a promise of it.
// Only the main file may use `await` at its top, since `require` cannot wait.
function prepare(code, load, file = FILE) {
  const importer = importerFor(load);
  const compile = (text, parameters) =>
    vm.compileFunction(text, parameters, { filename: file, importModuleDynamically: importer.dynamically });
  code = code.replace(/^#!/, "//");
  try {
    compile(code, PARAMETERS); // On its own first, so that a missing brace is not blamed on the peephole.
  } catch (error) {
    const isModule = MODULE_SYNTAX.test(error.message);
    if (!isModule && !/\bawait\b/.test(code)) throw error;
    try {
      const text = `${asCommonJs(code)}${PEEPHOLE}`;
      const whole = file === FILE ? `return (async () => {${text}})();` : text;
      const body = compile(`"use strict"; ${whole}`, ["__module", "__require", "__import"]);
      return (module, require) => body(Object.assign(module, { isModule: true }), require, importer);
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

// The innermost place in any of these files that the error passed through.
function placeOf(error, files) {
  // A frame "eval at (main.js:…)" is the case's code, and its line is the peephole's.
  const frames = String(error?.stack).replace(/^.*(eval at|\bat (Trial\.)?(peek|eval)\b).*$/gm, "");
  const names = files.map((file) => file.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const [, file, line] = frames.match(new RegExp(`(?:^|[ (])(${names}):(\\d+)`, "m")) ?? [];
  return file ? { file, line: Number(line) } : null;
}

const lineOf = (error, file = FILE) => placeOf(error, [file])?.line ?? null;

module.exports = {
  ...{ FILE, asAsyncExpression, asCommonJs, compiles, declaredIn },
  ...{ exportsOf, importerFor, lineOf, placeOf, prepare },
};
