// The DI graph, in columns: each service stands to the right of all that it needs.
import { card, chip, facts, fill, h, svg } from "./dom.js";

const box = { width: 224, height: 46, across: 76, down: 14, margin: 16 };
const tones = 6;
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const mean = (numbers) => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;

// layOut returns a node for each provider, placed by the middle of its left side, and the edges between them.
function layOut(providers) {
  const nodes = new Map(providers.map((p) => [p.id, { ...p, users: [], height: box.height }]));
  for (const node of nodes.values()) {
    node.needs = node.needs.map((id) => nodes.get(id));
    for (const need of node.needs) need.users.push(node);
  }
  const columnOf = (node) => (node.column ??= Math.max(-1, ...node.needs.map(columnOf)) + 1);
  const columns = [];
  for (const node of nodes.values()) (columns[columnOf(node)] ??= []).push(node);

  // An edge keeps a lane of its own in each column that it crosses, so that it passes behind no box.
  const edges = [...nodes.values()].flatMap((to) => to.needs.map((from) => {
    const lanes = columns.slice(from.column + 1, to.column).map((column) => (column[column.length] = { height: 0 }));
    const stops = [from, ...lanes, to];
    stops.forEach((stop, i) => (stop.neighbours ??= []).push(...[stops[i - 1], stops[i + 1]].filter(Boolean)));
    return { from, to, stops };
  }));

  const heightOf = (column) => column.reduce((sum, stop) => sum + stop.height + box.down, -box.down);
  const tallest = Math.max(0, ...columns.map(heightOf));
  function place(column, index) {
    let top = box.margin + (tallest - heightOf(column)) / 2;
    for (const stop of column) {
      Object.assign(stop, { x: box.margin + index * (box.width + box.across), y: top + stop.height / 2 });
      top += stop.height + box.down;
    }
  }
  columns.forEach(place);
  // Moving each stop towards its neighbours, a few times over, undoes most crossings.
  for (let pass = 0; pass < 8; pass++) {
    columns.forEach((column, index) => {
      for (const stop of column) stop.pull = stop.neighbours ? mean(stop.neighbours.map((other) => other.y)) : Number.MAX_VALUE;
      place(column.sort((a, b) => a.pull - b.pull), index);
    });
  }
  return { nodes: [...nodes.values()], edges, width: 2 * box.margin + columns.length * (box.width + box.across) - box.across, height: 2 * box.margin + tallest };
}

function curve([first, ...rest]) {
  const bends = rest.map(({ x, y }, i) => `H${x - box.across}C${x - box.across / 2} ${(rest[i - 1] ?? first).y} ${x - box.across / 2} ${y} ${x} ${y}`);
  return `M${first.x + box.width} ${first.y}${bends.join("")}`;
}

function reach(node, side, found = new Set()) {
  if (!found.has(node)) for (const next of (found.add(node), node[side])) reach(next, side, found);
  return found;
}

function draw(providers) {
  const { nodes, edges, width, height } = layOut(providers);
  const modules = [...new Set(nodes.map((node) => node.module).filter(Boolean))];
  const toneOf = (module) => (module ? `tone${modules.indexOf(module) % tones}` : "plain");
  const detail = h("div");
  let chosen;

  for (const edge of edges) edge.element = svg("path", { class: "edge", d: curve(edge.stops) });
  function choose(node) {
    chosen = node === chosen ? undefined : node;
    const sides = chosen ? [reach(chosen, "needs"), reach(chosen, "users")] : [];
    const lit = (...ends) => sides.some((side) => ends.every((end) => side.has(end)));
    for (const each of nodes) each.element.classList.toggle("faded", !!chosen && !lit(each));
    for (const { from, to, element } of edges) element.setAttribute("class", `edge ${!chosen ? "" : lit(from, to) ? "lit" : "faded"}`);
    const names = (others) => others.map((other) => other.id).join(", ") || "nothing";
    fill(detail, chosen && card("Service", facts([
      ["Type", node.id], ["Made by", node.constructor], ["Module", node.module], ["Provided at", node.site], ["Needs", names(node.needs)], ["Needed by", names(node.users)],
    ])));
  }
  for (const node of nodes) {
    node.element = svg("g", {
      class: `node ${toneOf(node.module)}`, transform: `translate(${node.x} ${node.y - box.height / 2})`, tabindex: 0, role: "button", "aria-label": node.id,
      click: () => choose(node), keydown: (event) => event.key === "Enter" && choose(node),
    },
    svg("title", {}, node.id), svg("rect", { width: box.width, height: box.height, rx: 8 }),
    svg("text", { x: 12, y: 20 }, shorten(node.id, 28)), svg("text", { class: "by", x: 12, y: 36 }, shorten(node.module || "Kick", 28)));
  }

  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-label": "The graph of services" }, edges.map((e) => e.element), nodes.map((n) => n.element));
  Object.assign(picture.style, { minWidth: `${width * 0.7}px`, maxWidth: `${width}px` });
  return [
    card(["Services", h("span.aside", {}, modules.map((module) => chip(module, toneOf(module))))],
      h("p.hint", {}, "Each service needs those that join it from the left. Choose one to follow its lines."), h("div.graph", {}, picture)),
    detail,
  ];
}

export function servicesView() {
  const element = h("div.detail");
  return { element, show: (app) => fill(element, draw(app.providers)) };
}
