import { createHash, randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { FILE_LIST, SUMMARY } from '../analysis/export/manifests.ts';
import { arn } from './aws/names.ts';
import type { Storage } from './storage.ts';

/** In DynamoDB's typed JSON. */
export type TypedItem = Record<string, unknown>;
type Lines<Line> = AsyncIterable<Line> | Iterable<Line>;

export interface WrittenExport {
  folder: string;
  itemCount: number;
}

const CHARACTERS_PER_FILE = 32_000_000;
const TABLE_ARN = arn('dynamodb', 'table/levelmatch');

const md5 = (data: string | Buffer): Buffer => createHash('md5').update(data).digest();
const iso = (time: number): string => new Date(time).toISOString();

/** The manifests come last, so an export that was cut short is not taken for one. */
export async function writeExport(
  bucket: string,
  lines: Lines<string>,
  isFull: boolean,
  fields: object,
): Promise<WrittenExport> {
  const started = Date.now();
  const id = `${String(started).padStart(14, '0')}-${randomBytes(4).toString('hex')}`;
  const key = `AWSDynamoDB/${id}`;
  const dataKey = isFull ? `${key}/data` : 'AWSDynamoDB/data';
  for (const folder of [key, dataKey]) await mkdir(join(bucket, folder), { recursive: true, mode: 0o700 });
  await writeFile(join(bucket, key, '_started'), '');

  let [listing, text, inFile, itemCount] = ['', '', 0, 0];
  const flush = async (): Promise<void> => {
    const data = await promisify(gzip)(text, { level: 1 });
    const dataFileS3Key = `${dataKey}/${randomBytes(13).toString('hex')}.json.gz`;
    await writeFile(join(bucket, dataFileS3Key), data);
    const sum = md5(data);
    const entry = {
      itemCount: inFile,
      md5Checksum: sum.toString('base64'),
      etag: sum.toString('hex'),
      dataFileS3Key,
    };
    listing += `${JSON.stringify(entry)}\n`;
    [text, inFile, itemCount] = ['', 0, itemCount + inFile];
  };
  for await (const line of lines) {
    text += `${line}\n`;
    inFile++;
    if (text.length >= CHARACTERS_PER_FILE) await flush();
  }
  await flush();

  const summary = JSON.stringify({
    ...fields,
    exportArn: `${TABLE_ARN}/export/${id}`,
    startTime: iso(started),
    endTime: iso(Date.now()),
    tableArn: TABLE_ARN,
    s3Prefix: null,
    manifestFilesS3Key: `${key}/${FILE_LIST}`,
    itemCount,
    outputFormat: 'DYNAMODB_JSON',
  });
  for (const [name, content] of Object.entries({ [FILE_LIST]: listing, [SUMMARY]: summary })) {
    await writeFile(join(bucket, key, name.replace(/json$/, 'md5')), md5(content).toString('base64'));
    await writeFile(join(bucket, key, name), content);
  }
  return { folder: join(bucket, key), itemCount };
}

async function* asLines(items: Lines<TypedItem>): AsyncGenerator<string> {
  for await (const Item of items) yield JSON.stringify({ Item });
}

/** Writes under the folder `bucket` what DynamoDB's export to S3 would. */
export function writeFullExport(
  bucket: string,
  items: Lines<TypedItem>,
  time = Date.now(),
): Promise<WrittenExport> {
  return writeExport(bucket, asLines(items), true, {
    version: '2020-06-30',
    exportType: 'FULL_EXPORT',
    exportTime: iso(time),
  });
}

/** Every item of the table, as it stands when the first is read. */
export function tableItems(storage: Storage): AsyncIterable<TypedItem> {
  return storage.shelf<TypedItem>('items').values();
}
