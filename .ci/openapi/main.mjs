// Starts both apps on loopback, and runs every check against them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { checkClient } from "./generate.mjs";
import { checkPage } from "./page.mjs";
import { checkResponses } from "./responses.mjs";

const children = [];

async function start(name, env) {
  const child = spawn(join(process.env.WORK, name), { env: { HOST: "127.0.0.1", PORT: "0", ...env }, stdio: ["ignore", "ignore", "pipe"] });
  children.push(child);
  const url = await new Promise((resolve, reject) => {
    let log = "";
    createInterface(child.stderr).on("line", (line) => {
      log += line + "\n";
      const found = /listening.*(http:\/\/127\.0\.0\.1:\d+)/.exec(line);
      if (found) resolve(found[1]);
    });
    child.on("error", reject).on("close", () => reject(new Error(`${name} stopped:\n${log}`)));
    setTimeout(() => reject(new Error(`${name} did not listen:\n${log}`)), 60_000).unref();
  });
  const response = await fetch(url + "/openapi.json");
  if (!response.ok) throw new Error(`${name} answers ${response.status} at /openapi.json`);
  return { name, url, document: await response.json() };
}

let passed = 0;
let failed = 0;

async function check(name, run) {
  try {
    await run();
    passed++;
    console.log(`ok    ${name}`);
  } catch (error) {
    failed++;
    console.log(`FAIL  ${name}\n${error.stack}`);
  }
}

try {
  const tokens = { reader: "reader-token", writer: "writer-token", admin: "admin-token" };
  const taskapi = await start("taskapi", {
    DATABASE_URL: join(process.env.WORK, "tasks.db"),
    TASKAPI_TOKENS: `ada/read:${tokens.reader},ada:${tokens.writer},root/admin:${tokens.admin}`,
  });
  const apps = { taskapi: { ...taskapi, tokens }, fixture: await start("fixture") };
  for (const group of [checkResponses, checkClient, checkPage]) await group(check, apps);
} catch (error) {
  await check("setting up", () => Promise.reject(error));
} finally {
  await Promise.all(children.filter((child) => child.kill()).map((child) => once(child, "exit")));
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
