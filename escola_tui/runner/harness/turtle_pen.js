// A turtle: where it is, what pen it holds, and the marks that it leaves.
"use strict";
const { shapes } = require("./turtle_data.json");
const { TurtleGraphicsError, colourOf, screen, state } = require("./turtle_screen.js");
const { MOST_STROKES, sender } = require("./turtle_sender.js");

const MOST_UNDONE = 1000;
const LONGEST_TEXT = 1000;
const BLACK = { given: "black", number: 0 };
const NEW_PEN = { shown: true, down: true, line: BLACK, fill: BLACK, size: 1, speed: 3, stretch: [1, 1] };

// A number that was typed is still text, and JavaScript takes that for a number wherever it can.
function numberOf(value) {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  if (Number.isFinite(number)) return number;
  throw new TypeError(`the turtle needs a number, not ${typeof value === "string" ? `"${value}"` : String(value)}`);
}

function pointOf(x, y) {
  if (x instanceof Turtle) return x.position();
  return Array.isArray(x) ? [numberOf(x[0]), numberOf(x[1])] : [numberOf(x), numberOf(y)];
}

const rounded = (number, places) => Math.round(number * 10 ** places) / 10 ** places + 0;
const placed = (points) => points.flat().map((it) => rounded(it, 2));
const withinTurn = (degrees) => ((degrees % 360) + 360) % 360;
const asHeading = (degrees) => rounded(withinTurn(state.isLogo ? 90 - degrees : degrees), 10) % 360;

// The point at [x, y] from the origin, once that is turned so many degrees. It is exact at right angles.
function turned(origin, [x, y], degrees) {
  const exact = degrees % 90 === 0 ? Math.round : Number;
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => exact(ratio((degrees * Math.PI) / 180)));
  return [origin[0] + x * cos - y * sin, origin[1] + x * sin + y * cos];
}

const FORGET_DRAWING = Symbol("forget drawing");

class Turtle {
  #number = sender.number();
  #shape = "classic";
  #marks = [];
  #stamps;
  #undoSteps;
  #at;
  #facing;
  #pen;
  #penAtFirstMark;
  #fillPath;
  #fillNumber;

  constructor(shape = "classic") {
    this.#startAfresh();
    this.#setShape(shape);
    state.turtles.push(this);
  }

  forward(distance) {
    this.#goThrough([turned(this.#at, [numberOf(distance), 0], this.#facing)]);
  }

  back(distance) {
    this.forward(-numberOf(distance));
  }

  left(angle) {
    this.#turnTo(this.#facing + numberOf(angle));
  }

  right(angle) {
    this.#turnTo(this.#facing - numberOf(angle));
  }

  setHeading(angle) {
    this.#turnTo(state.isLogo ? 90 - numberOf(angle) : numberOf(angle));
  }

  goTo(x, y) {
    this.#goThrough([pointOf(x, y)]);
  }

  setX(x) {
    this.goTo(x, this.#at[1]);
  }

  setY(y) {
    this.goTo(this.#at[0], y);
  }

  teleport(x, y) {
    const [pen, point, wasFilling] = [this.#pen, pointOf(x, y), this.filling()];
    if (wasFilling) this.endFill();
    this.#pen = { ...pen, down: false };
    this.goTo(point);
    this.#pen = pen;
    if (wasFilling) this.beginFill();
  }

  home() {
    this.goTo(0, 0);
    this.setHeading(0);
  }

  circle(radius, extent, steps) {
    [radius, extent] = [numberOf(radius), numberOf(extent ?? 360)];
    steps ??= 1 + Math.floor((Math.min(11 + Math.abs(radius) / 6, 59) * Math.abs(extent)) / 360);
    const length = Math.max(1, Math.min(numberOf(steps), MOST_STROKES));
    const sweep = radius < 0 ? -extent : extent;
    const centre = turned(this.#at, [0, radius], this.#facing);
    const corner = (_, step) => turned(centre, [0, -radius], this.#facing + (sweep * (step + 1)) / length);
    this.#goThrough(Array.from({ length }, corner), sweep);
  }

  position() {
    return this.#at.map((it) => rounded(it, 10));
  }

  xcor() {
    return this.position()[0];
  }

  ycor() {
    return this.position()[1];
  }

  heading() {
    return asHeading(this.#facing);
  }

  towards(x, y) {
    [x, y] = pointOf(x, y);
    return asHeading((Math.atan2(y - this.#at[1], x - this.#at[0]) * 180) / Math.PI);
  }

  distance(x, y) {
    [x, y] = pointOf(x, y);
    return Math.hypot(x - this.#at[0], y - this.#at[1]);
  }

  penUp() {
    this.#changePen({ down: false });
  }

  penDown() {
    this.#changePen({ down: true });
  }

  isDown() {
    return this.#pen.down;
  }

  showTurtle() {
    this.#changePen({ shown: true });
  }

  hideTurtle() {
    this.#changePen({ shown: false });
  }

  isVisible() {
    return this.#pen.shown;
  }

  penSize(size) {
    return size === undefined ? this.#pen.size : this.#changePen({ size: numberOf(size) });
  }

  speed(speed) {
    return speed === undefined ? this.#pen.speed : this.#changePen({ speed });
  }

  penColor(...colour) {
    return colour.length ? this.#changePen({ line: colourOf(colour) }) : this.#pen.line.given;
  }

  fillColor(...colour) {
    return colour.length ? this.#changePen({ fill: colourOf(colour) }) : this.#pen.fill.given;
  }

  color(...given) {
    if (!given.length) return [this.penColor(), this.fillColor()];
    const [line, fill] = given.length === 2 ? [[given[0]], [given[1]]] : [given, given];
    this.#changePen({ line: colourOf(line), fill: colourOf(fill) });
  }

  filling() {
    return this.#fillPath !== null;
  }

  beginFill() {
    this.#keepForUndo();
    if (!this.#fillPath) this.#fillNumber = sender.number(); // Taken now, so that the fill lies under its outline.
    this.#fillPath = [this.#at];
  }

  endFill() {
    this.#keepForUndo();
    if (this.#fillPath?.length > 2) this.#mark("fill", [this.#pen.fill.number, placed(this.#fillPath)], this.#fillNumber);
    this.#fillPath = null;
  }

  dot(size, ...colour) {
    if (!colour.length && size && Number.isNaN(Number(size))) [size, colour] = [null, [size]];
    const { number } = colour.length ? colourOf(colour) : this.#pen.line;
    const width = size ? numberOf(size) : this.#pen.size + Math.max(this.#pen.size, 4);
    this.#keepForUndo();
    this.#mark("dot", [number, placed([this.#at]), width]);
  }

  // As `write(text, { align, font })`, or in Python's order.
  write(text, move, align, font) {
    if (move && typeof move === "object") ({ move, align, font } = move);
    [text, align, font] = [String(text).slice(0, LONGEST_TEXT), String(align ?? "left"), String(font ?? "")];
    const size = Number(font.match(/\d+/)?.[0] ?? 8);
    const style = ["bold", "italic"].filter((name) => font.includes(name)).join(" ");
    this.#keepForUndo();
    this.#mark("text", [this.#pen.line.number, placed([this.#at]), text, size, align, style]);
    if (move) this.setX(this.#at[0] + 0.75 * size * text.length * ({ center: 0.5, right: 0 }[align] ?? 1));
  }

  stamp() {
    this.#keepForUndo();
    const number = sender.number();
    for (const part of this.#parts()) this.#mark("stamp", part, number);
    this.#stamps.add(number);
    return number;
  }

  clearStamp(number) {
    if (this.#stamps.delete(number)) sender.add(["erase", [number]]);
  }

  clearStamps(count) {
    const stamps = [...this.#stamps];
    for (const number of count < 0 ? stamps.slice(count) : stamps.slice(0, count)) this.clearStamp(number);
  }

  clear() {
    this.#eraseFrom(0);
    [this.#stamps, this.#undoSteps, this.#fillPath] = [new Set(), [], null];
  }

  reset() {
    this.#eraseFrom(0);
    this.#startAfresh();
    this.#showChange();
  }

  undo() {
    if (!this.#undoSteps.length) return;
    const { at, facing, pen, path, corners, marks } = this.#undoSteps.pop();
    [this.#at, this.#facing, this.#pen, this.#fillPath] = [at, facing, pen, path && path.slice(0, corners)];
    this.#eraseFrom(marks);
    this.#showChange();
  }

  shape(name) {
    return name === undefined ? this.#shape : this.#setShape(name);
  }

  shapeSize(wide, long = wide) {
    return wide === undefined ? [...this.#pen.stretch] : this.#changePen({ stretch: [numberOf(wide), numberOf(long)] });
  }

  clone() {
    const twin = new Turtle(this.#shape);
    [twin.#at, twin.#facing, twin.#pen] = [this.#at, this.#facing, this.#pen];
    twin.#showChange();
    return twin;
  }

  getScreen() {
    return screen;
  }

  onClick() {
    screen.listen();
  }

  // If it has drawn, it goes home with the pen that it had been given before that.
  [FORGET_DRAWING]() {
    const pen = this.#penAtFirstMark;
    if (!pen) return;
    this.reset();
    this.#pen = pen;
  }

  #startAfresh() {
    [this.#at, this.#facing, this.#pen, this.#penAtFirstMark] = [[0, 0], state.isLogo ? 90 : 0, NEW_PEN, null];
    [this.#stamps, this.#undoSteps, this.#fillPath] = [new Set(), [], null];
  }

  #setShape(name) {
    if (!Object.hasOwn(shapes, name) && !state.images.has(name)) {
      throw new TurtleGraphicsError(`There is no shape named ${name}`);
    }
    this.#shape = name;
    this.#showChange();
  }

  #turnTo(degrees) {
    this.#keepForUndo();
    this.#facing = withinTurn(degrees);
    this.#showChange();
  }

  #goThrough(points, turn = 0) {
    this.#keepForUndo();
    const [start, { down, line, size }] = [this.#at, this.#pen];
    [this.#at, this.#facing] = [points.at(-1), withinTurn(this.#facing + turn)];
    if (sender.isCut) return;
    if (this.#fillPath && this.#fillPath.length < MOST_STROKES) for (const point of points) this.#fillPath.push(point);
    const stays = points.every(([x, y]) => x === start[0] && y === start[1]);
    if (!down || (stays && size <= 1)) return this.#showChange();
    sender.changed.set(this.#number, this.#looks);
    this.#mark(stays ? "dot" : "line", [line.number, placed([start, ...points]), size]);
  }

  #mark(kind, details, number = sender.number()) {
    const [colour, path] = details;
    if (colour === null || sender.isCut) return;
    this.#penAtFirstMark ??= this.#pen;
    this.#marks.push(number);
    sender.add([kind, number, ...details], Math.max(1, path.length / 2 - 1));
  }

  #eraseFrom(first) {
    if (this.#marks.length > first) sender.add(["erase", this.#marks.splice(first)]);
  }

  #changePen(changes) {
    this.#keepForUndo();
    this.#pen = { ...this.#pen, ...changes };
    this.#showChange();
  }

  #keepForUndo() {
    const path = this.#fillPath;
    const step = { at: this.#at, facing: this.#facing, pen: this.#pen, path, corners: path?.length };
    step.marks = this.#marks.length;
    if (this.#undoSteps.push(step) > MOST_UNDONE) this.#undoSteps.shift();
  }

  #showChange() {
    sender.changed.set(this.#number, this.#looks);
    sender.sendIfDue();
  }

  #looks = () => (this.#pen.shown ? this.#parts() : []);

  // Its shape where it stands, unless that is blank: the fill, the corners and the outline.
  #parts() {
    const { fill, line, stretch } = this.#pen;
    const corners = ((shapes[this.#shape] ?? shapes.square).match(/\S+ \S+/g) ?? []).map((corner) => {
      const point = corner.split(" ").map((it, axis) => it * stretch[axis]);
      return turned(placed([this.#at]), point, this.#facing - 90).map((it) => rounded(it, 1));
    });
    const inside = fill.number ?? line.number;
    return corners.length && inside !== null ? [[inside, corners.flat(), line.number ?? inside]] : [];
  }
}

module.exports = { FORGET_DRAWING, Turtle };
