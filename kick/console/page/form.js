// A form for a JSON Schema. It checks no rule, so that the app's own refusals can be seen.
// Each control has read(), which gives undefined for what is left out.
import { fill, h, toggle } from "./dom.js";
import { parse, tryParse } from "./json.js";

const typeOf = (schema) => [schema.type].flat().find((type) => type !== "null");
const isScalar = (schema) => ["string", "integer", "number", "boolean"].includes(typeOf(schema ?? {}));
const scalar = (schema, text) => (typeOf(schema) === "string" ? text : (tryParse(text) ?? text));
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function placeholder(schema) {
  if (schema.default !== undefined) return `default: ${asText(schema.default)}`;
  return schema.examples?.length ? `such as ${asText(schema.examples[0])}` : schema.format;
}

function readJSON(name, text) {
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`${name}: not JSON (${error.message})`);
  }
}

function choice(name, schema, values) {
  const element = h("select", { name }, h("option", {}, placeholder(schema) ?? "left out"), values.map((value) => h("option", {}, asText(value))));
  return { element, read: () => values[element.selectedIndex - 1] };
}

function file(name) {
  const element = h("input", { name, type: "file" });
  const encode = (blob) => new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",").pop()), onerror: () => reject(reader.error) });
    reader.readAsDataURL(blob);
  });
  return { element, read: () => element.files[0] && encode(element.files[0]) };
}

function typed(element, convert) {
  return { element, read: () => (element.value === "" ? undefined : convert(element.value)) };
}

function control(name, schema) {
  if (schema.enum) return choice(name, schema, schema.enum);
  if (schema.oneOf?.every((option) => "const" in option)) return choice(name, schema, schema.oneOf.map((option) => option.const));
  if (typeOf(schema) === "boolean") return choice(name, schema, [true, false]);
  if (schema.contentEncoding === "base64") return file(name);
  if (isScalar(schema)) {
    const type = schema.format === "password" ? "password" : "text";
    return typed(h("input", { name, type, placeholder: placeholder(schema), autocomplete: "off" }), (text) => scalar(schema, text));
  }
  if (typeOf(schema) === "array" && isScalar(schema.items)) {
    const hint = "one on each line" + (schema.items.enum ? `, of: ${schema.items.enum.join(", ")}` : "");
    return typed(h("textarea", { name, rows: 2, placeholder: hint }), (text) => text.split("\n").filter(Boolean).map((line) => scalar(schema.items, line)));
  }
  return typed(h("textarea", { name, rows: 3, placeholder: "JSON", spellcheck: "false" }), (text) => readJSON(name, text));
}

function members(schema, prefix) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, member]) => {
    const required = schema.required?.includes(name);
    const title = h("span.title", {}, h("b", {}, name), h("span.hint", {}, typeOf(member)), required && h("span.required", {}, "required"));
    const hint = member.description && h("span.hint", {}, member.description);
    if (member.properties) {
      const inner = members(member, `${prefix}${name}.`);
      const read = () => inner.read().then((value) => (required || Object.keys(value).length ? value : undefined));
      return { name, required, read, element: h("fieldset", {}, h("legend", {}, title), hint, inner.element) };
    }
    const { element, read } = control(prefix + name, member);
    return { name, required, read, element: h("label.field", {}, title, element, hint) };
  });
  fields.sort((a, b) => !!b.required - !!a.required);
  const read = async () => {
    const entries = await Promise.all(fields.map(async (field) => [field.name, await field.read()]));
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
  return { element: h("div.fields", {}, fields.map((field) => field.element)), read };
}

// schemaForm also offers the whole value as JSON, for what no field can say: "", null, an unknown member.
export function schemaForm(schema) {
  const fields = members(schema, "");
  const whole = h("textarea", { rows: 8, spellcheck: "false", "aria-label": "Arguments as JSON" });
  const element = h("div", {}, fields.element);
  const [raw, rawLabel] = toggle("Edit as JSON", async () => {
    if (raw.checked) whole.value = JSON.stringify(await fields.read().catch(() => ({})), null, 2);
    fill(element, raw.checked ? whole : fields.element);
  });
  return { element, switcher: rawLabel, read: async () => (raw.checked ? readJSON("the arguments", whole.value) : fields.read()) };
}
