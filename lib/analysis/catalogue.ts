import { InputError, parseInput } from '../core/input.ts';
import { type LevelEdit, levelEditSchema } from '../core/level.ts';
import { MAX_DEVIATION } from '../core/rating/model.ts';
import { isMissing, missingCell, readBoolean, readList, readText } from './table/cells.ts';
import { type Notation, type Place, readTable } from './table/read-table.ts';
import type { Cells, ReadOptions, TableSpec } from './table/types.ts';

type Column = keyof LevelEdit;

export const CATALOGUE: TableSpec<Column> = {
  columns: {
    id: ['level', 'level id'],
    rating: [],
    deviation: [],
    skills: ['skill'],
    pool: [],
    retireAfter: [],
    revision: [],
    active: [],
    data: [],
  },
  required: ['id'],
  numbers: ['rating', 'deviation', 'retireAfter'],
  list: 'levels',
};

/** Any id makes a level, so a spreadsheet's last row would otherwise be served to players. */
const TOTALS_LABEL = /^(Grand [Tt]otal|Totals?|TOTALS?):?$/;

export interface CatalogueRow {
  place: Place;
  edit: LevelEdit;
}

function readRevision(cell: unknown): unknown {
  if (isMissing(cell)) return undefined;
  return typeof cell === 'string' && /^(0|[1-9]\d{0,14})$/.test(cell) ? Number(cell) : cell;
}

function parseRow(cells: Cells<Column>, { isCsv, numbers, json }: Notation, place: Place): CatalogueRow {
  const id = readText('id', cells.id);
  if (id === undefined) throw missingCell('id');
  if (isCsv && TOTALS_LABEL.test(id)) {
    throw new InputError(`id: "${id}" looks like a row of totals; delete it, or give such a level in JSON`);
  }
  const deviation = numbers.read('deviation', cells.deviation);
  const fields: Cells<Column> = {
    id,
    rating: numbers.read('rating', cells.rating),
    // Other raters put "nothing known" higher than we do: Lichess at 500.
    deviation: deviation && Math.min(deviation, MAX_DEVIATION),
    skills: readList('skills', cells.skills),
    pool: readText('pool', cells.pool)?.toLowerCase(),
    // JSON's null lifts the limit, where an empty cell keeps it.
    retireAfter: cells.retireAfter === null ? null : numbers.read('retireAfter', cells.retireAfter),
    revision: readRevision(cells.revision),
    active: isMissing(cells.active) ? undefined : readBoolean('active', cells.active),
    data: json('data', cells.data),
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { place, edit: parseInput(levelEditSchema, Object.fromEntries(given)) };
}

/** Streams a catalogue as the edits that `POST /levels` takes. */
export function readCatalogue(file: string, options: ReadOptions): AsyncGenerator<CatalogueRow[]> {
  return readTable(file, CATALOGUE, options, parseRow);
}
