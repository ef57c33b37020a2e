// A clean start for each trial: stray globals are removed, and a process whose built-ins changed is not used again.
"use strict";

const { getOwnPropertyDescriptor, is } = Object;
const { ownKeys } = Reflect;
const BUILT_IN = [Object, Array, String, Number, Boolean, Function, Date, Map, Set, Promise, Error, Symbol, BigInt];
// Each trial gets its own of these.
const RENEWED = new Set(["console", "stdin", "stdout", "stderr", "argv", "_eventsCount", "_events", "_exiting"]);

const remembered = new Map();
const globals = new Set(ownKeys(globalThis));
const environment = JSON.stringify(process.env);
const folder = process.cwd();

// Getters are left alone: most of Node's globals load a module when they are first read.
const valuesOf = (object) =>
  new Map(ownKeys(object).map((key) => [key, RENEWED.has(key) ? null : getOwnPropertyDescriptor(object, key)]));

function remember(object) {
  if (!remembered.has(object)) remembered.set(object, valuesOf(object));
}

function isUnchanged(object, before) {
  const keys = ownKeys(object);
  if (keys.length !== before.size) return false;
  for (const key of keys) {
    const old = before.get(key);
    if (old === undefined) return false;
    if (old && "value" in old && !is(old.value, getOwnPropertyDescriptor(object, key).value)) return false;
  }
  return true;
}

function rememberBuiltIns() {
  for (const object of [globalThis, process, Math, JSON, Reflect, RegExp.prototype]) remember(object);
  for (const constructor of BUILT_IN) [constructor, constructor.prototype].forEach(remember);
}

// Whether the process is as good as new.
function wipe() {
  try {
    for (const key of ownKeys(globalThis)) if (!globals.has(key)) delete globalThis[key];
    for (const [object, before] of remembered) if (!isUnchanged(object, before)) return false;
    return JSON.stringify(process.env) === environment && process.cwd() === folder;
  } catch {
    return false;
  }
}

module.exports = { remember, rememberBuiltIns, wipe };
