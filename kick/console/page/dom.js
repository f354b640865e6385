// The page's building blocks. A string only ever becomes a text node.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

// fill replaces an element's children. It skips false, null, undefined and "".
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// h makes an element from "tag.class.class". An attribute that is a function is a listener.
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), { class: classes.join(" ") || undefined, ...attributes }, children);
}

export const svg = (tag, attributes, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const chip = (text, tone = "plain") => h(`span.chip.${tone}`, {}, text);
export const method = (name) => h("span.method", { "data-method": name }, name);
export const empty = (text) => h("p.empty", {}, text);
export const card = (title, ...children) => h("div.card", {}, h("h3", {}, title), children);
export const duration = (ms) => (ms < 1000 ? `${ms.toFixed(ms < 10 ? 2 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const status = (code) => chip(code || "running", !code ? "accent" : code < 400 ? "good" : code < 500 ? "warn" : "bad");
export const search = (label, input) => h("input", { type: "search", placeholder: label, "aria-label": label, input });
export const matches = (filter, ...texts) => texts.join(" ").toLowerCase().includes(filter.value.trim().toLowerCase());

export function toggle(label, change) {
  const box = h("input", { type: "checkbox", change });
  return [box, h("label.toggle", {}, box, label)];
}

// facts lists the pairs that have a value.
export const facts = (pairs) => h("dl", {}, pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

// row is an entry of a list from which one is chosen.
export const row = (key, chosen, choose, ...children) => h("button.row", { type: "button", "data-key": key, "aria-current": chosen && "true", click: choose }, children);

// refill keeps the keyboard's place in a list that is drawn again.
export function refill(list, rows, whenEmpty) {
  const focused = list.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(list, rows.length ? rows : empty(whenEmpty));
  rows.find((each) => each.dataset.key === focused)?.focus({ preventScroll: true });
}

// split lays out a list, under its controls, beside the details of what is chosen.
export const split = (controls, list, detail) => h("div.split", {}, h("div.side", {}, h("div.controls", {}, controls), list), detail);
