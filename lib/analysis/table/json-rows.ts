import { parseJson } from '../../core/json.ts';
import { MAX_ROW_LENGTH } from './chunks.ts';
import type { ColumnFinder, Placed } from './columns.ts';
import { reach } from './paths.ts';
import type { Cells, RawRow, RowSource } from './types.ts';

/** A document is parsed whole, unlike JSON Lines. */
const MAX_DOCUMENT_LENGTH = 100_000_000;
/** How the replies of other services start, such as an xAPI store's. */
const WRAPPER = /^\s*\{\s*"(statements|events|items|records|results|rows)"\s*:\s*\[/;

type RowMaker<Column extends string> = (value: unknown, line: number) => RawRow<Column>;

function createRowMaker<Column extends string>(finder: ColumnFinder<Column>): RowMaker<Column> {
  // Neighbouring objects nearly always have the same keys.
  let lastKeys: string[] = [];
  let placed: Placed<Column>[] = [];
  let fault = finder.fault(lastKeys, 'object');
  return (value, line) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      return { line, cells: {}, fault: 'must be a JSON object' };
    }
    const keys = Object.keys(value);
    if (keys.length !== lastKeys.length || keys.some((key, index) => key !== lastKeys[index])) {
      lastKeys = keys;
      placed = finder.place(keys);
      fault = finder.fault(keys, 'object');
    }
    const values = Object.values(value);
    const cells: Cells<Column> = {};
    for (const { column, index, path } of placed) {
      const cell = path ? reach(values[index], path) : values[index];
      cells[column] = cell === '' ? undefined : cell;
    }
    return { line, cells, fault };
  };
}

async function* readLines<Column extends string>(
  chunks: AsyncIterable<string>,
  toRow: RowMaker<Column>,
): AsyncGenerator<RawRow<Column>[]> {
  let line = 0;
  const parse = (text: string): RawRow<Column>[] => {
    line++;
    try {
      return text.trim() ? [toRow(parseJson(text), line)] : [];
    } catch (error) {
      return [{ line, cells: {}, fault: `not valid JSON: ${(error as Error).message}` }];
    }
  };
  let pending = '';
  for await (const chunk of chunks) {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop() ?? '';
    yield lines.flatMap(parse);
    if (pending.length > MAX_ROW_LENGTH) {
      throw new Error(`line ${line + 1} is over ${MAX_ROW_LENGTH} characters`);
    }
  }
  yield parse(pending);
}

async function* readDocument<Column extends string>(
  chunks: AsyncIterable<string>,
  toRow: RowMaker<Column>,
  list: string,
): AsyncGenerator<RawRow<Column>[]> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > MAX_DOCUMENT_LENGTH) {
      throw new Error(`a JSON document may have ${MAX_DOCUMENT_LENGTH} characters; use JSON Lines or CSV`);
    }
  }
  const document = parseJson(text) as Record<string, unknown>;
  const [onlyList, another] = Object.values(document).filter(Array.isArray);
  const items = Array.isArray(document) ? document : (document[list] ?? (another ? undefined : onlyList));
  if (!Array.isArray(items))
    throw new Error(`expected a list, {"${list}": [...]}, or one object on each line`);
  yield items.map((item, index) => toRow(item, index + 1));
}

/** The rows of JSON Lines or of a JSON document; undefined if `head` starts neither. */
export function jsonRows<Column extends string>(
  head: string,
  chunks: AsyncIterable<string>,
  finder: ColumnFinder<Column>,
  list = 'items',
): RowSource<Column> | undefined {
  const toRow = createRowMaker(finder);
  const documentStart = new RegExp(String.raw`^\s*(\[\s*[{\]]|\{ *\r?\n|\{\s*"${list}"\s*:\s*\[)`);
  const isWrapped = WRAPPER.test(head) && !/\n\{/.test(head);
  if (isWrapped || documentStart.test(head))
    return { unit: 'item', batches: readDocument(chunks, toRow, list) };
  // A comment or a code fence above the first object is one bad row, not a sign of CSV.
  return /^\s*((```|#|\/\/).*\r?\n)?\{/.test(head)
    ? { unit: 'line', batches: readLines(chunks, toRow) }
    : undefined;
}
