// An external merge sort: a long file's rows go to disk in sorted runs, so that memory does not grow with it.
import type { FileHandle } from 'node:fs/promises';
import TinyQueue from 'tinyqueue';
import { openScratchFile } from './scratch.ts';

/** The characters of JSON in one run. */
const RUN_LENGTH = 32_000_000;
/** The merge holds one block of each run. */
const BLOCK_ITEMS = 256;
const BATCH_ITEMS = 1024;

export interface Sorting<Item> {
  /** Items that compare equal keep their order. */
  compare(a: Item, b: Item): number;
  runLength?: number | undefined;
}

interface Block {
  position: number;
  bytes: number;
}

interface Cursor<Item> {
  run: number;
  blocks: Block[];
  items: Item[];
  next: number;
}

async function* merge<Item>(
  file: FileHandle,
  runs: Block[][],
  { compare }: Sorting<Item>,
): AsyncGenerator<Item[]> {
  const refill = async (cursor: Cursor<Item>): Promise<boolean> => {
    const block = cursor.blocks.pop();
    if (!block) return false;
    const { buffer } = await file.read(Buffer.allocUnsafe(block.bytes), 0, block.bytes, block.position);
    Object.assign(cursor, { items: JSON.parse(buffer.toString()), next: 0 });
    return true;
  };
  const cursors = new TinyQueue<Cursor<Item>>(
    [],
    (a, b) => compare(a.items[a.next] as Item, b.items[b.next] as Item) || a.run - b.run,
  );
  for (const [run, blocks] of runs.entries()) {
    const cursor = { run, blocks: blocks.reverse(), items: [], next: 0 };
    if (await refill(cursor)) cursors.push(cursor);
  }
  let batch: Item[] = [];
  for (let cursor = cursors.pop(); cursor; cursor = cursors.pop()) {
    batch.push(cursor.items[cursor.next++] as Item);
    if (cursor.next < cursor.items.length || (await refill(cursor))) cursors.push(cursor);
    if (batch.length < BATCH_ITEMS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Sorts a stream of items that JSON can carry. */
export async function* sortBatches<Item>(
  batches: AsyncIterable<Item[]>,
  sorting: Sorting<Item>,
): AsyncGenerator<Item[]> {
  const { compare, runLength = RUN_LENGTH } = sorting;
  const runs: Block[][] = [];
  let file: FileHandle | undefined;
  let position = 0;
  let held: Item[] = [];
  let length = 0;

  const spill = async (): Promise<void> => {
    file ??= await openScratchFile();
    const blocks: Block[] = [];
    held.sort(compare);
    for (let start = 0; start < held.length; start += BLOCK_ITEMS) {
      const json = Buffer.from(JSON.stringify(held.slice(start, start + BLOCK_ITEMS)));
      await file.appendFile(json);
      blocks.push({ position, bytes: json.length });
      position += json.length;
    }
    runs.push(blocks);
    [held, length] = [[], 0];
  };

  try {
    for await (const items of batches) {
      for (const item of items) held.push(item);
      // One item stands for its batch, which is near enough and costs next to nothing.
      length += items.length * (JSON.stringify(items[items.length >> 1])?.length ?? 0);
      if (length >= runLength) await spill();
    }
    if (file) {
      await spill();
      yield* merge(file, runs, sorting);
    } else {
      held.sort(compare);
      for (let start = 0; start < held.length; start += BATCH_ITEMS)
        yield held.slice(start, start + BATCH_ITEMS);
    }
  } finally {
    await file?.close();
  }
}
