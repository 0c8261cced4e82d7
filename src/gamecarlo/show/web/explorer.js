// What the explorers share: a menu of cases, a slider over steps, and plotting.
// They draw the numbers that they are given, and know no game and no statistics.

const BLUE = "#2b93ce", RED = "#e2690b", GREEN = "#12a57d", PURPLE = "#cc79a7";
const count = (n) => n.toLocaleString("en-US");
const signed = (text) => text.replace("-", "−");
const decimal = (x) => signed(x.toFixed(3));

function add(parent, tag, attributes = {}, text = "") {
  const node = parent instanceof SVGElement || tag === "svg"
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function roundTicks([low, high]) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = unit * [1, 2, 5, 10].find((k) => (high - low) / (k * unit) <= 5.5);
  const first = Math.ceil(low / step), last = Math.floor(high / step);
  return Array.from({ length: last - first + 1 }, (_, i) => {
    const value = Number(((first + i) * step).toPrecision(12));
    return [value, signed(String(value))];
  });
}

function padded(values) {
  const low = Math.min(...values), high = Math.max(...values);
  const margin = (high - low) / 20 || Math.abs(high) || 1;
  return [low - margin, high + margin];
}

// Draws axes at their true pixel size, so that labels stay legible on a phone.
function axes(parent, { height, title, xlabel, xRange, yRange, xTicks, yTicks }) {
  const width = Math.max(parent.clientWidth, 240);
  const left = 40, right = width - 14, top = 24, bottom = height - 38;
  const svg = add(parent, "svg", { width, height, role: "img", "aria-label": title });
  const scale = ([a, b], from, to) => (v) => from + ((v - a) / (b - a)) * (to - from);
  const x = scale(xRange, left, right), y = scale(yRange, bottom, top);
  const line = (x1, y1, x2, y2, style) =>
    add(svg, "line", { x1, y1, x2, y2, stroke: "currentColor", ...style });
  for (const [value, label] of yTicks ?? roundTicks(yRange)) {
    line(left, y(value), right, y(value), { opacity: 0.15 });
    add(svg, "text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, label);
  }
  for (const [value, label] of xTicks) {
    add(svg, "text", { x: x(value), y: bottom + 16, "text-anchor": "middle" }, label);
  }
  add(svg, "text", { x: 0, y: 14, "font-weight": "bold" }, title);
  add(svg, "text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, xlabel);
  const dashed = (value) =>
    line(left, y(value), right, y(value), { "stroke-dasharray": "6 4", "stroke-width": 1.5 });
  return { svg, x, y, line, dashed };
}

// One entry of a legend: a sample of a line, and its name.
function addKey(parent, name, style) {
  const entry = add(parent, "span", { style: "display: flex; align-items: center; gap: 0.3em" });
  const sample = add(entry, "svg", { width: 26, height: 8, "aria-hidden": "true" });
  add(sample, "path", { d: "M0 4H26", ...style });
  add(entry, "span", { style: "margin-right: 0.6em" }, name);
}

// JupyterLab takes the arrow keys unless the focused element itself says no.
const OWN_KEYS = { "data-lm-suppress-shortcuts": "true" };

function control(parent, name, tag, attributes) {
  const label = add(parent, "label");
  add(label, "span", {}, name);
  return add(label, tag, { ...attributes, ...OWN_KEYS });
}

// `build(element, cases)` fills the element, once.
function defineWidget(tag, build) {
  if (customElements.get(tag)) return;
  customElements.define(tag, class extends HTMLElement {
    connectedCallback() {
      const start = () => {
        if (this.built) return;
        this.built = true;
        this.replaceChildren();
        build(this, JSON.parse(this.dataset.cases));
      };
      // The parser connects an element before it has read the text inside.
      if (document.readyState !== "loading") start();
      else addEventListener("DOMContentLoaded", start);
    }
  });
}

// Each case lists the slider's `steps`, and may name the `slider`, and a `dial` to replace the menu.
// `draw(parent, case, index of the step)` fills `parent` and returns a sentence.
function defineExplorer(tag, firstPosition, draw) {
  defineWidget(tag, (widget, cases) => {
    const dial = cases[0].dial, range = { type: "range", min: 0, max: cases.length - 1, value: 0 };
    const menu = dial ? control(widget, dial, "input", range) : control(widget, "Case", "select");
    const chosen = dial && add(menu.parentNode, "output");
    if (!dial) for (const [value, item] of cases.entries()) add(menu, "option", { value }, item.name);
    const name = cases[0].slider ?? "Plays", last = cases[0].steps.length - 1;
    const row = add(widget, "div", { class: "gamecarlo-row" });
    const slider = control(row, name, "input", { type: "range", min: 0, max: last });
    slider.value = Math.round(firstPosition * last);
    const shown = add(slider.parentNode, "output");
    for (const [sign, words, change] of [["‹", "Step back", -1], ["›", "Step on", 1]]) {
      add(row, "button", { type: "button", "aria-label": words, ...OWN_KEYS }, sign).onclick =
        () => { slider.stepUp(change); update(); };
    }
    const picture = add(widget, "div"), status = add(widget, "div", { role: "status" });

    const update = () => {
      const item = cases[menu.value];
      if (dial) {
        chosen.textContent = item.name;
        menu.setAttribute("aria-valuetext", item.name);
      }
      slider.max = item.steps.length - 1;
      const index = Number(slider.value);
      shown.textContent = count(item.steps[index]);
      slider.setAttribute("aria-valuetext", shown.textContent);
      picture.replaceChildren();
      status.textContent = draw(picture, item, index);
    };
    widget.addEventListener("input", update);
    let width = picture.clientWidth;
    new ResizeObserver(() => {
      if (picture.clientWidth === width) return;
      width = picture.clientWidth;
      requestAnimationFrame(update);
    }).observe(picture);
    update();
  });
}
