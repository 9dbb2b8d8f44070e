import { InputError, idSchema } from '../../core/input.ts';
import { foldLabel } from '../fold-label.ts';
import { badCell, isMissing, missingCell, readList, readText } from '../table/cells.ts';
import { labelReader } from '../table/labels.ts';
import type { Notation } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import type { Cells, ReadOptions, TableSpec } from '../table/types.ts';
import type { ArmTally } from './arms.ts';

export const MEASURES = ['skill', 'score', 'rank', 'age'] as const;
/** A round has one of each. */
export const SETTINGS = ['mode', 'level', 'platform'] as const;
/** A player has any number of each. */
const CHOICES = ['role', 'vehicle', 'gender', 'country'] as const;

export type Measure = (typeof MEASURES)[number];
export type Setting = (typeof SETTINGS)[number];
export type Choice = (typeof CHOICES)[number];
type Column =
  | Measure
  | Setting
  | Choice
  | 'round'
  | 'match'
  | 'player'
  | 'experiment'
  | 'arm'
  | 'retention'
  | 'kills'
  | 'seconds'
  | 'roundSeconds';

const ROUNDS: TableSpec<Column> = {
  columns: {
    round: ['round id', 'match', 'match id'],
    match: ['match id'],
    player: ['player id'],
    retention: [],
    seconds: [],
    roundSeconds: [],
    skill: ['kills per second'],
    kills: [],
    score: [],
    rank: [],
    age: [],
    country: [],
    gender: [],
    role: ['roles'],
    vehicle: ['vehicles'],
    mode: [],
    level: ['map'],
    platform: [],
    experiment: [],
    arm: [],
  },
  required: ['round', 'player'],
  ids: ['round', 'match', 'player'],
  numbers: ['retention', 'seconds', 'roundSeconds', 'kills', ...MEASURES],
  list: 'rounds',
};

/** Welford's running mean and sum of squares about it. */
export class Moments {
  count = 0;
  mean = 0;
  squares = 0;

  add(value: number): void {
    const gap = value - this.mean;
    this.mean += gap / ++this.count;
    this.squares += gap * (value - this.mean);
  }

  get deviation(): number {
    return this.count > 1 ? Math.sqrt(this.squares / (this.count - 1)) : 0;
  }
}

/** Every regressor describes a whole round, so these sums are all that the regression needs of its rows. */
export interface Round {
  id: string;
  players: Set<string>;
  retention: Moments;
  measures: Partial<Record<Measure, Moments>>;
  settings: Partial<Record<Setting, string>>;
  /** How many players made each choice. */
  choices: Partial<Record<Choice, Map<string, number>>>;
}

export function newRound(id: string): Round {
  return { id, players: new Set(), retention: new Moments(), measures: {}, settings: {}, choices: {} };
}

/** One player's part in one round. */
interface Row {
  player: string;
  retention: number;
  measures: Partial<Record<Measure, number | undefined>>;
  choices: Partial<Record<Choice, string[]>>;
}

export function addRow(round: Round, { player, retention, measures, choices }: Row): void {
  round.players.add(player);
  round.retention.add(retention);
  for (const measure of MEASURES) {
    const value = measures[measure];
    if (value === undefined) continue;
    round.measures[measure] ??= new Moments();
    round.measures[measure].add(value);
  }
  for (const choice of CHOICES) {
    for (const name of choices[choice] ?? []) {
      round.choices[choice] ??= new Map();
      round.choices[choice].set(name, (round.choices[choice].get(name) ?? 0) + 1);
    }
  }
}

export const inOrder = (rounds: ReadonlyMap<string, Round>): Round[] =>
  [...rounds.values()].sort((a, b) => (a.id < b.id ? -1 : 1));

function readRetention(cells: Cells<Column>, { numbers }: Notation): number {
  const { retention: cell } = cells;
  const percentage = typeof cell === 'string' ? /^(.+?)\s*%$/.exec(cell)?.[1] : undefined;
  const given = numbers.read('retention', percentage ?? cell);
  if (given !== undefined) {
    const share = percentage ? given / 100 : given;
    if (share < 0 || share > 1)
      throw badCell('retention', cell, 'from 0 to 1, or a percentage with its sign');
    return share;
  }
  const seconds = numbers.read('seconds', cells.seconds);
  const roundSeconds = numbers.read('roundSeconds', cells.roundSeconds);
  if (seconds === undefined || roundSeconds === undefined) throw missingCell('retention');
  if (!(seconds >= 0 && seconds <= roundSeconds && roundSeconds > 0)) {
    throw badCell('seconds', cells.seconds, 'from 0 to roundSeconds, which must be above 0');
  }
  return seconds / roundSeconds;
}

function readMeasure(measure: Measure, cells: Cells<Column>, { numbers }: Notation): number | undefined {
  const value = numbers.read(measure, cells[measure]);
  if (value !== undefined || measure !== 'skill') return value;
  const [kills, seconds] = [numbers.read('kills', cells.kills), numbers.read('seconds', cells.seconds)];
  return kills !== undefined && seconds ? kills / seconds : undefined;
}

/** R's mark for a missing value, and the code of a country. */
const NAMIBIA = 'NA';

/** `NA` is Namibia among two-letter codes, unless the file has it for what is missing in other columns too. */
function settleNamibia(rounds: Iterable<Round>, marksMissing: boolean, warn: ReadOptions['warn']): void {
  const code = NAMIBIA.toLowerCase();
  const countries = [...rounds].flatMap(({ choices }) => choices.country ?? []);
  const hasNames = countries.some((counts) => [...counts.keys()].some((name) => name.length !== code.length));
  if (!(hasNames || marksMissing) || !countries.some((counts) => counts.has(code))) return;
  for (const counts of countries) counts.delete(code);
  if (!hasNames)
    warn?.('a country of NA is taken as missing, as NA is in other columns; for Namibia write NAM');
}

/** `Rush.` and `rush` are one category. */
function categoryReader(): (column: Column, cell: unknown) => string[] {
  const known = new Map<unknown, string[]>();
  return (column, cell) => {
    if (cell === undefined) return [];
    if (column === 'country' && cell === NAMIBIA) return [NAMIBIA.toLowerCase()];
    let names = known.get(cell);
    if (!names) {
      const items = (readList(column, cell) ?? []).map((item) => foldLabel(readText(column, item)));
      names = [...new Set(items.filter(Boolean))];
      if (typeof cell !== 'object') known.set(cell, names);
    }
    return names;
  };
}

/** Reads a row for each player in each round, in any order, and gives the rounds in the order of their ids. */
export async function readRounds(file: string, options: ReadOptions, arms?: ArmTally): Promise<Round[]> {
  const rounds = new Map<string, Round>();
  const readRound = labelReader('round', idSchema, options.warn);
  const readMatch = labelReader('match', idSchema);
  const readPlayer = labelReader('player', idSchema);
  const readCategories = categoryReader();
  let rowsWithoutRetention = 0;
  let marksMissing = false;

  const rows = readTable(file, ROUNDS, options, (cells, notation) => {
    const [name, player] = [readRound(cells.round), readPlayer(cells.player)];
    if (name === undefined) throw missingCell('round');
    if (player === undefined) throw missingCell('player');
    // A file with both columns may number the rounds of each match from 1.
    const match = readMatch(cells.match) ?? name;
    const id = match === name ? name : JSON.stringify([match, name]);
    const lacksRetention = isMissing(cells.retention) && [cells.seconds, cells.roundSeconds].some(isMissing);
    if (rounds.size === 0 && lacksRetention && ++rowsWithoutRetention > 5) {
      throw new Error(
        'found no retention; give it, or seconds and roundSeconds, or use --column retention=NAME',
      );
    }
    const round = rounds.get(id) ?? newRound(id);
    if (round.players.has(player)) throw new InputError('player: already has a row in this round');

    // All is read before anything is added, so that a bad row leaves no trace.
    const retention = readRetention(cells, notation);
    const row: Row = { player, retention, measures: {}, choices: {} };
    for (const measure of MEASURES) row.measures[measure] = readMeasure(measure, cells, notation);
    for (const choice of CHOICES) row.choices[choice] = readCategories(choice, cells[choice]);
    const [experiment] = readCategories('experiment', cells.experiment);
    const [arm] = readCategories('arm', cells.arm);
    const settings = SETTINGS.map((setting) => {
      const before = round.settings[setting];
      const value = readCategories(setting, cells[setting]).join(';') || before;
      if (before && value !== before)
        throw badCell(setting, cells[setting], 'the same in all rows of a round');
      return value;
    });

    marksMissing ||= ROUNDS.numbers?.some((column) => cells[column] === NAMIBIA) ?? false;
    rounds.set(id, round);
    for (const [index, setting] of SETTINGS.entries()) round.settings[setting] = settings[index];
    addRow(round, row);
    if (arm) arms?.add(experiment, arm, { round: id, player, retention });
  });
  // The parser yields nothing, so one step reads the whole file.
  await rows.next();
  settleNamibia(rounds.values(), marksMissing, options.warn);
  return inOrder(rounds);
}
