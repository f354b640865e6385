// The MCP Inspector's CLI, behind the methods that the checks use. Each is one run of it.
import { execFile } from "node:child_process";
import { join } from "node:path";

const cli = join(import.meta.dirname, "node_modules/.bin/mcp-inspector");

export function inspector(service, kind, version) {
  const target = kind === "http"
    ? [service.http.url, "--transport", "http", "--stored-auth-only", "--header", `Authorization: ${service.http.headers.Authorization}`]
    : [service.stdio.command, ...Object.entries(service.stdio.env).flatMap(([name, value]) => ["-e", `${name}=${value}`])];
  const era = version >= "2026" ? "modern" : "legacy"; // neither falls back to the other

  // A tool's error also sets the exit status, so only that may fail and still give a result.
  const run = (...args) => new Promise((resolve, reject) => {
    const options = { env: { PATH: process.env.PATH, HOME: service.dir }, timeout: 50_000 }; // not the user's own settings
    execFile(process.execPath, [cli, "--cli", ...target, "--protocol-era", era, "--quiet", ...args], options, (error, stdout) => {
      try {
        const result = JSON.parse(stdout);
        error && !result.isError ? reject(error) : resolve(result);
      } catch (notJSON) {
        reject(error ?? notJSON);
      }
    });
  });
  return {
    listTools: () => run("--method", "tools/list", "--strict"), // fails on a schema that some clients cannot take
    call: (name, args) => run("--method", "tools/call", "--tool-name", name, "--tool-args-json", JSON.stringify(args)),
    read: (uri) => run("--method", "resources/read", "--uri", uri),
    [Symbol.dispose]() {},
  };
}
