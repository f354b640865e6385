import { parse } from "./json.js";

async function ask(name, init) {
  const response = await fetch(`/_kick/api/${name}`, { ...init, headers: { "Kick-Console": "1" } });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? `the app answered ${response.status}`);
  return response;
}

export const describeApp = async () => parse(await (await ask("app")).text());

// relay has the app send one message to its own MCP endpoint.
export const relay = async (order, signal) => (await ask("mcp", { method: "POST", body: JSON.stringify(order), signal })).json();

// updates yields each change to the list of calls, until the app stops.
export async function* updates(signal) {
  const reader = (await ask("calls", { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
