// Starts taskapi in each mode, and runs every check against it.
import { join } from "node:path";

import { chromium } from "playwright-core";

import { browse } from "../harness/browser.mjs";
import { start, suite } from "../harness/suite.mjs";
import { checkAccess } from "./access.mjs";
import { checkPage } from "./page.mjs";

const tokens = { reader: "reader-token", writer: "writer-token" };
const taskapi = (name, env) =>
  start("taskapi", { DATABASE_URL: join(process.env.WORK, name + ".db"), TASKAPI_TOKENS: `ada/read:${tokens.reader},ada:${tokens.writer}`, ...env });

await suite(async () => {
  // Its CORS policy allows every site, which must not open the console to them.
  const develop = (env) => taskapi("development", { KICK_ENV: "development", TASKAPI_ORIGINS: "*", ...env });
  const [development, production] = [await develop(), await taskapi("production")];
  const restart = () => develop({ PORT: new URL(development.url).port });
  await browse(chromium, { width: 1280, height: 800 }, async (context) => {
    context.setDefaultTimeout(20_000);
    await checkAccess(await context.newPage(), development, production, tokens);
    await checkPage(await context.newPage(), { ...development, restart, tokens });
  });
});
