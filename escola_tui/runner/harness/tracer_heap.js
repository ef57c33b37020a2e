// The values that a traced JavaScript run can reach, and which of them have changed.
// Values are read only through their descriptors, so no getter, `toString` or proxy trap of the student's is ever run.
"use strict";

const { types } = require("util");

const { getOwnPropertyDescriptor, getPrototypeOf, is, keys } = Object;
const { stringify } = JSON;
const unbound = (method) => Function.prototype.call.bind(method);
const eachOfMap = unbound(Map.prototype.entries);
const eachOfSet = unbound(Set.prototype.values);
const sizeOfMap = unbound(getOwnPropertyDescriptor(Map.prototype, "size").get);
const sizeOfSet = unbound(getOwnPropertyDescriptor(Set.prototype, "size").get);
const TO_STRING = Function.prototype.toString;
const sourceOf = unbound(TO_STRING);
const dateText = unbound(Date.prototype.toJSON);
const timeOf = unbound(Date.prototype.getTime);
const patternOf = unbound(getOwnPropertyDescriptor(RegExp.prototype, "source").get);

// Marks that stand where there is no value to read.
const ABSENT = Symbol("<empty>");
const ACCESSOR = Symbol("<getter>");

function own(object, key) {
  const found = getOwnPropertyDescriptor(object, key);
  return found === undefined ? ABSENT : "value" in found ? found.value : ACCESSOR;
}

function nameOf(callable) {
  const name = types.isProxy(callable) ? "" : own(callable, "name");
  return typeof name === "string" ? name : "";
}

function* prototypesOf(value) {
  for (let each = getPrototypeOf(value); each && !types.isProxy(each); each = getPrototypeOf(each)) yield each;
}

function classOf(value) {
  for (const prototype of prototypesOf(value)) {
    const maker = own(prototype, "constructor");
    if (typeof maker === "function") return maker;
  }
  return Object;
}

// The objects that the variables reach. It tells which have changed since it was last asked.
class Heap {
  objects = new WeakMap();
  privateFields = new WeakMap(); // By prototype: how to read the `#fields` of its class.
  count = 0;
  visit = 0;
  work = 0;

  constructor(limits, code) {
    this.limits = limits;
    this.code = code;
    // Only such code can put a getter in an array, whose items are many times faster to read directly.
    this.definesProperties = /defineProp|__defineGetter__/.test(code);
  }

  // A simple value's text; or an object's number, and then the object is added to `found`.
  describe(value, found) {
    if (typeof value === "string") {
      const { characters } = this.limits;
      return value.length > characters ? stringify(value.slice(0, characters)).slice(0, -1) + "…" : stringify(value);
    }
    if (value === ABSENT || value === ACCESSOR) return value.description;
    if (typeof value === "bigint") return `${value}n`.replace(/(?<=.{200}).+/, "…");
    if (value === null || (typeof value !== "object" && typeof value !== "function"))
      return is(value, -0) ? "-0" : String(value);
    let known = this.objects.get(value);
    if (known === undefined) this.objects.set(value, (known = this.meet(value)));
    if (typeof known === "string") return known;
    found.push(known);
    return known.number;
  }

  meet(value) {
    if (types.isProxy(value)) return "<Proxy>";
    const object = (name, shape, read) => ({ number: ++this.count, value, name, shape, read, size: -1, seen: [] });
    if (typeof value === "function") {
      if (!sourceOf(value).startsWith("class")) return `<function ${nameOf(value) || "=>"}>`;
      const name = `class ${nameOf(value)}`;
      return keys(value).length && this.isOwn(value) ? object(name, "fields", this.fields) : `<${name}>`;
    }
    const maker = classOf(value);
    const name = nameOf(maker) || "Object";
    if (Array.isArray(value)) return object(name, "list", this.elements);
    if (types.isTypedArray(value) && !this.isOwn(maker)) return object(name, "list", this.elements);
    if (types.isMap(value)) return object(name, "map", this.entries);
    if (types.isSet(value)) return object(name, "set", this.members);
    if (types.isNativeError(value)) return object(name, "tuple", this.message);
    if (types.isDate(value)) return object(name, "tuple", this.date);
    if (types.isRegExp(value)) return `/${patternOf(value)}/`;
    if (types.isGeneratorObject(value)) return "<Generator>";
    if (value === globalThis || value === process || own(value, Symbol.toStringTag) !== ABSENT) return "<Object>";
    if (maker !== Object) return this.isOwn(maker) ? object(name, "fields", this.fields) : `<${name}>`;
    // One of Node's modules is a plain object too, but with functions that are not the student's.
    const foreign = keys(value).filter((key) => typeof own(value, key) === "function" && !this.isOwn(own(value, key)));
    return foreign.length > 2 ? "<module>" : object(name, "fields", this.fields);
  }

  isOwn(callable) {
    return !types.isProxy(callable) && this.code.includes(sourceOf(callable));
  }

  // Each of these fills `items` and gives the object's whole size.
  elements(value, items) {
    const { length } = value;
    const isPlain = !this.definesProperties && getPrototypeOf(value) === Array.prototype;
    for (let index = 0; index < length && index < this.limits.items; index++) {
      items.push((isPlain ? value[index] : undefined) ?? own(value, index));
    }
    return length;
  }

  entries(value, items) {
    for (const [key, item] of eachOfMap(value)) if (items.push(key, item) >= 2 * this.limits.items) break;
    return sizeOfMap(value);
  }

  members(value, items) {
    for (const item of eachOfSet(value)) if (items.push(item) >= this.limits.items) break;
    return sizeOfSet(value);
  }

  message(value, items) {
    const message = own(value, "message");
    return message === ABSENT ? 0 : items.push(message);
  }

  date(value, items) {
    return items.push(dateText(new Date(timeOf(value))));
  }

  fields(value, items) {
    const names = keys(value);
    let size = names.length;
    this.work += size >> 3;
    for (const name of names) if (items.push(name, own(value, name)) >= 2 * this.limits.items) break;
    for (const prototype of prototypesOf(value)) {
      for (const [name, read] of this.privateFields.get(prototype) ?? []) {
        const held = read(value);
        if (held && ++size <= this.limits.items) items.push(name, held[0]);
      }
    }
    return size;
  }

  // Looks at all that these objects reach, the nearest first.
  changes(queue) {
    const visit = ++this.visit;
    const changed = {};
    let reached = 0;
    for (const each of queue) {
      if (each.visit === visit) continue;
      each.visit = visit;
      if (++reached > this.limits.objects) {
        if (each.size >= 0) changed[each.number] = null;
        each.size = -1;
        continue;
      }
      const items = [];
      const size = each.read.call(this, each.value, items);
      if (size !== each.size || items.some((item, index) => !is(item, each.seen[index]))) {
        Object.assign(each, { size, seen: items, children: [] });
        const isName = (index) => each.shape === "fields" && index % 2 === 0;
        const shown = items.map((item, index) => (isName(index) ? item : this.describe(item, each.children)));
        changed[each.number] = [each.name, each.shape, size, shown];
        this.work += items.length >> 1;
      }
      queue.push(...each.children);
    }
    this.work += queue.length;
    return changed;
  }
}

module.exports = { ABSENT, Heap, TO_STRING, own, sourceOf };
