import { card, chip, facts, fill, h, matches, method, refill, row, search, split, toggle } from "./dom.js";

const keyOf = (route) => `${route.method} ${route.path}`;

export const pipeline = (steps) =>
  h("ol.pipeline", {}, steps.map((step) => h("li", { "data-kind": step.kind }, h("span.kind", {}, step.kind), h("b", {}, step.name), h("span.site", { title: step.site }, step.site?.split(/[\\/]/).slice(-2).join("/")))));

export function routesView() {
  let routes = [];
  let chosen;
  const [list, detail] = [h("div.list"), h("div.detail")];
  const filter = search("Filter routes", draw);
  const [builtin, builtinLabel] = toggle("Kick's own", draw);

  function draw() {
    const shown = routes.filter((r) => (builtin.checked || !r.builtin) && matches(filter, keyOf(r), r.name, r.tool, r.flags, r.scopes));
    const route = shown.find((r) => keyOf(r) === chosen) ?? shown[0];
    const choose = (r) => () => ((chosen = keyOf(r)), draw());
    const rows = shown.map((r) => row(keyOf(r), r === route, choose(r), method(r.method), h("code.grow", {}, r.path), r.tool && chip("tool", "accent")));
    refill(list, rows, "No routes to show.");
    fill(detail, route && describe(route));
  }

  return { element: split([filter, builtinLabel], list, detail), show: (app) => ((routes = app.routes), draw()) };
}

function describe(route) {
  const chips = (names, tone) => names.length > 0 && names.map((name) => chip(name, tone));
  return [
    h("h2", {}, method(route.method), h("code", {}, route.path)),
    route.summary && h("p.lead", {}, route.summary),
    card("Route", facts([
      ["Name", route.name],
      ["Module", route.module],
      ["Declared at", route.site],
      ["Tool", route.tool && h("a", { href: `#tools/${route.tool}` }, route.tool)],
      ["Guard", route.guarded ? chip("needs a caller", "good") : "none"],
      ["Scopes", chips(route.scopes, "warn")],
      ["Flags", chips(route.flags) || "none"],
    ])),
    card("Pipeline", h("p.hint", {}, "After the request id, recovery, security headers and the body limit."), pipeline(route.steps)),
  ];
}
