// Counts checks, and starts the programs in $WORK on loopback for them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

const children = [];
let passed = 0;
let failed = 0;

const stop = async (child) => child.kill() && (await once(child, "exit"));

// start returns the program's URL, what it has written so far, and a way to stop it early.
export async function start(name, env) {
  const child = spawn(join(process.env.WORK, name), { env: { HOST: "127.0.0.1", PORT: "0", ...env }, stdio: ["ignore", "ignore", "pipe"] });
  children.push(child);
  let log = "";
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      log += line + "\n";
      const found = /listening.*(http:\/\/127\.0\.0\.1:\d+)/.exec(line);
      if (found) resolve(found[1]);
    });
    child.on("error", reject).on("close", () => reject(new Error(`${name} stopped:\n${log}`)));
    setTimeout(() => reject(new Error(`${name} did not listen:\n${log}`)), 60_000).unref();
  });
  return { url, log: () => log, stop: () => stop(child) };
}

export async function check(name, run) {
  try {
    await run();
    passed++;
    console.log(`ok    ${name}`);
  } catch (error) {
    failed++;
    console.log(`FAIL  ${name}\n${error.stack}`);
  }
}

// suite runs all the checks, stops the programs, and prints the count.
export async function suite(run) {
  try {
    await run();
  } catch (error) {
    await check("setting up", () => Promise.reject(error));
  } finally {
    await Promise.all(children.map(stop));
  }
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed ? 1 : 0;
}
