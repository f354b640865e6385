// Counts the scenarios that passed, from the checks that the suite saved under the given folder.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const required = 67;
// The suite runs these without scoring them. Here they must pass too.
const unscored = {
  "2025-11-25": ["server-session-lifecycle", "json-schema-2020-12"],
  "2026-07-28": ["json-schema-2020-12", "http-header-validation", "http-custom-header-server-validation"],
};

function requiredOf(revision) {
  const file = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance/requirements", `${revision}.yaml`);
  return readFileSync(file, "utf8").match(/^server:\n((?: +- .+\n)+)/m)[1].match(/(?<=- )\S+/g);
}

// A scenario passes if it checked something, and nothing failed or drew a warning.
function passed(revision, scenario) {
  const results = join(process.argv[2], revision);
  const name = new RegExp(`^server-${scenario}-\\d{4}-\\d\\d-\\d\\dT`);
  const folder = existsSync(results) && readdirSync(results).find((entry) => name.test(entry));
  const checks = folder ? JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8")) : [];
  const faults = checks.filter((check) => check.status === "FAILURE" || check.status === "WARNING");
  for (const fault of faults) console.log(`${revision} ${scenario}: ${fault.status} ${fault.id}: ${fault.errorMessage}`);
  const checked = checks.some((check) => check.status === "SUCCESS");
  if (!checked) console.log(`${revision} ${scenario}: no check succeeded`);
  return checked && faults.length === 0;
}

function score(label, scenariosOf) {
  const results = Object.keys(unscored).flatMap((revision) => scenariosOf(revision).map((scenario) => passed(revision, scenario)));
  const count = results.filter(Boolean).length;
  console.log(`${label}: ${count} of ${results.length}`);
  if (count < results.length) process.exitCode = 1;
  return results.length;
}

score("unscored header, JSON Schema and session scenarios", (revision) => unscored[revision]);
if (score("required scenarios", requiredOf) !== required) {
  console.log(`the suite should have ${required} required scenarios`);
  process.exitCode = 1;
}
