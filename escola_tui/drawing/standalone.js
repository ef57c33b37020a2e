// The turtle outside Escola: when the program ends, its drawing is written beside it as an SVG file.
"use strict";
const fs = require("fs");
const path = require("path");
const turtle = require("./turtle.js");

const MARGIN = 10;
const marks = new Map();
const turtles = new Map();
let background = 0xffffff;

function follow([kind, subject, ...details]) {
  if (kind === "erase") for (const number of subject) marks.delete(number);
  else if (kind === "background") background = subject;
  else if (kind === "turtle") turtles.set(subject, details);
  else if (kind !== "note") marks.set(subject, [kind, ...details]);
}

const hex = (colour) => `#${colour.toString(16).padStart(6, "0")}`;
const escaped = (text) => text.replace(/[&<>]/g, (it) => `&#${it.charCodeAt(0)};`).replace(/\p{Cc}/gu, " ");

// The mark's element, and how far it may reach beyond its points.
function elementOf([kind, colour, numbers, ...details]) {
  const points = numbers.map((it, index) => (index % 2 ? -it : it));
  const [x, y] = points;
  const [ink, [extra]] = [hex(colour), details];
  if (kind === "line") return [`<polyline points="${points}" stroke="${ink}" stroke-width="${extra}"/>`, extra / 2];
  if (kind === "fill") return [`<polygon points="${points}" fill="${ink}"/>`, 0];
  if (kind === "stamp") return [`<polygon points="${points}" fill="${ink}" stroke="${hex(extra)}"/>`, 0];
  if (kind === "dot") return [`<circle cx="${x}" cy="${y}" r="${extra / 2}" fill="${ink}"/>`, extra / 2];
  const [text, size, align, style] = details;
  const anchor = { center: "middle", right: "end" }[align] ?? "start";
  const look = `fill="${ink}" text-anchor="${anchor}" style="font: ${style} ${size}pt Arial, sans-serif"`;
  const lines = text.split("\n").reverse();
  const rows = lines.map((line, above) => `<text x="${x}" y="${y - (above + 0.2) * 1.5 * size}" ${look}>${escaped(line)}</text>`);
  return [rows.join("\n"), size * Math.max(1.5 * lines.length, ...lines.map((line) => 0.8 * line.length))];
}

function svg() {
  const drawn = [...marks].sort(([one], [other]) => one - other).map(([, mark]) => mark);
  for (const parts of turtles.values()) drawn.push(...parts.map((part) => ["stamp", ...part]));
  const [least, most] = drawn.length ? [[Infinity, Infinity], [-Infinity, -Infinity]] : [[0, 0], [0, 0]];
  const elements = drawn.map((mark) => {
    const [element, reach] = elementOf(mark);
    mark[2].forEach((number, index) => {
      least[index % 2] = Math.min(least[index % 2], number - reach);
      most[index % 2] = Math.max(most[index % 2], number + reach);
    });
    return element;
  });
  const [left, top] = [least[0] - MARGIN, -most[1] - MARGIN];
  const [width, height] = [0, 1].map((axis) => most[axis] - least[axis] + 2 * MARGIN);
  const size = `width="${width}" height="${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${top} ${width} ${height}" ${size}` +
      ' fill="none" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">',
    `<rect x="${left}" y="${top}" ${size} fill="${hex(background)}"/>`,
    ...elements,
    "</svg>\n",
  ].join("\n");
}

turtle.start((_, records) => records.forEach(follow));
process.on("exit", () => {
  turtle.finish();
  const { dir, name } = path.parse(process.argv[1] ?? "turtle");
  const file = path.join(dir, `${name}.svg`);
  fs.writeFileSync(file, svg());
  console.error(`→ ${file}`);
});

module.exports = turtle;
