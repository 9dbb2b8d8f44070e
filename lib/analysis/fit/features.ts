// A catalogue's numeric columns, beyond those that mean something to the service.
import { InputError } from '../../core/input.ts';
import { levelEditSchema } from '../../core/level.ts';
import { CATALOGUE, optionsForCatalogue } from '../catalogue.ts';
import { isMissing, readText } from '../table/cells.ts';
import { peek } from '../table/chunks.ts';
import { ColumnFinder } from '../table/columns.ts';
import { csvRows } from '../table/csv-rows.ts';
import { jsonRows } from '../table/json-rows.ts';
import { quietly } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import { readChunks } from '../table/text.ts';
import type { BadRow, ReadOptions, TableSpec } from '../table/types.ts';

/** Each feature's value for each level that has one. */
export type Features = ReadonlyMap<string, ReadonlyMap<string, number>>;

const MAX_EXTRA_COLUMNS = 200;
/** Counts of results, as `replay` writes them, are no property of a level. */
const RESERVED = [...Object.keys(levelEditSchema.shape), 'wins', 'losses', 'skips', 'done'];
const KNOWN: TableSpec<string> = {
  columns: {
    ...Object.fromEntries(RESERVED.map((name) => [name, []])),
    ...CATALOGUE.columns,
  },
  required: ['id'],
  list: 'levels',
};

/** Notes the other names in every header that it is asked to approve. */
class ExtraColumns extends ColumnFinder<string> {
  readonly names = new Set<string>();

  override fault(header: readonly string[], of: 'file' | 'object'): string | undefined {
    for (const name of header)
      if (name.trim() && this.place([name]).length === 0) this.names.add(name.trim());
    return super.fault(header, of);
  }
}

async function findExtraColumns(file: string, options: ReadOptions): Promise<string[]> {
  const finder = new ExtraColumns(KNOWN, options);
  const { head, chunks } = await peek(readChunks(file, options));
  const { batches } = jsonRows(head, chunks, finder, KNOWN.list) ?? csvRows(head, chunks, finder);
  // In JSON, any object may bring a new key.
  for await (const _ of batches);
  if (finder.names.size > MAX_EXTRA_COLUMNS) {
    throw new Error(`${file}: over ${MAX_EXTRA_COLUMNS} extra columns; name the ones to use with --features`);
  }
  return [...finder.names];
}

/** Reads the `wanted` columns, or else every extra one that holds mostly numbers. Other cells in those are bad rows. */
export async function readFeatures(
  file: string,
  wanted: readonly string[] | undefined,
  given: ReadOptions,
): Promise<Features> {
  const options = optionsForCatalogue(given);
  const columns = (wanted ?? (await findExtraColumns(file, options))).map((name, index) => ({
    name,
    key: `#${index}`,
    values: new Map<string, number>(),
    faults: [] as BadRow[],
  }));
  const spec: TableSpec<string> = {
    ...KNOWN,
    columns: { ...KNOWN.columns, ...Object.fromEntries(columns.map(({ name, key }) => [key, [name]])) },
    numbers: ['rating', 'deviation', ...columns.map(({ key }) => key)],
  };

  // Reading the catalogue itself has reported the rows that cannot be split.
  const rows = readTable(file, spec, quietly(options), (cells, { numbers }, place) => {
    const id = readText('id', cells.id);
    for (const { name, key, values, faults } of columns) {
      if (id === undefined || isMissing(cells[key])) continue;
      try {
        values.set(id, numbers.read(name, cells[key]) ?? 0);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        faults.push({ file, ...place, reason: error.message });
      }
    }
  });
  for await (const _ of rows);

  const numeric = columns.filter(({ values, faults }) => values.size > faults.length);
  const lacking = wanted && columns.find((column) => !numeric.includes(column));
  if (lacking) throw new Error(`${file}: no column of numbers is named "${lacking.name}"`);
  for (const fault of numeric.flatMap(({ faults }) => faults)) options.onBadRow(fault);
  return new Map(numeric.map(({ name, values }) => [name, values]));
}
