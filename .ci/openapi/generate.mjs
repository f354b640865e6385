// Generates types from each document, then compiles and runs the calls in client.ts with them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

import openapiTS, { astToString } from "openapi-typescript";

import { check } from "../harness/suite.mjs";

export async function checkClient(apps) {
  mkdirSync("generated", { recursive: true });
  for (const { name, document } of Object.values(apps)) {
    await check(`${name}: openapi-typescript generates a client`, async () => {
      // Left to itself it would make a request's member required for having a default.
      writeFileSync(`generated/${name}.ts`, astToString(await openapiTS(structuredClone(document), { defaultNonNullable: false })));
    });
  }
  await check("calls compile under strict, and wrong ones do not", () => {
    const flags = "--strict --module nodenext --target es2022 --rootDir . --outDir generated/js client.ts".split(" ");
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], { stdio: "inherit" });
  });
  for (const { name, url, tokens } of Object.values(apps)) {
    await check(`${name}: the generated client's calls work`, async () => (await import("./generated/js/client.js"))[name](url, tokens?.writer));
  }
}
