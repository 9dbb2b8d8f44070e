import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeCsv } from '../table/write-csv.ts';
import { drawFigures } from './figures.ts';
import { type Findings, findingsOf } from './findings.ts';
import { renderPage, type Section } from './page.ts';
import { NARROW_WIDTH, WIDTH } from './plot.ts';
import type { Study } from './study.ts';
import { TABLES } from './tables.ts';

export interface PageOptions {
  title: string;
  /** They go before the methods. */
  sections?: readonly Section[] | undefined;
}

export interface WrittenReport extends Findings {
  files: { page: string; tables: string[]; figures: string[] };
}

export function tablePaths(out: string): string[] {
  return Object.keys(TABLES).map((name) => join(out, `${name}.csv`));
}

/** Writes the page, the tables and the figures into the folder `out`. */
export async function writeReport(
  study: Study,
  out: string,
  { title, sections = [] }: PageOptions,
): Promise<WrittenReport> {
  const findings = findingsOf(study);
  const figures = drawFigures(study, WIDTH);
  const files: WrittenReport['files'] = {
    page: join(out, 'report.html'),
    tables: tablePaths(out),
    figures: [],
  };
  await mkdir(out, { recursive: true });
  for (const [name, { header, batches }] of Object.entries(TABLES)) {
    await writeCsv(join(out, `${name}.csv`), header, batches(study));
  }
  for (const [name, svg] of figures) {
    const path = join(out, `${name}.svg`);
    // A figure from an earlier run must not pass for one of this run.
    await (svg ? writeFile(path, `${svg.source}\n`) : rm(path, { force: true }));
    if (svg) files.figures.push(path);
  }
  const drawn = { wide: figures, narrow: drawFigures(study, NARROW_WIDTH) };
  await writeFile(files.page, renderPage(title, study, findings, drawn, sections));
  return { ...findings, files };
}
