import { h } from "./dom.js";

// parse keeps the digits of an integer that a JavaScript number would round.
export const parse = (text) =>
  JSON.parse(text, (_, value, context) => (Number.isInteger(value) && !Number.isSafeInteger(value) && JSON.rawJSON ? JSON.rawJSON(context.source) : value));

// tryParse returns undefined for text that is not JSON.
export function tryParse(text) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

const token = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;
const longestColoured = 100_000;

export function showJSON(value) {
  const text = JSON.stringify(value, null, 2);
  if (text.length > longestColoured) return h("pre", {}, text);
  const sort = (part) => (part.endsWith(":") ? "key" : part.startsWith('"') ? "string" : "literal");
  return h("pre", {}, text.split(token).map((part, i) => (i % 2 ? h(`span.${sort(part)}`, {}, part) : part)));
}

export function showText(text) {
  const value = tryParse(text);
  return value && typeof value === "object" ? showJSON(value) : h("pre", {}, text);
}
