import { parseInput } from '../core/input.ts';
import { type LevelEdit, levelEditSchema } from '../core/level.ts';
import { MAX_DEVIATION } from '../core/rating/model.ts';
import { createSkillReader, SKILL_COLUMNS } from './skills.ts';
import { isMissing, missingCell, readBoolean, readText, refuseTotals } from './table/cells.ts';
import type { TextSource } from './table/chunks.ts';
import { CATALOGUE_PREFIX } from './table/columns.ts';
import { readLabel } from './table/labels.ts';
import { type Notation, type Place, parseTable } from './table/parse-table.ts';
import type { Cells, ReadOptions, TableSpec } from './table/types.ts';

type Column = keyof LevelEdit | keyof typeof SKILL_COLUMNS;

/**
 * Names that are probably meant for one of our columns. A catalogue has columns of its own too, so a short name
 * that is merely close, such as `kills`, `tool` or `date`, is left alone.
 */
const NEAR_MISSES: ReadonlyArray<[Column, RegExp]> = [
  [
    'retireAfter',
    /^(?!retired(at|on|date)?$|retirement(reason|date)$)(.*reti[re]|max(results|answers|classifications)$)/,
  ],
  ['rating', /^(elo|glicko2?|(initial|start|starting|first|level|elo)ratings?)$/],
  ['deviation', /^(rd|ratingsd|(initial|start|level)deviation)$/],
  ['pool', /^(pool(name|id)|levelpool)$/],
  ['skills', /^(skill(name|id|tag)s?|skillslist|(required|level)skills?)$/],
  ['gold', /^(gold(standard|truth)|groundtruth|(true|correct|known)(answer|label))$/],
  ['active', /^(enabled|disabled|inactive)$/],
];
const LONG_NAMES = ['rating', 'deviation', 'skills', 'retireAfter', 'revision', 'active'] as const;

/** One letter is added, dropped or changed, or two are swapped, after the first. */
function isTypo(given: string, name: string): boolean {
  const at = [...name].findIndex((letter, index) => letter !== given[index]);
  if (at <= 0) return at < 0 && given.length === name.length + 1;
  const [rest, wanted] = [given.slice(at), name.slice(at)];
  const swapped = wanted.charAt(1) + wanted.charAt(0) + wanted.slice(2);
  return [wanted, wanted.slice(1)].includes(rest.slice(1)) || [wanted.slice(1), swapped].includes(rest);
}

export const CATALOGUE: TableSpec<Column> = {
  columns: {
    id: ['level', 'level id'],
    rating: ['ratings'],
    deviation: ['rating deviation'],
    ...SKILL_COLUMNS,
    pool: ['pools'],
    retireAfter: ['retire limit', 'retirement limit'],
    revision: [],
    gold: ['gold answer', 'gold label'],
    active: ['is active'],
    data: [],
  },
  required: ['id'],
  resembles: (name) =>
    NEAR_MISSES.find(([, pattern]) => pattern.test(name))?.[0] ??
    LONG_NAMES.find((column) => name !== 'skill' && isTypo(name, column.toLowerCase())),
  ids: ['id'],
  lists: ['skills'],
  numbers: ['rating', 'deviation', 'retireAfter'],
  large: ['rating', 'retireAfter'],
  list: 'levels',
};

export interface CatalogueRow {
  place: Place;
  edit: LevelEdit;
}

function readRevision(cell: unknown): unknown {
  if (isMissing(cell)) return undefined;
  return typeof cell === 'string' && /^(0|[1-9]\d{0,14})$/.test(cell) ? Number(cell) : cell;
}

/** R and SQL write their mark for a missing value in every task that has no gold. "N/A" is a likely label. */
function readGold(cell: unknown, isCsv: boolean): string | null | undefined {
  if (cell === null) return null;
  return isCsv && isMissing(cell) && !/^n\/a$/i.test(String(cell)) ? undefined : readLabel('gold', cell);
}

function readEdit(cells: Cells<Column>, { isCsv, numbers, json }: Notation, skills: unknown): LevelEdit {
  const id = readText('id', cells.id);
  if (id === undefined) throw missingCell('id');
  if (isCsv) refuseTotals('id', id);
  const deviation = numbers.read('deviation', cells.deviation);
  const fields: Cells<Column> = {
    id,
    rating: numbers.read('rating', cells.rating),
    // Other raters put "nothing known" higher than we do: Lichess at 500.
    deviation: deviation && Math.min(deviation, MAX_DEVIATION),
    skills,
    pool: readText('pool', cells.pool)?.toLowerCase(),
    // JSON's null lifts the limit, where an empty cell keeps it.
    retireAfter: cells.retireAfter === null ? null : numbers.read('retireAfter', cells.retireAfter),
    revision: readRevision(cells.revision),
    gold: readGold(cells.gold, isCsv),
    active: isMissing(cells.active) ? undefined : readBoolean('active', cells.active),
    data: json('data', cells.data),
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return parseInput(levelEditSchema, Object.fromEntries(given));
}

/** Streams a catalogue as the edits that `POST /levels` takes. */
export function readCatalogue(source: TextSource, options: ReadOptions): AsyncGenerator<CatalogueRow[]> {
  const readSkills = createSkillReader(options);
  return parseTable(source, CATALOGUE, options, (cells, notation, place) => ({
    place,
    edit: readEdit(cells, notation, readSkills(cells)),
  }));
}

/** What applies of a command's options to the catalogue that it reads beside its main file. */
export function optionsForCatalogue({
  column = {},
  decimal,
  encoding,
  onBadRow,
  warn,
}: ReadOptions): ReadOptions {
  const own = Object.entries(column)
    .filter(([name]) => name.startsWith(CATALOGUE_PREFIX))
    .map(([name, theirs]) => [name.slice(CATALOGUE_PREFIX.length), theirs]);
  return {
    column: Object.fromEntries(own),
    columnPrefix: CATALOGUE_PREFIX,
    decimal,
    encoding,
    onBadRow,
    warn,
  };
}
