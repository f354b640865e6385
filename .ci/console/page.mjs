// Uses the console as a developer would.
import assert from "node:assert/strict";

import { photograph } from "../harness/browser.mjs";
import { check } from "../harness/suite.mjs";

const markup = `<img src="/marked-up.png"><script>document.title="ran"</script>`;

export async function checkPage(page, app) {
  const view = page.locator("section:not([hidden])");
  const ui = {
    page, view,
    card: (title) => view.locator(".card", { has: page.locator("h3", { hasText: title }) }),
    choose: (text) => view.locator(".row", { hasText: text }).first().click(),
    async open(name) {
      await page.locator("nav").getByText(name).click();
      await page.locator(`[data-view=${name.toLowerCase()}]`).waitFor();
    },
    async portrait(name) {
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        await photograph(page, `${name}-${colorScheme}`);
      }
    },
  };
  await page.goto(app.url + "/_kick");
  for (const group of [routes, tools, calls, services, wholePage]) await group(ui, app);
}

async function routes({ view, card, choose, portrait }) {
  await check("a route shows its scopes, its tool and its pipeline in order", async () => {
    await choose(/^POST\/api\/v1\/taskstool$/);
    assert.match(await card("Route").innerText(), /create_task[^]*tasks:write/);
    assert.match(await card("Pipeline").innerText(), /timeout[^]*auth\.Caller[^]*scopes[^]*CreateTask[^]*Create\b/);
    await portrait("routes");
  });
  await check("Kick's own routes are listed on request, with their flags", async () => {
    await view.getByLabel("Filter routes").fill("health/live");
    await view.getByText("No routes to show.").waitFor();
    await view.getByLabel("Kick's own").check();
    assert.match(await card("Route").innerText(), /kick\.builtin/);
  });
}

async function tools({ view, card, open, choose, portrait }, { tokens }) {
  const result = card("Result");
  const callAs = (token) => view.getByLabel("Credential", { exact: true }).fill(token);
  const pick = async (name) => (await choose(name), view.locator("h2", { hasText: name }).waitFor());
  const press = async (button, verdict) => {
    const earlier = await view.locator(".result > *").elementHandles();
    await view.getByRole("button", { name: button, exact: true }).click();
    for (const element of earlier) await element.waitForElementState("hidden");
    await result.locator("h3 .chip", { hasText: verdict }).waitFor();
    return result.innerText();
  };
  const call = async (fields, verdict) => {
    for (const [name, value] of Object.entries(fields)) await view.locator(`[name=${name}]`).fill(value);
    return press("Call", verdict);
  };

  await check("a tool is shown as tools/list gives it", async () => {
    await open("Tools");
    await pick("create_task");
    const definition = JSON.parse(await card("As a model sees it").locator("pre").innerText());
    assert.deepEqual([definition.name, definition.inputSchema.required], ["create_task", ["title"]]);
  });
  await check("the gate refuses a call with no credential", async () => assert.match(await call({ title: "Buy tea" }, "401"), /needs a credential/));
  await check("the gate refuses a caller who lacks the scope", async () => {
    await callAs(tokens.reader);
    assert.match(await call({}, "403"), /tasks:write/);
  });
  await check("the form sends strings, numbers and lists", async () => {
    await callAs(tokens.writer);
    assert.match(await call({ priority: "4", tags: "home\nshop" }, "ok"), /"Buy tea"[^]*"priority": 4[^]*"home",\s+"shop"/);
    await view.getByText(/This caller sees (\d+) of \1 tools/).waitFor();
    await portrait("tools");
  });
  await check("the route's own rules refuse a bad argument", async () => assert.match(await call({ priority: "9" }, "tool error"), /priority/));
  await check("markup in a result stays text", async () => {
    assert.ok((await call({ title: markup, priority: "" }, "ok")).includes(JSON.stringify(markup)));
  });
  await check("arguments can be edited as JSON", async () => {
    await view.getByLabel("Edit as JSON").check();
    await view.getByLabel("Arguments as JSON").fill(`{"titel": "x"}`);
    assert.match(await call({}, "tool error"), /titel/);
    await view.getByLabel("Arguments as JSON").fill("{");
    await view.getByRole("button", { name: "Call", exact: true }).click();
    await result.getByText("not JSON").waitFor();
  });
  await check("another host is another tenant", async () => {
    await pick("get_task");
    await view.getByLabel("Host", { exact: true }).fill("acme.example");
    await call({ id: "1" }, "tool error");
    await view.getByLabel("Host", { exact: true }).fill("");
    assert.match(await call({}, "ok"), /Buy tea/);
  });
  await check("a large integer keeps its digits", async () => {
    await call({ id: "9007199254740993" }, "tool error");
    await open("Calls");
    await card("Inner request").getByText("/api/v1/tasks/9007199254740993").waitFor();
    await card(/^Request/).getByText("9007199254740993").waitFor();
    await open("Tools");
  });
  await check("a file is sent as base64", async () => {
    await pick("attach_file");
    await view.locator("input[type=file]").setInputFiles({ name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
    assert.match(await call({ id: "1" }, "ok"), /"size": 5/);
  });
  await check("a tool's question is put, and the call goes on with the answer", async () => {
    await pick("update_task");
    await view.locator("[name=done]").selectOption("true");
    await call({ id: "2" }, "ok");
    await pick("delete_done_tasks");
    await view.getByRole("button", { name: "Call", exact: true }).click();
    assert.match(await card("The tool asks").innerText(), /<img src=/);
    await view.locator("[name=confirm]").selectOption("true");
    assert.match(await press("Accept", "ok"), /"deleted": \[\s+2\s+\]/);
  });
  await check("a custom tool can be called", async () => {
    await pick("duplicate_task");
    assert.match(await call({ id: "1" }, "ok"), /Buy tea/);
  });
}

async function calls({ view, card, open, choose, portrait }, { url, tokens }) {
  await check("a call shows its inner requests and their timing", async () => {
    await open("Calls");
    await choose("tools/call duplicate_task");
    await card("Timing").getByText("201").waitFor();
    assert.match(await card("Timing").innerText(), /duplicate_task[^]*GET\s+\/api\/v1\/tasks\/1\s+200\s+[\d.]+ m?s\s+POST\s+\/api\/v1\/tasks\s+201/);
    await portrait("calls");
  });
  await check("a call that never reached its route is not listed as a success", () => view.locator(".row", { hasText: /create_task.*not run/ }).waitFor());
  await check("a request from outside appears at once, as text, with its credential masked", async () => {
    await fetch(`${url}/api/v1/tasks?q=${encodeURIComponent(markup)}&tag=${tokens.writer}`, { headers: { Authorization: `Bearer ${tokens.writer}`, "X-Note": markup } });
    await choose(markup);
    await view.getByText("Headers").click();
    const text = await card("Request").innerText();
    for (const part of ["Bearer [redacted]", "tag=[redacted]", markup, "ada"]) assert.ok(text.includes(part), text);
  });
}

async function services({ view, card, open, portrait }) {
  await check("the graph draws each service right of what it needs", async () => {
    await open("Services");
    const node = (name) => view.getByRole("button", { name, exact: true });
    const [settings, directory] = [await node("config.Settings").boundingBox(), await node("*tenant.Directory").boundingBox()];
    assert.ok(settings.x + settings.width < directory.x);
    await portrait("services");
    await node("*tenant.Directory").click();
    assert.match(await card(/^Service$/).innerText(), /NewDirectory[^]*Needs\s+config\.Settings/);
    assert.ok((await view.locator(".edge.lit").count()) > 0);
  });
}

async function wholePage({ page, view, open }, { url, tokens, stop, restart }) {
  await check("no credential is in the page or its storage, and no markup took effect", async () => {
    const kept = (await page.content()) + page.url() + JSON.stringify(await page.context().storageState());
    for (const token of Object.values(tokens)) assert.ok(!kept.includes(token));
    assert.deepEqual([await page.title(), await page.locator("main img, main script").count()], ["Kick console", 0]);
  });
  await check("the page follows the system's light or dark", async () => {
    const background = async (colorScheme) => (await page.emulateMedia({ colorScheme }), page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    assert.notEqual(await background("dark"), await background("light"));
  });
  await check("the page lets the app stop, and finds it again", async () => {
    await open("Calls");
    await stop();
    await page.locator("#state", { hasText: "reconnecting" }).waitFor();
    await restart();
    await fetch(url + "/after-restart");
    await view.locator(".row", { hasText: "/after-restart" }).waitFor();
    assert.equal(await view.locator(".row").count(), 1);
  });
}
