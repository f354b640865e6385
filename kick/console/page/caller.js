// The caller that tools are called as. The credential lives in its field, and is stored nowhere.
import { relay } from "./api.js";
import { h } from "./dom.js";
import { tryParse } from "./json.js";

export function callerForm(change) {
  const scheme = h("select", { name: "scheme", "aria-label": "How the credential is sent", change },
    h("option", { value: "Bearer " }, "Bearer"), h("option", { value: "" }, "As typed"));
  const credential = h("input", { type: "password", placeholder: "Credential", "aria-label": "Credential", autocomplete: "off", change });
  const host = h("input", { placeholder: location.host, "aria-label": "Host", spellcheck: "false", change });
  const sight = h("span.hint.sight", { role: "status" });

  // send returns the endpoint's answer, with its JSON-RPC result or else what went wrong.
  async function send(order, signal) {
    const secret = credential.value.trim();
    const answer = await relay({ ...order, authorization: secret && scheme.value + secret, host: host.value.trim() }, signal);
    const body = tryParse(answer.message);
    return { ...answer, result: body?.result, refusal: body?.error?.message ?? body?.detail ?? answer.message };
  }

  const element = h("div.caller", {}, h("h3", {}, "Call as"), h("div.pair", {}, scheme, credential), h("label.pair", {}, h("span.hint", {}, "on host"), host), sight);
  return { element, sight, send };
}
