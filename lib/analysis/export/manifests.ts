import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import pMap from 'p-map';
import * as z from 'zod';
import { describeIssues } from '../../core/input.ts';

export const SUMMARY = 'manifest-summary.json';
export const FILE_LIST = 'manifest-files.json';

/** No incremental export covers less, so a shorter gap cannot be one that was not downloaded. */
const SHORTEST_WINDOW_MS = 15 * 60_000;
const MAX_DEPTH = 6;

const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const common = z.object({
  tableArn: z.string(),
  tableId: z.string().nullish(),
  itemCount: z.int(),
  outputFormat: z.literal('DYNAMODB_JSON', 'must be DYNAMODB_JSON; export the table again in that format'),
});
const fullSchema = common.extend({ exportTime: time });
const incrementalSchema = common.extend({ exportFromTime: time, exportToTime: time });
const fileSchema = z.object({ itemCount: z.int(), md5Checksum: z.string(), dataFileS3Key: z.string() });

interface Summary {
  folder: string;
  table: string;
  itemCount: number;
  /** Absent from a full export. */
  from?: number;
  to: number;
}

export interface CheckedExport {
  folder: string;
  itemCount: number;
  /** Those that hold items. */
  files: string[];
  /** The MD5 of each file, by its path. */
  checksums: Map<string, string>;
}

/** A full export and the incremental ones that follow it, oldest first. */
export interface Chain {
  full: CheckedExport;
  increments: CheckedExport[];
  /** The moment that they add up to. */
  asOf: number;
}

const iso = (milliseconds: number): string => new Date(milliseconds).toISOString();

/** The folders at or under `folder` that hold a finished export. */
export async function findExports(folder: string, depth = 0): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  if (entries.some(({ name }) => name === SUMMARY)) return [folder];
  const below = entries.filter((entry) => entry.isDirectory() && depth < MAX_DEPTH);
  const found = await pMap(below, ({ name }) => findExports(join(folder, name), depth + 1), {
    concurrency: 4,
  });
  return found.flat();
}

function parseManifest<Result>(file: string, text: string, parse: (json: object) => Result): Result {
  try {
    return parse(JSON.parse(text));
  } catch (error) {
    throw new Error(
      `${file}: ${error instanceof z.ZodError ? describeIssues(error) : 'it is not valid JSON'}`,
    );
  }
}

async function readSummary(folder: string): Promise<Summary> {
  const file = join(folder, SUMMARY);
  const summary = parseManifest(file, await readFile(file, 'utf8'), (json) =>
    ('exportToTime' in json ? incrementalSchema : fullSchema).parse(json),
  );
  const { tableId, tableArn, itemCount } = summary;
  const period =
    'exportTime' in summary
      ? { to: summary.exportTime }
      : { from: summary.exportFromTime, to: summary.exportToTime };
  return { folder, table: tableId ?? tableArn, itemCount, ...period };
}

function requireFile(file: string): void {
  if (!existsSync(file)) throw new Error(`${file} is missing; download the whole export`);
}

async function checkFile(file: string, md5: string): Promise<void> {
  const hash = createHash('md5');
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) hash.update(chunk);
  if (hash.digest('base64') !== md5)
    throw new Error(`${file} does not match its checksum; download it again`);
}

async function check({ folder, itemCount, from }: Summary): Promise<CheckedExport> {
  const list = join(folder, FILE_LIST);
  requireFile(list);
  // AWS's guide gives two names for this file, so it is not required.
  const sum = list.replace(/json$/, 'md5');
  if (existsSync(sum)) await checkFile(list, (await readFile(sum, 'utf8')).trim());
  const lines = (await readFile(list, 'utf8')).split('\n').filter((line) => line.trim());
  const listed = lines.map((line) => parseManifest(list, line, (json) => fileSchema.parse(json)));
  const total = listed.reduce((sum, file) => sum + file.itemCount, 0);
  if (total !== itemCount) throw new Error(`${list} lists ${total} items, but ${SUMMARY} says ${itemCount}`);
  // Only the name is taken from a key, since a download may have dropped any of the prefix.
  const data = join(folder, from === undefined ? '.' : '..', 'data');
  const files = listed.map((file) => ({ ...file, path: join(data, basename(file.dataFileS3Key)) }));
  for (const { path } of files) requireFile(path);
  return {
    folder,
    itemCount,
    files: files.filter((file) => file.itemCount > 0).map(({ path }) => path),
    checksums: new Map(files.map(({ path, md5Checksum }) => [path, md5Checksum])),
  };
}

export async function verifyChecksums({ full, increments }: Chain): Promise<void> {
  for (const { checksums } of [full, ...increments])
    for (const [file, md5] of checksums) await checkFile(file, md5);
}

/** Finds the newest full export under `path` and all that follows it, and checks that each file of its manifest is there. */
export async function readChain(path: string, warn: (message: string) => void): Promise<Chain> {
  const folders = await findExports(basename(path) === SUMMARY ? dirname(path) : path);
  const summaries = (await pMap(folders, readSummary, { concurrency: 8 })).sort((a, b) => a.to - b.to);
  if (summaries.length === 0)
    throw new Error(`${path} is not an export: it holds no ${SUMMARY}, outcomes.csv or outcomes.parquet`);
  const full = summaries.findLast(({ from }) => from === undefined);
  if (!full) throw new Error(`${path} holds only incremental exports; download the full one before them too`);
  if (summaries.some(({ table }) => table !== full.table))
    warn(`${path} holds exports of several tables; reading the table of ${full.folder}`);

  const later = summaries.filter(({ table, to }) => table === full.table && to > full.to);
  let asOf = full.to;
  for (const [index, { to }] of later.entries()) {
    // A longer window that ends later may cover what this one does not.
    const resumes = Math.min(...later.slice(index).map(({ from }) => from ?? to));
    const gap = `no export covers ${iso(asOf)} to ${iso(resumes)}`;
    if (resumes - asOf >= SHORTEST_WINDOW_MS)
      throw new Error(`${gap}; download it, or remove the later ones`);
    if (resumes > asOf) warn(`${gap}, so what was written then may be missing`);
    asOf = to;
  }
  return { full: await check(full), increments: await pMap(later, check, { concurrency: 1 }), asOf };
}
