// Calls one tool, puts its questions, and shows its result.
import { card, chip, duration, fill, h } from "./dom.js";
import { schemaForm } from "./form.js";
import { showJSON, showText } from "./json.js";

// mirrorsOf finds the arguments that a client must repeat in headers.
function mirrorsOf(schema, value) {
  if (value === undefined || value === null) return [];
  if (schema["x-mcp-header"]) return [[schema["x-mcp-header"], typeof value === "string" ? value : JSON.stringify(value)]];
  return Object.entries(schema.properties ?? {}).flatMap(([name, member]) => mirrorsOf(member, value[name]));
}

const onSubmit = (run) => (event) => (event.preventDefault(), run(event.submitter?.value));
const problem = (text) => h("p.problem", { role: "alert" }, text);

// ask puts one question in place, and returns the answer.
function ask(place, { params }) {
  return new Promise((resolve) => {
    const form = params.requestedSchema && schemaForm(params.requestedSchema);
    const fault = h("div");
    const submit = onSubmit(async (action) => {
      try {
        resolve({ action, content: action === "accept" ? await form?.read() : undefined });
      } catch (error) {
        fill(fault, problem(error.message));
      }
    });
    const buttons = [h("button.primary", { value: "accept" }, "Accept"), h("button", { value: "decline" }, "Decline"), h("button", { value: "cancel" }, "Dismiss")];
    fill(place, card("The tool asks", h("form.question", { submit },
      h("p", {}, params.message), params.url && h("pre", {}, params.url), form?.element, fault, h("div.actions", {}, buttons))));
  });
}

function outcome({ status, ms, result, refusal, challenge, message }) {
  const verdict = !result ? chip(`refused, HTTP ${status}`, "bad") : result.isError ? chip("tool error", "warn") : chip("ok", "good");
  const blocks = result?.content?.map((block) => (block.type === "text" ? showText(block.text) : showJSON(block)));
  return card(["Result", verdict, h("span.hint", {}, duration(ms)), h("a.aside", { href: "#calls" }, "See the requests")],
    blocks ?? problem(refusal),
    challenge && h("p.hint", {}, `WWW-Authenticate: ${challenge}`),
    h("details", {}, h("summary", {}, "The whole message"), showText(message)));
}

export function invoker({ name, inputSchema }, caller) {
  const form = schemaForm(inputSchema);
  const place = h("div.result", { "aria-live": "polite" });
  let latest;

  async function call() {
    latest?.abort();
    const own = (latest = new AbortController());
    try {
      const params = { name, arguments: await form.read() };
      const mirrors = Object.fromEntries(mirrorsOf(inputSchema, params.arguments));
      for (;;) {
        fill(place, card(["Result", chip("running", "accent"), h("button.aside", { click: () => own.abort() }, "Cancel")]));
        const answer = await caller.send({ method: "tools/call", params, mirrors }, own.signal);
        if (answer.result?.resultType !== "input_required") return fill(place, outcome(answer));
        Object.assign(params, { requestState: answer.result.requestState, inputResponses: {} });
        for (const [key, question] of Object.entries(answer.result.inputRequests ?? {})) params.inputResponses[key] = await ask(place, question);
      }
    } catch (error) {
      if (own === latest) fill(place, card("Result", problem(own.signal.aborted ? "Cancelled." : error.message)));
    }
  }

  return [card("Arguments", h("form", { submit: onSubmit(call) }, form.element, h("div.actions", {}, h("button.primary", {}, "Call"), form.switcher))), place];
}
