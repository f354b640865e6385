import { callerForm } from "./caller.js";
import { card, chip, empty, fill, h, matches, method, refill, row, search, split } from "./dom.js";
import { invoker } from "./invoke.js";
import { showJSON } from "./json.js";
import { pipeline } from "./routes.js";

export function toolsView() {
  let mcp, chosen, drawn;
  let visible; // the names that the caller is shown, once that has been asked
  let asked = 0;
  const [list, detail] = [h("div.list"), h("div.detail")];
  const filter = search("Filter tools", draw);
  const caller = callerForm(look);

  async function look() {
    const turn = ++asked;
    const { result, refusal } = await caller.send({ method: "tools/list" }).catch((error) => ({ refusal: error.message }));
    if (turn !== asked) return;
    visible = result && new Set(result.tools.map((tool) => tool.name));
    fill(caller.sight, result ? `This caller sees ${visible.size} of ${listed().length} tools.` : `Refused: ${refusal}`);
    // In place: the click that left the field may be half way to choosing a row.
    for (const each of list.querySelectorAll(".row")) dim(each);
  }

  // Search mode leaves the others out of every caller's list.
  const listed = () => (mcp?.tools ?? []).filter((tool) => !tool.unlisted);

  function dim(each) {
    const unseen = !!visible && !visible.has(each.dataset.key) && listed().some((tool) => tool.name === each.dataset.key);
    each.classList.toggle("unseen", unseen);
    each.title = unseen ? "This caller is not shown this tool" : "";
    return each;
  }

  function draw() {
    const tools = mcp?.tools ?? [];
    const tool = tools.find((t) => t.name === chosen) ?? tools[0];
    const rows = tools.filter((t) => matches(filter, t.name, t.definition.description)).map((t) =>
      dim(row(t.name, t === tool, () => (location.hash = `tools/${t.name}`), h("code.grow", {}, t.name), effect(t))));
    refill(list, rows, "No tools to show.");
    // What has been typed survives a restart that leaves the tool as it was.
    if (drawn === (drawn = JSON.stringify(tool ?? !mcp))) return;
    fill(detail, tool ? describe(tool, caller) : empty(mcp ? "Mark a route with mcp.Tool to make it a tool." : "The app has no MCP adapter."));
  }

  return {
    element: split([caller.element, filter], list, detail),
    show(app) {
      mcp = app.mcp;
      if (!asked) fill(caller.sight, mcp?.auth && "The endpoint needs a credential.");
      draw();
    },
    open: (name) => ((chosen = name ?? chosen), draw()),
  };
}

const effect = (tool) => (tool.readOnly ? chip("reads", "good") : chip("writes", "warn"));

function describe(tool, caller) {
  const { definition, route } = tool;
  const size = new Blob([JSON.stringify(definition)]).size;
  return [
    h("h2", {}, h("code", {}, tool.name), tool.scopes?.map((scope) => chip(scope)),
      h("span.aside", {}, tool.custom ? chip("custom tool", "accent") : [method(route.method), h("code", {}, route.path)])),
    h("p.lead", {}, definition.description),
    h("div.columns", {},
      h("div", {}, invoker(definition, caller)),
      h("div.definition", {},
        card(["As a model sees it", h("span.hint.aside", {}, `${size} bytes`)], showJSON(definition)),
        route.steps && card("Pipeline", pipeline(route.steps)))),
  ];
}
