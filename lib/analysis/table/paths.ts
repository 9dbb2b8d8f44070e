// What `--column NAME=a.b.c` reaches: nested JSON, and JSON inside a cell.
import { parseJson } from '../../core/json.ts';

const JSON_START = /^\s*[[{]/;

/** `Retire After`, `retire_after` and `retireAfter` are one name. */
export function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/** `a.b[0].c` has the steps a, b, 0 and c. */
export function stepsOf(name: string): string[] {
  return name.replace(/\[(\d+)\]/g, '.$1').split('.');
}

// Several columns often reach into one cell.
let last: { text: string; value: unknown } = { text: '', value: undefined };

function opened(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (value !== last.text) {
    last = { text: value, value: undefined };
    try {
      if (JSON_START.test(value)) last.value = parseJson(value);
    } catch {
      // It has nothing to reach. `isBrokenJson` tells the two apart.
    }
  }
  return last.value;
}

export function isBrokenJson(text: string): boolean {
  return text.startsWith('{') && opened(text) === undefined;
}

/** Firebase and Google Analytics list an event's parameters as {key, value: {int_value, string_value, …}}. */
function parameter(list: readonly unknown[], name: string): unknown {
  const { value } = Object(list.find((item) => Object(item).key === name));
  if (typeof value !== 'object' || value === null) return value;
  return Object.entries(value).find(([type, given]) => /value$/i.test(type) && given !== null)?.[1];
}

function child(parent: object, name: string): unknown {
  if (Array.isArray(parent)) return /^\d+$/.test(name) ? parent[Number(name)] : parameter(parent, name);
  const folded = Object.hasOwn(parent, name) ? undefined : foldName(name);
  const key = folded === undefined ? name : Object.keys(parent).find((own) => foldName(own) === folded);
  return key === undefined ? undefined : (parent as Record<string, unknown>)[key];
}

/** The value at `steps` within `value`, or undefined. A key may have dots of its own, as xAPI's extensions do. */
export function reach(value: unknown, steps: readonly string[]): unknown {
  if (steps.length === 0) return value === '' || value === null ? undefined : value;
  const parent = opened(value);
  if (typeof parent !== 'object' || parent === null) return undefined;
  for (let length = 1; length <= steps.length; length++) {
    const found = reach(child(parent, steps.slice(0, length).join('.')), steps.slice(length));
    if (found !== undefined) return found;
  }
  return undefined;
}
