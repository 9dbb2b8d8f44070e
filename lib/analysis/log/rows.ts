import { idSchema, MAX_ID_BYTES } from '../../core/input.ts';
import { outcomeFieldsSchema, playedAt, type Result } from '../../core/outcome.ts';
import { createRepeatCheck } from '../outcome-ids.ts';
import { createSkillReader } from '../skills.ts';
import { isMissing, isTrue, missingCell, readText, refuseTotals } from '../table/cells.ts';
import { check, labelReader, readLabel, remembering } from '../table/labels.ts';
import type { Notation, RowParser } from '../table/parse-table.ts';
import { readLength } from '../table/time-units.ts';
import type { Cells } from '../table/types.ts';
import { type Column, isExported, isUncounted, NUMBERS } from './columns.ts';
import { type Counts, createResultReader } from './results.ts';
import type { LoggedOutcome, LogOptions, LogRow, Recorded } from './types.ts';

/** A row that stands for several outcomes has its counts, and the result of none of them. */
export type ParsedRow = LogRow & { counts?: Counts };

const VERDICTS = ['win', 'loss'] as const;

function readId(cell: unknown): string | undefined {
  const text = readText('id', cell);
  if (text === undefined) return undefined;
  // Ids do not recur, so the schema is spared where the length settles it.
  return text.length * 3 <= MAX_ID_BYTES && text.isWellFormed() ? text : check('id', idSchema, text);
}

/** A time of another tool's, unless it is from before 1970, which is a date that was never set. */
export function readTime(cells: Cells<Column>, { times }: Notation): number | undefined {
  const time = times.read('time', cells.time);
  return time !== undefined && time >= 0 ? time : undefined;
}

function readRecorded(cells: Cells<Column>, result: Result, { times, numbers }: Notation): Recorded {
  return {
    receivedAt: times.read('receivedAt', cells.receivedAt) ?? 0,
    sequence: numbers.read('sequence', cells.sequence) ?? 0,
    rated: isMissing(cells.rated) || isTrue(cells.rated),
    graded: isTrue(cells.graded),
    ignored: result === 'done' && !isMissing(cells.counts) && !isTrue(cells.counts),
  };
}

/** What describes one play, and so not a row of counts. */
function addMeasures(outcome: LoggedOutcome, cells: Cells<Column>, notation: Notation): void {
  const { shape } = outcomeFieldsSchema;
  if (!isMissing(cells.components)) {
    const components = notation.json('components', cells.components);
    outcome.components = check('components', shape.components, components);
  }
  if ((cells.credit ?? cells.seconds ?? cells.moves ?? cells.score) === undefined) return;
  for (const column of NUMBERS) {
    const cell = cells[column];
    const length = column === 'seconds' && typeof cell === 'string' ? readLength(cell) : undefined;
    const value = length ?? notation.numbers.read(column, cell);
    if (value === undefined) continue;
    // 0..1 suits every one of them, and only credit has a ceiling.
    const isSurelyValid = value >= 0 && (value <= 1 || column !== 'credit');
    outcome[column] = isSurelyValid ? value : check(column, shape[column], value);
  }
}

/** Makes the parser of a log's rows. A repeat of a given id is dropped, as it is in the service. */
export function createRowParser(options: LogOptions): RowParser<Column, ParsedRow> {
  const readPlayer = labelReader('player', idSchema, options.warn);
  const readLevel = labelReader('level', idSchema, options.warn);
  const readArm = labelReader('arm', idSchema, options.warn);
  const readSegment = labelReader('segment', idSchema, options.warn);
  const readAnswer = remembering((cell) => readLabel('answer', cell));
  const readResult = createResultReader(options);
  const readSkills = createSkillReader(options);
  const isRepeat = createRepeatCheck();

  return (cells, notation, place) => {
    if (isUncounted(cells)) return void options.onPassedOver?.('with an answer that did not count');
    const said = isTrue(cells.void) ? { passedOver: 'marked void' } : readResult(cells, notation);
    if (typeof said === 'object' && 'passedOver' in said) return void options.onPassedOver?.(said.passedOver);
    const player = readPlayer(cells.player);
    if (player === undefined) throw missingCell('player');
    const level = readLevel(cells.level);
    if (level === undefined) throw missingCell('level');
    if (typeof said === 'object' && notation.isCsv) {
      refuseTotals('player', player);
      refuseTotals('level', level);
    }
    const id = readId(cells.id);
    const verdict = isExported(cells) ? VERDICTS.find((word) => word === cells.verdict) : undefined;
    const result = verdict ?? (typeof said === 'string' ? said : 'done');
    const outcome: LoggedOutcome = { id: id ?? '', player, level, result };

    const recorded = isExported(cells) ? readRecorded(cells, result, notation) : undefined;
    const time = readTime(cells, notation);
    if (time !== undefined) outcome.time = time;
    if (recorded) outcome.time = playedAt(outcome, recorded.receivedAt);
    if (typeof said === 'string') {
      addMeasures(outcome, cells, notation);
      if (verdict) delete outcome.credit;
      const answer = result === 'skip' ? undefined : readAnswer(cells.answer);
      if (answer !== undefined) outcome.answer = answer;
    }
    const data = notation.json('data', cells.data);
    if (data !== undefined && data !== null)
      outcome.data = check('data', outcomeFieldsSchema.shape.data, data);

    const row: ParsedRow = {
      place,
      outcome,
      skills: readSkills(cells),
      arm: readArm(cells.arm),
      segment: readSegment(cells.segment),
      excluded: isTrue(cells.excluded) || undefined,
      recorded,
    };
    if (typeof said === 'object') row.counts = said;
    if (options.keepsTimeCells) row.timeCell = cells.time;
    const content = row.counts ? { ...outcome, data: [data, row.counts] } : outcome;
    return id !== undefined && isRepeat(content) ? void options.onRepeat?.() : row;
  };
}
