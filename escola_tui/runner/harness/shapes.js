// A JavaScript value as plain data, in the same form as shapes.py, so that it is compared outside the sandbox.
"use strict";
const { inspect, types } = require("util");

const MAX_ITEMS = 200_000;
const MAX_DEPTH = 60;
const TOO_LARGE = Symbol("too large");

function shapeOf(root) {
  let room = MAX_ITEMS;
  const within = [];

  function walk(value) {
    room -= 1 + (typeof value === "string" ? value.length / 10 : 0);
    if (room < 0 || within.length > MAX_DEPTH) throw TOO_LARGE;
    if (value === null || typeof value === "boolean" || typeof value === "string") return value;
    if (Number.isSafeInteger(value)) return ["int", value.toString(16)];
    if (typeof value === "number") return ["float", String(value)];
    if (typeof value === "function" || types.isPromise(value))
      return ["opaque", inspect(value, { depth: 0 }).slice(0, 80)];
    if (typeof value !== "object") return ["other", typeof value, inspect(value)];
    if (within.includes(value)) return ["opaque", "[Circular]"];
    within.push(value);
    const shape = compound(value);
    within.pop();
    return shape;
  }

  function compound(value) {
    const pairs = (entries) => Array.from(entries, ([key, item]) => [walk(key), walk(item)]);
    if (Array.isArray(value)) return ["list", Array.from(value, walk)];
    if (types.isSet(value)) return ["set", Array.from(value, walk)];
    if (types.isMap(value)) return ["map", pairs(value)];
    if (types.isNativeError(value)) return ["other", "Error", `${value.name}: ${value.message}`];
    if (Object.prototype.toString.call(value) === "[object Object]") return ["dict", pairs(Object.entries(value))];
    return ["other", "object", inspect(value)];
  }

  try {
    return walk(root);
  } catch (error) {
    return error === TOO_LARGE ? ["huge"] : ["opaque", "[Object]"];
  }
}

module.exports = { shapeOf };
