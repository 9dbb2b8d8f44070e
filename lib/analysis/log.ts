import { idSchema } from '../core/input.ts';
import { type LevelEdit, levelEditSchema } from '../core/level.ts';
import { type Outcome, outcomeFieldsSchema, type Result } from '../core/outcome.ts';
import { createIdMaker, createRepeatCheck } from './outcome-ids.ts';
import { isMissing, missingCell, readList, readText, wordReader } from './table/cells.ts';
import { check, labelReader, remembering } from './table/labels.ts';
import { type Notation, type Place, readTable } from './table/read-table.ts';
import type { Cells, ReadOptions, TableSpec } from './table/types.ts';

type Column = keyof Outcome | 'skills' | 'arm' | 'segment';

const NUMBERS = ['credit', 'seconds', 'moves', 'score'] as const;

const LOG: TableSpec<Column> = {
  columns: {
    player: ['player id'],
    level: ['level id'],
    result: [],
    id: [],
    time: ['timestamp'],
    credit: [],
    seconds: [],
    moves: [],
    score: [],
    components: [],
    data: [],
    skills: ['skill'],
    arm: [],
    segment: [],
  },
  required: ['player', 'level', 'result'],
  numbers: NUMBERS,
  times: ['time'],
  list: 'outcomes',
};

export type LoggedOutcome = Outcome & { time?: number | undefined };

export interface LogRow {
  place: Place;
  outcome: LoggedOutcome;
  skills: string[] | undefined;
  arm: string | undefined;
  segment: string | undefined;
}

export interface LogOptions extends ReadOptions {
  /** Goes into the ids that are made, to tell this file's rows from another's identical ones. */
  source?: string | undefined;
  /**
   * What a row with no id gets. `hash`, the default, is the same in every copy of the file, but takes memory for
   * each distinct row. `empty` is free, and suits work that stores no ids.
   */
  missingIds?: 'hash' | 'empty';
  /** Told of each row that is dropped because it repeats an earlier one, id and all. */
  onRepeat?: () => void;
}

const readResult = wordReader<Result>('win, loss, skip or done', [
  ['win', 'win won 1 true yes complete completed success solved correct pass passed'],
  ['loss', 'loss lose lost 0 false no forfeit forfeited failure fail failed incorrect'],
  ['skip', 'skip skipped'],
  ['done', 'done'],
]);

function readId(column: Column, cell: unknown): string | undefined {
  const text = readText(column, cell);
  return text === undefined ? undefined : check(column, idSchema, text);
}

function addOptionalFields(outcome: LoggedOutcome, cells: Cells<Column>, notation: Notation): void {
  const { shape } = outcomeFieldsSchema;
  const time = notation.times.read('time', cells.time);
  if (time !== undefined) outcome.time = time;
  if (!isMissing(cells.components)) {
    const components = notation.json('components', cells.components);
    outcome.components = check('components', shape.components, components);
  }
  if ((cells.credit ?? cells.seconds ?? cells.moves ?? cells.score ?? cells.data) === undefined) return;
  for (const column of NUMBERS) {
    const value = notation.numbers.read(column, cells[column]);
    if (value === undefined) continue;
    // 0..1 suits every one of them, and only credit has a ceiling.
    const isSurelyValid = value >= 0 && (value <= 1 || column !== 'credit');
    outcome[column] = isSurelyValid ? value : check(column, shape[column], value);
  }
  const data = notation.json('data', cells.data);
  if (data !== undefined && data !== null) outcome.data = check('data', shape.data, data);
}

/** Ids are hashed from a fixed list of fields. This adds the components, and changes no other row's id. */
function withComponentsInData(outcome: Outcome): Outcome {
  return outcome.components ? { ...outcome, data: [outcome.data, outcome.components] } : outcome;
}

/** Streams a log as outcomes that the service would accept. A repeat of a given id is dropped, as it is there. */
export function readLog(file: string, options: LogOptions): AsyncGenerator<LogRow[]> {
  const readPlayer = labelReader('player', idSchema);
  const readLevel = labelReader('level', idSchema);
  const readArm = labelReader('arm', idSchema);
  const readSegment = labelReader('segment', idSchema);
  const readSkills = remembering((cell) =>
    check('skills', levelEditSchema.shape.skills, readList('skills', cell)),
  );
  const makeId = options.missingIds === 'empty' ? undefined : createIdMaker(options.source ?? '');
  const isRepeat = createRepeatCheck();

  return readTable(file, LOG, options, (cells, notation, place) => {
    const player = readPlayer(cells.player);
    if (player === undefined) throw missingCell('player');
    const level = readLevel(cells.level);
    if (level === undefined) throw missingCell('level');
    const result = readResult('result', cells.result);
    if (result === undefined) throw missingCell('result');
    const id = readId('id', cells.id);
    const outcome: LoggedOutcome = { id: id ?? '', player, level, result };
    addOptionalFields(outcome, cells, notation);
    const row = {
      place,
      outcome,
      skills: readSkills(cells.skills),
      arm: readArm(cells.arm),
      segment: readSegment(cells.segment),
    };

    if (id === undefined) {
      outcome.id = makeId ? makeId(withComponentsInData(outcome)) : '';
    } else if (isRepeat(outcome)) {
      options.onRepeat?.();
      return undefined;
    }
    return row;
  });
}

/** Makes a function that gives the edit for a level's skills at the first row that names any. */
export function createSkillWatch(): (row: LogRow) => LevelEdit | undefined {
  const tagged = new Set<string>();
  return ({ outcome: { level }, skills }) => {
    if (!skills?.length || tagged.has(level)) return undefined;
    tagged.add(level);
    return { id: level, skills };
  };
}
