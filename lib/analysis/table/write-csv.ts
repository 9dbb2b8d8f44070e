import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { escapeText } from './escape.ts';

/** Undefined leaves the cell empty. */
export type CsvValue = string | number | boolean | undefined;
export type CsvRow = readonly CsvValue[];

const PLAIN = /^\w[\w.-]*$/;
/** Semicolons and tabs too: a spreadsheet that splits on those must not find a formula after one. */
const NEEDS_QUOTES = /[",;\t\r\n]/;

function formatCell(value: CsvValue): string {
  // The same digits, but past V8's cache of numbers as text, which only keeps garbage alive.
  if (Number.isFinite(value)) return JSON.stringify(value);
  if (typeof value !== 'string') return value === undefined ? '' : `${value}`;
  if (PLAIN.test(value)) return value;
  const text = escapeText(value);
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function formatCsv(rows: Iterable<CsvRow>): string {
  let text = '';
  for (const row of rows) {
    for (let index = 0; index < row.length; index++) text += (index > 0 ? ',' : '') + formatCell(row[index]);
    text += '\n';
  }
  return text;
}

/** Streams batches of rows to `path`, which is replaced only once they have all been written. */
export async function writeCsv(
  path: string,
  header: readonly string[],
  batches: AsyncIterable<Iterable<CsvRow>> | Iterable<Iterable<CsvRow>>,
): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  async function* format(): AsyncGenerator<string> {
    yield formatCsv([header]);
    for await (const rows of batches) yield formatCsv(rows);
  }
  const stream = createWriteStream(draft, { highWaterMark: 1 << 20 });
  const closed = new Promise<void>((resolve) => stream.once('close', resolve));
  try {
    await pipeline(format, stream);
    await rename(draft, path);
  } finally {
    await closed;
    await rm(draft, { force: true });
  }
}
