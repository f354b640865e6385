// Usage: node main.js PATH_TO_TASKAPI
// Runs each client over each transport, in each era that it speaks.
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { check, suite } from "../harness/suite.mjs";
import { libraryChecks, sharedChecks } from "./checks.js";
import { inspector } from "./inspector.js";
import { clientV2, sdkV1 } from "./libraries.js";
import { startService } from "./service.js";

if (process.argv.length !== 3) {
  console.error("usage: node main.js PATH_TO_TASKAPI");
  process.exit(2);
}

const clients = [
  ["client 2.x", clientV2, ["2026-07-28", "2025-11-25"], { ...sharedChecks, ...libraryChecks }],
  ["sdk 1.x", sdkV1, ["2025-11-25"], { ...sharedChecks, ...libraryChecks }],
  ["inspector", inspector, ["2026-07-28", "2025-11-25"], sharedChecks],
];

const timeout = () => delay(60_000, undefined, { ref: false }).then(() => Promise.reject(new Error("no result in a minute")));
const attempt = (name, run) => check(name, () => Promise.race([run(), timeout()]));

await suite(async () => {
  await using service = await startService(resolve(process.argv[2]));
  for (const [name, connect, versions, checks] of clients) {
    for (const version of versions) {
      for (const transport of ["http", "stdio"]) {
        for (const [what, run] of Object.entries(checks)) {
          await attempt(`${name}, ${version}, ${transport}: ${what}`, async () => {
            await using client = await connect(service, transport, version);
            await run(client, service);
          });
        }
      }
    }
  }
});
process.exit(); // a check that timed out may have left its client open
