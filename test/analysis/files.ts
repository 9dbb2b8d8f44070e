import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { readCatalogue } from '../../lib/analysis/catalogue.ts';
import { fileSource } from '../../lib/analysis/table/text.ts';

const folder = mkdtempSync(join(tmpdir(), 'levelmatch-files-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
let made = 0;

export const freshPath = () => join(folder, `file-${made++}`);

export function fileOf(content: string | Uint8Array) {
  const path = freshPath();
  writeFileSync(path, content);
  return path;
}

/** Reads `content` to the end. Bad rows come back as "line: reason". */
export async function readAll(reader, content, options = {}) {
  const rows = [];
  const bad = [];
  const onBadRow = ({ line, reason }) => bad.push(`${line}: ${reason}`);
  for await (const batch of reader(fileOf(content), { ...options, onBadRow })) rows.push(...batch);
  return { rows, bad };
}

export const readCatalogueFile = (file, options) => readCatalogue(fileSource(file), options);
