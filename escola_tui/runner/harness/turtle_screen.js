// The turtle's screen: its colours, its mode and the turtles on it.
"use strict";
const { colours } = require("./turtle_data.json");
const { sender } = require("./turtle_sender.js");

const COLOURS = ` ${colours.join(" ")}`;

// What the screen shares with its turtles. It is kept off `screen`, which programs see.
const state = { colourMode: 1, isLogo: false, turtles: [], defaultTurtle: undefined, images: new Set() };
let background = "white";
let windowSize = [800, 600];

class TurtleGraphicsError extends Error {
  name = "TurtleGraphicsError";
}

function colourOf(parts) {
  const given = parts.length === 1 ? parts[0] : parts;
  if (typeof given === "string") return { given, number: given ? namedColour(given) : null };
  if (!Array.isArray(given) || given.length !== 3) throw new TurtleGraphicsError(`bad color arguments: ${given}`);
  const bytes = given.map((part) => Math.round((part * 255) / state.colourMode));
  if (!bytes.every((it) => it >= 0 && it <= 255)) throw new TurtleGraphicsError(`bad color sequence: ${given}`);
  return { given, number: (bytes[0] << 16) | (bytes[1] << 8) | bytes[2] };
}

function namedColour(colour) {
  const name = colour.toLowerCase().replaceAll(" ", "").replace("grey", "gray");
  if (/^#[0-9a-f]{6}$/.test(name)) return parseInt(name.slice(1), 16);
  if (/^#[0-9a-f]{3}$/.test(name)) return parseInt(name.slice(1).replace(/./g, "$&$&"), 16);
  if (/^gray(\d\d?|100)$/.test(name)) return Math.floor(name.slice(4) * 2.55 + 0.5) * 0x010101;
  const bytes = name.match(/^rgb\((\d+),(\d+),(\d+)\)$/)?.slice(1);
  if (bytes?.every((it) => it <= 255)) return (bytes[0] << 16) | (bytes[1] << 8) | bytes[2];
  const [, found] = COLOURS.split(` ${name}:`);
  if (!found) throw new TurtleGraphicsError(`bad color string: ${colour}`);
  return parseInt(found.slice(0, 6), 16);
}

const screen = {
  bgColor(...colour) {
    if (!colour.length) return background;
    const { given, number } = colourOf(colour);
    background = given;
    sender.add(["background", number ?? 0xffffff]);
  },
  colorMode(mode) {
    if (mode !== 1 && mode !== 255) return state.colourMode;
    state.colourMode = mode;
  },
  mode(mode) {
    if (mode === undefined) return state.isLogo ? "logo" : "standard";
    if (mode !== "logo" && mode !== "standard") throw new TurtleGraphicsError(`No turtle-graphics-mode ${mode}`);
    state.isLogo = mode === "logo";
    screen.resetScreen();
  },
  resetScreen() {
    for (const turtle of state.turtles) turtle.reset();
  },
  clearScreen() {
    for (const turtle of state.turtles) {
      turtle.clear();
      turtle.hideTurtle();
    }
    [state.turtles, state.defaultTurtle, state.colourMode] = [[], undefined, 1];
    screen.bgColor("white");
  },
  setup(width, height) {
    windowSize = [width > 1 ? width : windowSize[0], height > 1 ? height : windowSize[1]];
  },
  windowWidth: () => windowSize[0],
  windowHeight: () => windowSize[1],
  turtles: () => [...state.turtles],
  onTimer: (action, milliseconds) => void setTimeout(action, milliseconds),
  listen: () => sender.add(["note", "events"]),
  bgPic(name) {
    state.images.add(name);
    sender.add(["note", "image"]);
  },
  update: () => sender.sendIfDue(),
  done() {}, // There is no window to wait for, and no animation to set.
};

module.exports = { TurtleGraphicsError, colourOf, screen, state };
