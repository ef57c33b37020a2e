// What `require("turtle")` gives: Python's turtle, with its names and their camelCase forms.
// It sends the same records as turtle.py, which docs/drawing.md lists.
"use strict";
const { FORGET_DRAWING, Turtle } = require("./turtle_pen.js");
const { TurtleGraphicsError, screen, state } = require("./turtle_screen.js");
const { sender } = require("./turtle_sender.js");

const ALIASES = {
  ...{ fd: "forward", bk: "back", backward: "back", lt: "left", rt: "right", seth: "setHeading", pos: "position" },
  ...{ setPos: "goTo", setPosition: "goTo", pu: "penUp", up: "penUp", pd: "penDown", down: "penDown" },
  ...{ st: "showTurtle", ht: "hideTurtle", width: "penSize", turtleSize: "shapeSize", onDrag: "onClick" },
  ...{ begin_fill: "beginFill", end_fill: "endFill", window_width: "windowWidth", window_height: "windowHeight" },
  ...{ mainLoop: "done", exitOnClick: "done", bye: "done", title: "done", tracer: "done", delay: "done" },
  ...{ onKey: "listen", onKeyPress: "listen", onKeyRelease: "listen", onScreenClick: "listen" },
  ...{ addShape: "bgPic", register_shape: "bgPic" },
};

// Adds the short names, and each name in lower case as Python has it.
function addAliases(owner) {
  for (const [alias, name] of Object.entries(ALIASES)) if (name in owner) owner[alias] = owner[name];
  for (const name of Object.getOwnPropertyNames(owner)) owner[name.toLowerCase()] = owner[name];
}
addAliases(screen);
addAliases(Turtle.prototype);

Object.assign(exports, screen);
Object.assign(screen, { clear: screen.clearScreen, reset: screen.resetScreen });
Object.assign(screen, { onclick: screen.listen, onClick: screen.listen });
for (const name of Object.getOwnPropertyNames(Turtle.prototype)) {
  if (name !== "constructor") exports[name] = (...given) => (state.defaultTurtle ??= new Turtle())[name](...given);
}
// Both work with `new` and without it.
exports.Turtle = new Proxy(Turtle, { apply: (_, __, given) => new Turtle(...given) });
exports.Screen = function Screen() {
  return screen;
};
exports.TurtleGraphicsError = TurtleGraphicsError;

// What the harness calls.
function beginCall() {
  sender.finish();
  sender.add(["restart", null]);
  for (const turtle of state.turtles) turtle[FORGET_DRAWING]();
}
Object.defineProperties(exports, {
  start: { value: (send) => sender.start(send) },
  finish: { value: () => sender.finish() },
  beginCall: { value: beginCall },
});
