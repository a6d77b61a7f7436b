// Elements, scales and axes. Text only ever enters the page as text nodes.
"use strict";

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const note = (text) => html("p", { class: "note" }, text);

const rounded = (value, digits = 3) =>
  Number(value.toPrecision(digits)).toLocaleString("en-US", { maximumFractionDigits: 9 });
const ascending = (values) => new Float64Array(values).sort();
const quantile = (sorted, share) => sorted[Math.round(share * (sorted.length - 1))];

function table(headings, rows) {
  return html("table", {}, html("tr", {}, headings.map((text) => html("th", {}, text))), rows);
}
const tableRow = (cells) => html("tr", {}, cells.map((text) => html("td", {}, text)));

// A scale has `at`, from a value to the range 0 to 1, and `ticks`, as pairs of a value and its label.

function roundTicks(low, high) {
  const rough = (high - low) / 5;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough * 0.999);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; ++i) ticks.push(i * step);
  return ticks;
}
const labelled = (ticks) => ticks.map((value) => [value, rounded(value, 6)]);

function linearScale(low, high) {
  const top = high > low ? high : low + 1;
  return { at: (value) => (value - low) / (top - low), ticks: labelled(roundTicks(low, top)) };
}

function logScale(least, most) {
  const margin = Math.max(1.01, (most / least) ** 0.04);
  const [low, high] = [least / margin, most * margin];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; ++power) {
    for (const factor of high / low > 200 ? [1] : [1, 2, 5]) ticks.push(factor * 10 ** power);
  }
  const at = (value) => Math.log(value / low) / Math.log(high / low);
  return {
    low,
    high,
    at,
    ticks: labelled(high / low < 5 ? roundTicks(low, high) : ticks.filter((v) => v >= low && v <= high)),
  };
}

/** A place for each label, of which at most `most` are shown. */
function bandScale(labels, most) {
  const stride = Math.ceil(labels.length / most);
  return {
    at: (index) => (index + 0.5) / labels.length,
    ticks: labels.map((label, index) => [index, label]).filter(([index]) => index % stride === 0),
  };
}

class Plot {
  constructor(xScale, xTitle, yScale, yTitle, width = 440, height = 250) {
    const [left, right, top, bottom] = [yTitle ? 58 : 40, width - 12, 8, height - (xTitle ? 36 : 20)];
    this.width = right - left;
    this.x = (value) => left + xScale.at(value) * this.width;
    this.y = (value) => bottom - yScale.at(value) * (bottom - top);
    this.node = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yTitle} ${xTitle}` });
    for (const [value, label] of yScale.ticks) {
      this.add("line", { class: "grid", x1: left, x2: right, y1: this.y(value), y2: this.y(value) });
      this.text(left - 5, this.y(value) + 4, label, "end");
    }
    for (const [value, label] of xScale.ticks) this.text(this.x(value), bottom + 14, label);
    this.text((left + right) / 2, height - 4, xTitle);
    this.text(-(top + bottom) / 2, 10, yTitle).setAttribute("transform", "rotate(-90)");
  }

  add(tag, attributes, tooltip) {
    return this.node.appendChild(svg(tag, attributes, tooltip ? svg("title", {}, tooltip) : []));
  }
  text(x, y, text, anchor = "middle") {
    return this.node.appendChild(svg("text", { x, y, "text-anchor": anchor }, text));
  }
  dot(x, y, kind, tooltip) {
    this.add("circle", { class: kind, cx: this.x(x), cy: this.y(y), r: 4 }, tooltip);
  }
  line(points, kind = "line") {
    this.add("polyline", { class: kind, points: points.map(([x, y]) => `${this.x(x)},${this.y(y)}`).join(" ") });
  }
  box(x1, x2, y1, y2, kind, tooltip) {
    const [x, y] = [this.x(x1), this.y(y2)];
    this.add("rect", { class: kind, x, y, width: this.x(x2) - x, height: Math.max(1, this.y(y1) - y) }, tooltip);
  }
}
