// Drives the page in headless Chromium, as someone would who tries the API.
import assert from "node:assert/strict";

import { chromium } from "playwright-core";

import { browse, photograph } from "../harness/browser.mjs";
import { check } from "../harness/suite.mjs";

export async function checkPage({ taskapi, fixture }) {
  await browse(chromium, { width: 1200, height: 900 }, async (context) => {
    await withToken(await context.newPage(), taskapi);
    await withOAuth(await context.newPage(), fixture);
  });
}

async function open(page, method, path) {
  const block = page.locator(`.opblock-${method}`, { has: page.locator(`[data-path="/api/v1${path}"]`) });
  await block.locator(".opblock-summary-control").click();
  await block.getByRole("button", { name: "Execute" }).waitFor();
  return block;
}

async function execute(block, status, text) {
  await block.getByRole("button", { name: "Execute" }).click();
  const answer = block.locator(".live-responses-table tr.response");
  await answer.locator(".response-col_status", { hasText: new RegExp(`^${status}$`) }).waitFor();
  assert.match(await answer.locator(".highlight-code").innerText(), text);
}

async function withToken(page, { url, document, tokens }) {
  let create;
  await check("taskapi: the page lists every operation", async () => {
    await page.goto(url + "/docs");
    create = await open(page, "post", "/tasks");
    assert.equal(await page.locator(".opblock").count(), Object.values(document.paths).flatMap(Object.keys).length);
  });
  await check("taskapi: a request from the page is refused without a token", async () => {
    await create.locator("textarea").fill(`{"title": "From the <b>page</b>"}`);
    await execute(create, 401, /credential/);
  });
  await check("taskapi: a request from the page works once authorized", async () => {
    await page.locator(".btn.authorize").click();
    const dialog = page.locator(".modal-ux");
    await dialog.locator("input").fill(tokens.writer);
    await dialog.locator(".btn.authorize").click();
    await dialog.locator(".btn-done").click();
    await execute(create, 201, /From the <b>page<\/b>/);
    await photograph(page, "taskapi");
  });
}

async function withOAuth(page, { url, document }) {
  await check("fixture: titles and descriptions stay text", async () => {
    await page.goto(url + "/help/api");
    const block = await open(page, "post", "/nodes");
    assert.equal(await page.title(), document.info.title);
    assert.equal(await page.locator(".info__description").innerText(), document.info.description);
    assert.equal(await block.locator(".opblock-description").innerText(), document.info.description);
    const model = page.locator(".models article", { hasText: "NodeInput" }).first();
    await model.getByRole("button", { name: "Expand all" }).first().click();
    await model.getByText("A <name>, not *markup*").first().waitFor();
  });
  await check("fixture: a file can be uploaded from the page", async () => {
    const block = await open(page, "post", "/upload");
    await block.locator("input[type=file]").setInputFiles({ name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
    await execute(block, 200, /^5$/m);
  });
  await check("fixture: the page signs in with the issuer", async () => {
    await page.locator(".btn.authorize").click();
    const oauth = page.locator(".auth-container", { hasText: "authorization_code with PKCE" });
    await oauth.locator(".btn.authorize").click();
    await oauth.getByText("Logout").waitFor();
    await oauth.locator(".btn-done").click();
    await execute(await open(page, "get", "/me"), 200, /ada/);
    await photograph(page, "fixture");
  });
}
