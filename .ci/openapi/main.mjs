// Starts both apps on loopback, and runs every check against them.
import { join } from "node:path";

import { start, suite } from "../harness/suite.mjs";
import { checkClient } from "./generate.mjs";
import { checkPage } from "./page.mjs";
import { checkResponses } from "./responses.mjs";

async function documented(name, env) {
  const { url } = await start(name, env);
  const response = await fetch(url + "/openapi.json");
  if (!response.ok) throw new Error(`${name} answers ${response.status} at /openapi.json`);
  return { name, url, document: await response.json() };
}

await suite(async () => {
  const tokens = { reader: "reader-token", writer: "writer-token", admin: "admin-token" };
  const taskapi = await documented("taskapi", {
    DATABASE_URL: join(process.env.WORK, "tasks.db"),
    TASKAPI_TOKENS: `ada/read:${tokens.reader},ada:${tokens.writer},root/admin:${tokens.admin}`,
  });
  const apps = { taskapi: { ...taskapi, tokens }, fixture: await documented("fixture") };
  for (const group of [checkResponses, checkClient, checkPage]) await group(apps);
});
