// An error of the student's code, as the end of its trial.
"use strict";
const { sep } = require("path");
const { inspect, types } = require("util");
const { FOLDER } = require("./imports.js");
const { declaredIn, lineOf, placeOf } = require("./source.js");

const DENIED = new Set(["ERR_ACCESS_DENIED", "EACCES", "EPERM"]);
const OUT_OF_MEMORY = /^Invalid string length|allocation failed|^(Map|Set) maximum size|^Too many properties/;
const BUILT_IN_GLOBALS = new Set(Object.getOwnPropertyNames(globalThis));

// What a misspelt name may have meant.
function namesNear(error, code) {
  const declared = declaredIn(code);
  if (error instanceof ReferenceError) return [...declared, "require", ...BUILT_IN_GLOBALS];
  if (!/is not a function/.test(error.message)) return [];
  const owners = [Array.prototype, String.prototype, Number.prototype, Math, console, JSON, Object, Number];
  return [...declared, ...owners.flatMap((owner) => Object.getOwnPropertyNames(owner))];
}

// The file, line and text where the error arose, if that is in an imported program.
function originOf(error, file, programs) {
  const place = programs.size && placeOf(error, [file, ...programs.keys()]);
  if (!place || place.file === file) return null;
  const text = programs.get(place.file).source.split(/\r\n?|\n/)[place.line - 1] ?? "";
  return [place.file, place.line, text.slice(0, 500)];
}

// The limit that the error stands for, or the error itself.
function failure(error, { file, request, modules }) {
  const line = lineOf(error, file);
  if (!types.isNativeError(error)) {
    return { error: { kinds: ["throw"], message: inspect(error).slice(0, 500), nearby: [] }, line };
  }
  if (DENIED.has(error.code)) return { limit: "forbidden", line };
  if (error.code === "EFBIG") return { limit: "file_size", line };
  if (OUT_OF_MEMORY.test(error.message)) return { limit: "memory", line };
  const kinds = [];
  for (let type = error.constructor; type?.name; type = Object.getPrototypeOf(type)) {
    kinds.push(type.name);
    if (BUILT_IN_GLOBALS.has(type.name)) break;
  }
  // Node's own errors are of nameless or inner classes.
  if (error.code || !kinds.length) kinds.unshift(String(error.name));
  else if (Object.hasOwn(error, "name")) kinds.push(String(error.name));
  let message = String(error.message).split("\nRequire stack")[0];
  // On Windows, Node names a file by its whole path, which the student never wrote.
  if (error.syscall) message = message.replaceAll(FOLDER + sep, "");
  message = message.slice(0, 500);
  const origin = originOf(error, file, modules.programs);
  const nearby = namesNear(error, origin ? modules.programs.get(origin[0]).source : request.code);
  return { error: { kinds, message, nearby, origin }, line };
}

module.exports = { BUILT_IN_GLOBALS, failure };
