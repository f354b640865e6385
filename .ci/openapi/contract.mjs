// Makes calls, and holds each answer to what the document says of it.
import assert from "node:assert/strict";

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

export class Contract {
  #ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
  #called = new Set();

  constructor({ url, document }) {
    Object.assign(this, { url, document });
    this.#ajv.addSchema(document, "document");
  }

  // faults returns what is wrong with value under the schema that keys lead to, or "".
  faults(keys, value) {
    const pointer = keys.map((key) => encodeURIComponent(String(key).replaceAll("/", "~1"))).join("/");
    const validate = this.#ajv.getSchema(`document#/${pointer}`);
    return validate(value) ? "" : this.#ajv.errorsText(validate.errors);
  }

  // call wants status to be listed by number.
  async call(method, template, status, { path = template, token, json, body, headers = {} } = {}) {
    const operation = this.document.paths[template]?.[method];
    assert.ok(operation, `the document lacks ${method} ${template}`);
    if (token) headers.Authorization = `Bearer ${token}`;
    if (json !== undefined) {
      [body, headers["Content-Type"]] = [JSON.stringify(json), "application/json"];
      const faults = this.faults(["paths", template, method, "requestBody", "content", "application/json", "schema"], json);
      assert.equal(faults !== "", status === 422, `the schema and the app disagree about ${body}: ${faults}`);
    }
    const response = await fetch(this.url + path, { method: method.toUpperCase(), headers, body, redirect: "manual" });
    const text = await response.text();
    assert.equal(response.status, status, text);
    if (status < 400) this.#called.add(operation);

    const described = operation.responses[status];
    assert.ok(described, `${status} is not listed`);
    for (const name of Object.keys(described.headers ?? {})) assert.ok(response.headers.has(name), `${name} is missing`);
    if (!described.content) return assert.equal(text, "");
    if (described.content["*/*"]) return text;
    const [type] = response.headers.get("Content-Type").split(";");
    assert.ok(described.content[type], `${type} is not listed`);
    const value = type.endsWith("json") ? JSON.parse(text) : text;
    assert.equal(this.faults(["paths", template, method, "responses", status, "content", type, "schema"], value), "");
    return value;
  }

  uncalled() {
    return Object.values(this.document.paths).flatMap(Object.values).filter((o) => !this.#called.has(o)).map((o) => o.operationId);
  }
}
