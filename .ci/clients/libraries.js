// The two TypeScript clients, behind the methods that the checks use.
import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const info = { name: "kick-client-checks", version: "1.0.0" };
const capabilities = { elicitation: { form: {} } };

function transportTo(service, kind, Http, Stdio) {
  return kind === "http"
    ? new Http(new URL(service.http.url), { requestInit: { headers: service.http.headers } })
    : new Stdio({ ...service.stdio, stderr: "ignore" });
}

// Returns a function that waits for the notifications and answers that the client has set off.
function watchSends(transport) {
  const sends = [];
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    const sent = send(message, options);
    if (!("id" in message && "method" in message)) sends.push(sent);
    return sent;
  };
  return () => setImmediate().then(() => Promise.allSettled(sends));
}

async function open(client, transport, callTool) {
  await client.connect(transport);
  await client.listTools(); // from which it learns the output schemas that it checks results against
  return {
    listTools: () => client.listTools(),
    call: (name, args, options) => callTool({ name, arguments: args }, options),
    read: (uri) => client.readResource({ uri }),
    flush: watchSends(transport),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

export async function clientV2(service, kind, version) {
  const client = new v2.Client(info, { capabilities, versionNegotiation: { mode: version >= "2026" ? "auto" : "legacy" } });
  client.setRequestHandler("elicitation/create", (request) => session.answer(request.params));
  const session = await open(client, transportTo(service, kind, v2.StreamableHTTPClientTransport, StdioV2), (params, options) => client.callTool(params, options));
  assert.equal(client.getNegotiatedProtocolVersion(), version);
  return session;
}

export async function sdkV1(service, kind, version) {
  const client = new ClientV1(info, { capabilities });
  client.setRequestHandler(ElicitRequestSchema, (request) => session.answer(request.params));
  const transport = transportTo(service, kind, HttpV1, StdioV1);
  const session = await open(client, transport, (params, options) => client.callTool(params, undefined, options));
  if (kind === "http") assert.equal(transport.protocolVersion, version); // over stdio it does not say
  return session;
}
