// Who gets the console, over a real socket and from another origin's page.
import assert from "node:assert/strict";
import { get } from "node:http";

import { check } from "../harness/suite.mjs";

// fetch would not send a Host of our choosing.
const statusOf = (url, headers) => new Promise((resolve, reject) => get(url, { headers }, (response) => resolve(response.resume().statusCode)).on("error", reject));

export async function checkAccess(page, development, production, tokens) {
  const url = development.url + "/_kick";
  await check("production has no console", async () => {
    assert.equal(await statusOf(production.url + "/_kick"), 404);
    assert.doesNotMatch(production.log(), /Console|console is on/);
  });
  await check("development has one, and the banner names it", async () => {
    assert.equal(await statusOf(url), 200);
    assert.ok(development.log().includes(`Console   ${url}\n`), development.log());
  });
  await check("another host name gets none", async () => assert.equal(await statusOf(url, { Host: "tasks.example" }), 404));
  await check("a proxy's caller gets none", async () => assert.equal(await statusOf(url, { "X-Forwarded-For": "127.0.0.1" }), 404));
  await check("another origin's page can neither read it nor call through it", async () => {
    await page.goto(production.url + "/health/live");
    const order = { authorization: `Bearer ${tokens.writer}`, method: "tools/call", params: { name: "create_task", arguments: { title: "Forged" } } };
    const read = await page.evaluate(async ([url, body]) => {
      const attempt = (path, init) => fetch(url + path, init).then((response) => response.ok, () => false);
      const headers = { "Kick-Console": "1" };
      return [await attempt("/api/app"), await attempt("/api/app", { headers }),
        await attempt("/api/mcp", { method: "POST", body, headers }), await attempt("/api/mcp", { method: "POST", body, mode: "no-cors" })];
    }, [url, JSON.stringify(order)]);
    assert.deepEqual(read, [false, false, false, false]);
    const tasks = await fetch(development.url + "/api/v1/tasks", { headers: { Authorization: order.authorization } });
    assert.deepEqual((await tasks.json()).data, []);
  });
  await page.close();
}
