// Writes milsymbol's drawing of every symbol in ../codes.tsv as plain outlines, and what it makes of their codes.
import fs from "node:fs";
import ms from "milsymbol";
import svgpath from "svgpath";

// In the order of cgf.Force and catalog.Echelon.
const forces = [["U", "1"], ["F", "3"], ["H", "6"], ["N", "4"]];
const echelons = [["-", "00"], ["A", "11"], ["B", "12"], ["C", "13"], ["D", "14"], ["E", "15"], ["F", "16"], ["H", "18"], ["I", "21"]];
const digitCode = (digits, force, echelon) => `100${force[1]}${digits.slice(0, 2)}00${echelon[1]}${digits.slice(2)}`;
const letterCode = (letters, force, echelon) => `${letters[0]}${force[0]}${letters[1]}P${letters.slice(2).padEnd(6, "-")}-${echelon[0]}---`;

const FILL = "the frame's fill";
const paint = (colour) => (!colour || colour === "none" ? undefined : colour === FILL ? "fill" : /black|^rgb\(0, ?0, ?0/.test(colour) ? "ink" : "paper");
const draw = (code) => new ms.Symbol(code, { fillColor: FILL });

// flatten turns nested instructions into marks about the symbol's centre.
function flatten(instruction, transform = "translate(-100 -100)", scale = 1) {
  if (Array.isArray(instruction)) return instruction.flatMap((i) => flatten(i, transform, scale));
  const i = { ...instruction };
  if (i.draw) i.draw = [i.draw].flat(9).map((part) => ({ fill: i.fill, stroke: i.stroke, strokewidth: i.strokewidth, ...part }));
  const outline = (d) => svgpath(d).transform(transform).abs().unarc().unshort().round(1);
  const style = { fill: paint(i.fill), stroke: paint(i.stroke), width: paint(i.stroke) && (i.strokewidth ?? 3) * scale };
  switch (i.type) {
    case "translate": return flatten(i.draw, `${transform} translate(${i.x} ${i.y})`, scale);
    case "rotate": return flatten(i.draw, `${transform} rotate(${i.degree} ${i.x} ${i.y})`, scale);
    case "scale": return flatten(i.draw, `${transform} scale(${i.factor})`, scale * i.factor);
    case "circle": return flatten({ ...i, type: "path", d: `M${i.cx - i.r} ${i.cy}a${i.r} ${i.r} 0 0 0 ${2 * i.r} 0a${i.r} ${i.r} 0 0 0 ${-2 * i.r} 0z` }, transform, scale);
    case "text": {
      const baseline = i.y + (i.alignmentBaseline === "middle" ? 0.26 * i.fontsize : 0);
      return [{ text: i.text, size: i.fontsize * scale, at: outline(`M${i.x} ${baseline}`).segments[0].slice(1) }];
    }
    case "path": {
      const path = [];
      outline(i.d).iterate(([op, ...n], _, x, y) => {
        path.push(op === "H" ? { op: "L", n: [n[0], y] } : op === "V" ? { op: "L", n: [x, n[0]] } : { op: op.toUpperCase(), n });
      });
      return [{ path, ...style }];
    }
    default: throw new Error(`cannot draw ${JSON.stringify(i)}`);
  }
}

const marks = [];
const indexes = (code) => flatten(draw(code).drawInstructions).map((mark) => {
  const text = JSON.stringify(mark);
  return marks.includes(text) ? marks.indexOf(text) : marks.push(text) - 1;
});

const symbols = {}, readings = [];
for (const row of fs.readFileSync("../codes.tsv", "utf8").trim().split("\n").slice(1)) {
  const [kind, role, letters, digits] = row.split("\t");
  const first = !(`${kind} ${role}` in symbols);
  symbols[`${kind} ${role}`] ??= forces.map((force) => indexes(digitCode(digits, force, echelons[0])));
  const n = readings.length / 2, force = forces[n % 4], echelon = echelons[digits.startsWith("10") ? n % 9 : 0];
  for (const code of [letterCode(letters, force, echelon), digitCode(digits, force, echelon)]) {
    const symbol = draw(code), { affiliation, dimension, echelon: size } = symbol.getMetadata();
    if (!symbol.validIcon && role !== "unknown") throw new Error(`milsymbol has no icon for ${code}`);
    readings.push([code, affiliation, dimension, size || "none", first ? "written" : "read"].join("\t"));
  }
}
const above = forces.map((force) => echelons.map((echelon) => {
  const bare = indexes(digitCode("101211000000", force, echelons[0]));
  return indexes(digitCode("101211000000", force, echelon)).filter((i) => !bare.includes(i));
}));

fs.writeFileSync("artwork.json", `{"marks":[\n${marks.join(",\n")}],\n"symbols":${JSON.stringify(symbols)},\n"echelons":${JSON.stringify(above)}}\n`);
fs.writeFileSync("../testdata/milsymbol.tsv", readings.join("\n") + "\n");
fs.copyFileSync("node_modules/milsymbol/LICENSE", "LICENSE");
