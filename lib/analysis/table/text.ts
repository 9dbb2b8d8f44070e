import { createReadStream } from 'node:fs';
import { type FileHandle, open, stat, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import type { TextSource } from './chunks.ts';
import { openScratchFile, readBytes } from './scratch.ts';
import type { ReadOptions } from './types.ts';

/** Small enough that what is made from a chunk dies young, which is cheapest for the garbage collector. */
const CHUNK_BYTES = 16_384;
/** A read of the file costs about the same whatever its size. */
const READ_BYTES = 64 * CHUNK_BYTES;

const GZIP_START = Buffer.from([0x1f, 0x8b]);
const ZIP_START = Buffer.from('PK\x03\x04');

function explain(error: NodeJS.ErrnoException, encoding: string): string {
  if (error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return `it is not ${encoding} text; name its encoding, as in --encoding windows-1252 or --encoding utf-16, or save it as "CSV UTF-8"`;
  }
  if (error.code === 'ERR_ENCODING_NOT_SUPPORTED') return `--encoding: there is none named "${encoding}"`;
  if (error.code?.startsWith('Z_')) return `its gzip is damaged or cut short (${error.message})`;
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}

/** A file may be read more than once, and a pipe cannot be, so what came through one is kept until the process ends. */
const pipeCopies = new Map<string, FileHandle>();

async function copyOfPipe(path: string): Promise<FileHandle> {
  let copy = pipeCopies.get(path);
  if (!copy) {
    copy = await openScratchFile();
    await writeFile(copy, createReadStream(path));
    pipeCopies.set(path, copy);
  }
  return copy;
}

/** A file's bytes, unpacked if it is gzip. */
async function* readContent(path: string, onProgress: ReadOptions['onProgress']): AsyncGenerator<Buffer> {
  const isPipe = !(await stat(path)).isFile();
  const file = isPipe ? await copyOfPipe(path) : await open(path);
  try {
    const { size } = await file.stat();
    const { buffer: start } = await file.read(Buffer.alloc(ZIP_START.length), 0, ZIP_START.length, 0);
    if (start.equals(ZIP_START))
      throw new Error('it is a workbook or a zip file; save it as CSV, or unpack it');
    async function* stored(): AsyncGenerator<Buffer> {
      let done = 0;
      for await (const bytes of readBytes(file, READ_BYTES)) {
        yield bytes;
        done += bytes.length;
        onProgress?.(Math.min(1, done / size));
      }
    }
    const isGzip = start.subarray(0, GZIP_START.length).equals(GZIP_START);
    // A failure reaches the reader through the last stream.
    yield* isGzip ? pipeline(stored, createGunzip({ chunkSize: READ_BYTES }), () => {}) : stored();
  } finally {
    if (!isPipe) await file.close();
  }
}

/** A file's text in pieces, less its byte-order mark. Bytes of another encoding are refused, since a guess could merge ids. */
export async function* readChunks(
  path: string,
  { encoding = 'UTF-8', onProgress }: Pick<ReadOptions, 'encoding' | 'onProgress'>,
): AsyncGenerator<string> {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const bytes of readContent(path, onProgress)) {
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
        yield decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    throw new Error(explain(error as NodeJS.ErrnoException, encoding), { cause: error });
  }
}

export function fileSource(path: string): TextSource {
  return { name: path, open: (options) => readChunks(path, options) };
}
