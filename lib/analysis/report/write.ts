import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type CsvRow, writeCsv } from '../table/write-csv.ts';
import { drawFigures } from './figures.ts';
import { type Findings, findingsOf } from './findings.ts';
import { renderPage, type Section } from './page.ts';
import { NARROW_WIDTH, WIDTH } from './plot.ts';
import { confidenceChart } from './science/chart.ts';
import { type ScienceSource, summariseScience } from './science/results.ts';
import { scienceFinding, scienceSection } from './science/section.ts';
import { SCIENCE_TABLES } from './science/tables.ts';
import type { Study } from './study.ts';
import { TABLES } from './tables.ts';

export interface PageOptions {
  title: string;
  /** They go before the methods. */
  sections?: readonly Section[] | undefined;
  /** Absent when there are no answers. */
  science?: ScienceSource | undefined;
}

export interface WrittenReport extends Findings {
  files: { page: string; tables: string[]; figures: string[] };
}

export function tablePaths(out: string): string[] {
  return Object.keys({ ...TABLES, ...SCIENCE_TABLES }).map((name) => join(out, `${name}.csv`));
}

/** Writes the page, the tables and the figures into the folder `out`. */
export async function writeReport(
  study: Study,
  out: string,
  { title, sections = [], science: source }: PageOptions,
): Promise<WrittenReport> {
  const findings = findingsOf(study);
  const science = source && summariseScience(source, study);
  if (science) findings.details.push(scienceFinding(science));
  const figures = drawFigures(study, WIDTH);
  const files: WrittenReport['files'] = {
    page: join(out, 'report.html'),
    tables: [],
    figures: [],
  };
  const writeTable = (name: string, header: readonly string[], rows: Iterable<CsvRow[]>): Promise<void> => {
    const path = join(out, `${name}.csv`);
    files.tables.push(path);
    return writeCsv(path, header, rows);
  };
  await mkdir(out, { recursive: true });
  for (const [name, { header, batches }] of Object.entries(TABLES)) {
    await writeTable(name, header, batches(study));
  }
  for (const [name, { header, rows }] of Object.entries(SCIENCE_TABLES)) {
    await (science
      ? writeTable(name, header, [rows(science)])
      : rm(join(out, `${name}.csv`), { force: true }));
  }
  const confidence = science && confidenceChart(science, WIDTH);
  for (const [name, svg] of [...figures, ['science-confidence', confidence] as const]) {
    const path = join(out, `${name}.svg`);
    // A figure from an earlier run must not pass for one of this run.
    await (svg ? writeFile(path, `${svg.source}\n`) : rm(path, { force: true }));
    if (svg) files.figures.push(path);
  }
  const drawn = { wide: figures, narrow: drawFigures(study, NARROW_WIDTH) };
  await writeFile(
    files.page,
    renderPage(title, study, findings, drawn, { sections, science: science && scienceSection(science) }),
  );
  return { ...findings, files };
}
