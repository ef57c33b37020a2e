// The student's file as a function, whether it is written as CommonJS or as an ES module.
"use strict";
const vm = require("vm");

const FILE = "main.js";
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
// A direct eval at the end of the file sees its `const` and `let`, which no property of any object does.
const PEEPHOLE = "\n;return function () { return eval(arguments[0]); };";
const MODULE_SYNTAX = /import statement|'export'|await is only valid|import\.meta|Unexpected reserved word/;
const IMPORT = /(?<=^|;)([ \t]*)import\s*(?:([\w$*{][^;"'()]*?)\s*from\s*)?(["'][^"'\n]+["'])/gm;
const EXPORT_LIST = /(?<=^|;)[ \t]*export\s*\{[^}]*\}/gm;
const EXPORT_NAMED = /(?<=^|[;}])([ \t]*)export\s+(?:default\s+(?=(?:async\s+)?(?:function[\s*]+|class\s+)[\p{L}_$])|(?!default\b))/gmu;
const EXPORT_DEFAULT = /(?<=^|[;}])([ \t]*)export\s+default\b/gm;

const compile = (code, parameters) => vm.compileFunction(code, parameters, { filename: FILE });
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

// Returns a function of (module, require) that runs the file and gives the peephole, or a promise of it.
function prepare(code) {
  code = code.replace(/^#!/, "//");
  try {
    compile(code, PARAMETERS); // On its own first, so that a missing brace is not blamed on the peephole.
  } catch (error) {
    const isModule = MODULE_SYNTAX.test(error.message);
    if (!isModule && !/\bawait\b/.test(code)) throw error;
    try {
      return compile(`"use strict"; return (async () => {${asCommonJs(code)}${PEEPHOLE}})();`, ["__module", "__require", "require"]);
    } catch (second) {
      throw isModule ? second : error;
    }
  }
  const body = compile(code + PEEPHOLE, PARAMETERS);
  return (module, require) => body.call(module.exports, module.exports, require, module, module.filename, module.path);
}

function lineOf(error) {
  const [, line] = String(error?.stack).match(/(?:^|[ (])main\.js:(\d+)/m) ?? [];
  return line ? Number(line) : null;
}

module.exports = { FILE, lineOf, prepare };
