import type { ReadOptions } from './types.ts';

/** Text that can be read more than once, such as a file's. */
export interface TextSource {
  name: string;
  open(options: ReadOptions): AsyncGenerator<string>;
}

const HEAD_LENGTH = 65_536;

/** Far above any valid row. Without a limit, one stray quote would pull the rest of the file into memory. */
export const MAX_ROW_LENGTH = 1_000_000;

/** Enough of the start of a text to tell its format. `chunks` still yields all of it. */
export async function peek(
  text: AsyncGenerator<string>,
): Promise<{ head: string; chunks: AsyncIterable<string> }> {
  let head = '';
  while (head.length < HEAD_LENGTH) {
    const next = await text.next();
    if (next.done) break;
    head += next.value;
  }
  async function* chunks(): AsyncGenerator<string> {
    yield head;
    yield* text;
  }
  return { head, chunks: chunks() };
}
