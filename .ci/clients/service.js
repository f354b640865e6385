// The service under test: one database, served on a loopback port and to each stdio client.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function startService(binary) {
  const dir = await mkdtemp(join(tmpdir(), "taskapi-"));
  const token = randomUUID();
  const env = { DATABASE_URL: join(dir, "tasks.db"), TASKAPI_TOKENS: `ada:${token}` };
  const headers = { Authorization: `Bearer ${token}` };

  const child = spawn(binary, { env: { ...env, HOST: "127.0.0.1", PORT: "0" }, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => child.kill());
  const closed = once(child, "close");
  let log = "";
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      const entry = (log += chunk).match(/(\{"mcpServers".*)\n/); // the entry that start-up prints for pasting
      if (entry) resolve(JSON.parse(entry[1]).mcpServers.taskapi.url);
    });
    closed.then(() => reject(new Error(`taskapi did not start:\n${log}`)), reject);
  });

  const request = (path, init) => fetch(new URL(`/api/v1/tasks${path}`, url), { ...init, headers: { ...headers, "Content-Type": "application/json" } });
  return {
    dir,
    http: { url, headers },
    stdio: { command: binary, env: { ...env, KICK_MCP_STDIO: "1", KICK_MCP_TOKEN: token } },

    // These go through the plain routes, to see what a client has really done.
    async create(task) {
      const response = await request("", { method: "POST", body: JSON.stringify(task) });
      assert.equal(response.status, 201);
      return response.json();
    },
    async get(id) {
      const response = await request(`/${id}`);
      return response.status === 404 ? null : response.json();
    },

    async [Symbol.asyncDispose]() {
      child.kill();
      await closed;
      await rm(dir, { recursive: true });
    },
  };
}
