import { card, chip, duration, empty, facts, fill, h, matches, method, refill, row, search, split, status, toggle } from "./dom.js";
import { showText, tryParse } from "./json.js";

const clock = (call) => new Date(call.began).toLocaleTimeString([], { hour12: false });

// title names an MCP request for its message, and any other for its URL.
function title(call) {
  if (call.custom) return call.tool || "a resource or a prompt";
  const message = call.gateway && tryParse(call.body);
  const named = [message?.method, message?.params?.name ?? message?.params?.uri].filter((part) => typeof part === "string");
  return named.join(" ") || call.url || call.route;
}

const label = (call) => [method(call.gateway ? "MCP" : call.custom ? "RUN" : call.method), h("code.grow", {}, title(call))];
const took = (call) => h("span.took", {}, call.status ? duration(call.ms) : "");

// verdict looks past the 200 in which a tool's failure comes.
function verdict(family) {
  const [outer] = family;
  if (!outer.gateway || outer.status !== 200) return status(outer.status);
  const last = family.findLast((call) => call.depth === 1);
  if (last) return status(last.status);
  return title(outer).startsWith("tools/call") ? chip("not run", "warn") : status(200);
}

export function callsView() {
  const calls = new Map(); // by id, oldest first
  let chosen, drawn, pending;
  const [list, detail] = [h("div.list"), h("div.detail")];
  const filter = search("Filter calls", draw);
  const [paused, pausedLabel] = toggle("Pause", draw);

  // families returns each outer call followed by those that it made, the latest family first.
  function families() {
    const made = Map.groupBy(calls.values(), (call) => (calls.has(call.parent) ? call.parent : 0));
    const walk = (call, depth, start) => [{ ...call, depth, start }, ...(made.get(call.id) ?? []).flatMap((inner) => walk(inner, depth + 1, start + inner.offset))];
    return (made.get(0) ?? []).map((call) => walk(call, 0, 0)).reverse();
  }

  function draw() {
    const shown = families().filter((family) => matches(filter, family.map((c) => [c.method, title(c), c.tool, c.status, c.subject])));
    const current = shown.find(([outer]) => outer.id === chosen) ?? shown[0];
    const rows = shown.map((family) => {
      const [outer] = family;
      return row(outer.id, family === current, () => ((chosen = outer.id), draw()), label(outer), verdict(family), took(outer));
    });
    refill(list, rows, "No calls to show.");
    if (drawn === (drawn = JSON.stringify(current ?? null))) return;
    fill(detail, current ? describe(current) : empty("Requests and tool calls appear here as they come in."));
  }

  function update({ calls: changed, oldest }, afresh) {
    if (afresh) calls.clear();
    for (const call of changed) calls.set(call.id, call);
    for (const id of calls.keys()) if (id < oldest) calls.delete(id);
    pending ??= setTimeout(() => ((pending = undefined), paused.checked || draw()), 100);
  }

  draw();
  return { element: split([filter, pausedLabel], list, detail), update };
}

function describe(family) {
  const [outer] = family;
  return [
    h("h2", {}, label(outer), h("span.hint", {}, clock(outer))),
    card("Timing", h("div.waterfall", {}, family.map((call) => bar(call, Math.max(...family.map((c) => c.start + c.ms)) || 1)))),
    [...family.slice(1), outer].map(request),
  ];
}

function bar(call, total) {
  const [name, span] = [h("div.name", {}, label(call)), h("i")];
  name.style.paddingLeft = `${call.depth * 14}px`;
  Object.assign(span.style, { marginLeft: `${(100 * call.start) / total}%`, width: `${(100 * call.ms) / total}%` });
  return [name, h("div.track", {}, span), status(call.status), took(call)];
}

function request(call) {
  const heading = [call.depth ? "Inner request" : "Request", call.tool && chip(call.tool, "accent"), h("span.aside", {}, status(call.status))];
  if (!call.status) return card(heading, h("p.hint", {}, "Its details appear when it ends."));
  return card(heading,
    facts([["URL", !call.custom && `${call.method} ${call.url}`], ["Route", call.route], ["Host", call.host], ["Caller", call.subject], ["Request id", call.requestId]]),
    call.error && h("pre.problem", {}, call.error),
    call.body ? showText(call.body) : call.bodySize > 0 && h("p.hint", {}, `A body of ${call.bodySize} bytes, which is not kept.`),
    call.headers && h("details", {}, h("summary", {}, "Headers"), facts(call.headers)));
}
