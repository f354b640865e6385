// Headless Chromium, kept to loopback. Each suite brings playwright-core from its own packages.
import assert from "node:assert/strict";
import { join } from "node:path";

import { check } from "./suite.mjs";

const quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

// browse gives run a browser context, and then checks how its pages behaved. Markup that must
// stay text names an image with "marked" in its path.
export async function browse(chromium, viewport, run) {
  await using browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: quiet });
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(60_000);
  const asked = [];
  const complaints = [];
  context.on("request", (request) => asked.push(new URL(request.url())));
  await context.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  context.on("weberror", (error) => complaints.push(error.error().message));
  context.on("console", (message) => message.text().includes("Content Security Policy") && complaints.push(message.text()));

  await run(context);
  await check("the pages ask for nothing off loopback, and nothing that a user's text names", () => {
    assert.ok(asked.length > 0);
    assert.deepEqual(asked.filter((url) => url.hostname && url.hostname !== "127.0.0.1" || url.pathname.includes("marked")).map(String), []);
  });
  await check("the pages throw nothing, and keep to their policy", () => assert.deepEqual(complaints, []));
}

export async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, name + ".png"), fullPage: true });
}
