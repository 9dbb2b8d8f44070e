// JSON.parse rounds an integer past 2^53, such as a Steam id. Here such an integer becomes a string of its digits.

/** Every integer of up to 15 digits survives. */
const MAY_BE_LONG = /(?<![\d."])\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

function losesDigits(text: string): boolean {
  return LONG_INTEGER.test(text) && String(Number(text)) !== text;
}

/** `text` must be valid JSON. */
function quoteLongIntegers(text: string): string {
  if (!MAY_BE_LONG.test(text)) return text;
  return text.replace(STRING_OR_NUMBER, (token) => (losesDigits(token) ? `"${token}"` : token));
}

/** Like `JSON.parse`, but an integer that would lose digits is given as a string. */
export function parseJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  const quoted = quoteLongIntegers(text);
  return quoted === text ? rounded : JSON.parse(quoted);
}

/** Like `parseJson` within each `data`. Elsewhere a number stays one, so that a huge `score` is still valid. */
export function parseMessage(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  const quoted = quoteLongIntegers(text);
  if (quoted === text) return rounded;
  // A list and not recursion, since the sender chooses the depth.
  const pairs = [[rounded, JSON.parse(quoted)]];
  for (const [target, exact] of pairs) {
    if (typeof target !== 'object' || target === null) continue;
    for (const key of Object.keys(target)) {
      if (key === 'data') target.data = exact.data;
      else pairs.push([target[key], exact[key]]);
    }
  }
  return rounded;
}

function sameScalar(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'string') return losesDigits(b) && Number(b) === a;
  return typeof a === 'string' && typeof b === 'number' ? sameScalar(b, a) : a === b;
}

const entriesOf = (value: object): [string, unknown][] =>
  Object.entries(value).filter(([, item]) => item !== undefined);

/** Compares JSON values, whatever the order of their keys. A long integer equals what `JSON.parse` made of it. */
export function sameJson(first: unknown, second: unknown): boolean {
  const pairs = [[first, second]];
  for (const [a, b] of pairs) {
    if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
      if (sameScalar(a, b)) continue;
      return false;
    }
    const [left, right] = [entriesOf(a), new Map(entriesOf(b))];
    if (Array.isArray(a) !== Array.isArray(b) || left.length !== right.size) return false;
    for (const [key, item] of left) pairs.push([item, right.get(key)]);
  }
  return true;
}
