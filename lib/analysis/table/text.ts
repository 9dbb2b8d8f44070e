import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';

/** Small enough that what is made from a chunk dies young, which is cheapest for the garbage collector. */
const CHUNK_BYTES = 16_384;
/** A read of the file costs about the same whatever its size. */
const READ_BYTES = 64 * CHUNK_BYTES;
const HEAD_LENGTH = 65_536;

/** Far above any valid row. Without a limit, one stray quote would pull the rest of the file into memory. */
export const MAX_ROW_LENGTH = 1_000_000;

function explain(error: NodeJS.ErrnoException): string {
  if (error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return 'it is not UTF-8 text; from a spreadsheet, save it as "CSV UTF-8"';
  }
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}

/** A UTF-8 file in pieces, less its byte-order mark. Other bytes are refused, since a guess could merge ids. */
export async function* readChunks(
  path: string,
  onProgress?: (share: number) => void,
): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    const { size } = await stat(path);
    const stream = createReadStream(path, { highWaterMark: READ_BYTES });
    for await (const bytes of stream) {
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
        yield decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true });
      if (size > 0) onProgress?.(Math.min(1, stream.bytesRead / size));
    }
    yield decoder.decode();
  } catch (error) {
    throw new Error(explain(error as NodeJS.ErrnoException), { cause: error });
  }
}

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
