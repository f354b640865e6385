// What each client must be able to do. A check gets a fresh connection, and makes its own tasks.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

const yes = { action: "accept", content: { confirm: true } };

export const sharedChecks = {
  async "lists the tools"(client) {
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name).sort(), [
      "attach_file", "create_task", "delete_attachment", "delete_done_tasks", "delete_task", "duplicate_task",
      "get_attachment", "get_task", "list_attachments", "list_tasks", "update_task",
    ]);
    const create = tools.find((tool) => tool.name === "create_task");
    assert.deepEqual(create.inputSchema.required, ["title"]);
    assert.ok(create.outputSchema.properties.id);
  },

  async "calls a tool"(client, service) {
    const { structuredContent: task } = await client.call("create_task", { title: "Café ☕", tags: ["a,b"] });
    assert.deepEqual(task, { id: task.id, title: "Café ☕", priority: 3, tags: ["a,b"], due: null, done: false, etag: task.etag });
    assert.deepEqual(await service.get(task.id), task);
  },

  async "fails a validation"(client) {
    const result = await client.call("create_task", { title: "" });
    assert.equal(result.isError, true);
    assert.equal(JSON.parse(result.content[0].text).errors[0].field, "title");
  },

  async "reads a resource"(client, service) {
    const task = await service.create({ title: "Read me" });
    const { contents } = await client.read(`tasks://${task.id}`);
    assert.equal(contents[0].mimeType, "application/json");
    assert.deepEqual(JSON.parse(contents[0].text), task);
  },
};

export const libraryChecks = {
  async "gets results that fit their output schemas"(client, service) {
    const tag = randomUUID();
    const call = async (name, args) => {
      const result = await client.call(name, args);
      assert.ok(!result.isError, JSON.stringify(result));
      return result.structuredContent;
    };
    assert.deepEqual((await call("list_tasks", { tag })).data, []);
    assert.deepEqual((await call("delete_done_tasks", { tag })).deleted, []);
    const { id } = await service.create({ title: "Bins", tags: [tag], due: "2027-01-04" });
    assert.equal((await call("get_task", { id })).due, "2027-01-04");
    assert.equal((await call("update_task", { id, clear: ["due"] })).due, null);
    const file = await call("attach_file", { id, file: btoa("green") });
    assert.deepEqual((await call("list_attachments", { id })).data, [file]);
    assert.equal((await client.call("get_attachment", { id, attachment: file.id })).content[0].text, "green");
    const copy = await call("duplicate_task", { id });
    await call("delete_task", { id });
    assert.deepEqual((await call("list_tasks", { tag })).data, [copy]);
  },

  async "answers a question"(client, service) {
    const tag = randomUUID();
    const task = await service.create({ title: "Finished", tags: [tag], done: true });
    const questions = [];
    client.answer = (question) => (questions.push(question.message), yes);
    const result = await client.call("delete_done_tasks", { tag });
    assert.deepEqual(result.structuredContent.deleted, [task.id]);
    assert.equal(questions.length, 1);
    assert.match(questions[0], /Finished/);
    assert.equal(await service.get(task.id), null);
  },

  // The call is cancelled while its question is open, and the yes comes too late. In 2025 the
  // server is holding the call then; in 2026 only the client is.
  async "cancels a call"(client, service) {
    const tag = randomUUID();
    const task = await service.create({ title: "Spared", tags: [tag], done: true });
    const cancel = new AbortController();
    const asked = Promise.withResolvers();
    const answer = Promise.withResolvers();
    client.answer = () => (asked.resolve(), answer.promise);

    const call = client.call("delete_done_tasks", { tag }, { signal: cancel.signal });
    await Promise.race([asked.promise, call]);
    cancel.abort(new Error("the user stopped it"));
    const rejected = assert.rejects(call, /the user stopped it/);
    await client.flush();
    answer.resolve(yes);
    await rejected;
    await client.flush();

    // A write queues behind any delete that is under way, where a read could overtake it.
    const after = await client.call("update_task", { id: task.id, done: true });
    assert.deepEqual(after.structuredContent, task);
    assert.deepEqual(await service.get(task.id), task);
  },
};
