// The documents against OpenAPI's own schema, and real responses against the documents.
import assert from "node:assert/strict";

import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";

import { check } from "../harness/suite.mjs";
import { Contract } from "./contract.mjs";

export async function checkResponses(apps) {
  for (const { name, document } of Object.values(apps)) {
    await check(`${name}: the document is valid OpenAPI 3.1`, async () => {
      const validator = new Validator();
      assert.deepEqual(await validator.validate(structuredClone(document)), { valid: true });
      assert.equal(validator.version, "3.1");
      const ajv = new Ajv(); // OpenAPI's schema does not look inside schemas
      for (const schema of Object.values(document.components.schemas)) assert.ok(ajv.validateSchema(schema), ajv.errorsText());
    });
  }
  await taskapi(apps.taskapi);
  await fixture(apps.fixture);
}

function caller(app) {
  const contract = new Contract(app);
  const call = async (method, template, status, options = {}) => {
    let value;
    const path = options.path && "/api/v1" + options.path;
    await check(`${app.name}: ${method} ${options.path ?? template} gives the ${status} that is described`, async () => {
      value = await contract.call(method, "/api/v1" + template, status, { token: app.tokens?.writer, ...options, path });
    });
    return value;
  };
  return { contract, call };
}

function upload(content) {
  const body = new FormData();
  body.set("file", new File([content], "note.txt"));
  return { body };
}

async function taskapi(app) {
  const { contract, call } = caller(app);
  const json = () => ({ "Content-Type": "application/json" });
  const task = await call("post", "/tasks", 201, { json: { title: "Write", tags: ["a"], due: "2030-01-02" } });
  const path = `/tasks/${task?.id}`;
  await call("post", "/tasks", 400, { body: "{", headers: json() });
  await call("post", "/tasks", 401, { json: { title: "x" }, token: "unknown" });
  await call("post", "/tasks", 403, { json: { title: "x" }, token: app.tokens.reader });
  await call("post", "/tasks", 413, { body: " ".repeat(2 ** 20 + 1), headers: json() });
  await call("post", "/tasks", 415, { body: "title=x" });
  for (const wrong of [{}, { title: "" }, { title: "x", priority: 6 }, { title: "x", tags: ["a", "a"] }, { title: "x", due: "soon" }, { title: "x", more: 1 }]) {
    await call("post", "/tasks", 422, { json: wrong });
  }
  await call("get", "/tasks", 200);
  await call("get", "/tasks", 400, { path: "/tasks?tag=%zz" });
  await call("get", "/tasks", 422, { path: "/tasks?limit=0" });
  await call("get", "/tasks/{id}", 200, { path });
  await call("get", "/tasks/{id}", 422, { path: "/tasks/first" });
  await call("patch", "/tasks/{id}", 200, { path, json: { due: null } });
  await call("patch", "/tasks/{id}", 412, { path, json: { done: true }, headers: { "If-Match": `"${task?.etag}"` } });
  await call("get", "/tasks", 200, { path: "/tasks?q=write&sort=-due&min_priority=1" });
  const files = { path: path + "/attachments" };
  const file = { path: `${files.path}/${(await call("post", "/tasks/{id}/attachments", 201, { ...files, ...upload("hello") }))?.id}` };
  await call("post", "/tasks/{id}/attachments", 415, { ...files, ...upload("<html></html>") });
  await call("get", "/tasks/{id}/attachments", 200, files);
  await call("get", "/tasks/{id}/attachments/{attachment}", 200, file);
  await call("delete", "/tasks/{id}/attachments/{attachment}", 204, file);
  await call("get", "/tasks/{id}/attachments/{attachment}", 404, file);
  await call("get", "/admin/stats", 200, { token: app.tokens.admin });
  await call("get", "/admin/stats", 403);
  await call("post", "/tasks/delete-done", 200);
  await call("delete", "/tasks/{id}", 204, { path });
  await call("get", "/tasks/{id}", 404, { path });
  await check("taskapi: a response that breaks its schema is noticed", () => {
    assert.notEqual(contract.faults(["components", "schemas", "Task"], { ...task, tags: null }), "");
  });
}

async function fixture(app) {
  const { contract, call } = caller(app);
  const tree = { name: "a", children: [{ name: "b", parent: { name: "c" }, seen: "2030-01-02T03:04:05Z" }] };
  await call("post", "/nodes", 200, { json: tree });
  await call("post", "/nodes", 422, { json: { name: "a", children: [{ name: "b", more: 1 }] } });
  await call("put", "/nodes", 200, { json: { items: [{ ...tree, more: 1 }] } });
  await call("get", "/sources/{id}/{path}", 200, { path: `/sources/1/a%2Fb?tag=x&tag=y&near={"name":"n"}`, headers: { "X-Key": "k" } });
  await call("post", "/form", 200, { body: new URLSearchParams({ name: "a" }) });
  await call("post", "/form", 415, { body: "text" });
  await call("post", "/bytes", 200, { body: "abc" });
  await call("post", "/upload", 200, upload("hello"));
  await call("post", "/upload", 422, { body: new FormData() });
  await call("get", "/versioned", 200);
  await call("get", "/versioned", 304, { headers: { "If-None-Match": `"1"` } });
  await call("get", "/versioned", 412, { headers: { "If-Match": `"0"` } });
  await call("get", "/text", 200);
  await call("get", "/away", 303);
  await call("get", "/raw", 202);
  await call("get", "/file", 200);
  await call("get", "/file", 206, { headers: { Range: "bytes=0-2" } });
  await call("get", "/file", 304, { headers: { "If-Modified-Since": new Date().toUTCString() } });
  await call("get", "/file", 412, { headers: { "If-Match": `"other"` } });
  await call("get", "/file", 416, { headers: { Range: "bytes=100-" } });
  await call("get", "/me", 200, { token: "issued" });
  await call("get", "/me", 401);
  const events = await call("get", "/events", 200);
  await check("fixture: an event's data is as described", () => {
    const keys = "paths /api/v1/events get responses 200 content text/event-stream x-itemSchema properties data contentSchema".split(" ");
    assert.equal(contract.faults(keys, JSON.parse(/^data: ?(.*)$/m.exec(events)[1])), "");
  });
  await check("fixture: every operation was called", () => assert.deepEqual(contract.uncalled(), []));
}
