// Generates types from each document, then type-checks and runs the calls in client.ts with them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

import openapiTS, { astToString } from "openapi-typescript";

import { check } from "../harness/suite.mjs";
import * as calls from "./client.ts";

export async function checkClient(apps) {
  mkdirSync("generated", { recursive: true });
  for (const { name, document } of Object.values(apps)) {
    await check(`${name}: openapi-typescript generates a client`, async () => {
      // Left to itself it would make a request's member required for having a default.
      writeFileSync(`generated/${name}.ts`, astToString(await openapiTS(structuredClone(document), { defaultNonNullable: false })));
    });
  }
  await check("calls compile under strict, and wrong ones do not", () => {
    // The package named typescript is 5.x, whose compiler API openapi-typescript needs.
    const flags = "--strict --noEmit --module nodenext client.ts".split(" ");
    execFileSync(process.execPath, ["node_modules/typescript-latest/bin/tsc", ...flags], { stdio: "inherit" });
  });
  for (const { name, url, tokens } of Object.values(apps)) {
    await check(`${name}: the generated client's calls work`, () => calls[name](url, tokens?.writer));
  }
}
