// Before anything is sent: which rows of a log the game holds already, and whether that is certain.
import pMap from 'p-map';
import { type LogOptions, type LogRow, readLog } from '../../analysis/log.ts';
import { parseMadeId } from '../../analysis/outcome-ids.ts';
import { findOverlap, type Match } from '../../analysis/overlap.ts';
import { readPages } from '../../analysis/pages.ts';
import { quietly } from '../../analysis/table/parse-table.ts';
import { sortBatches } from '../../analysis/table/sort.ts';
import type { Outcome } from '../../core/outcome.ts';
import type { CallService } from '../../operator/service-caller.ts';
import { settle } from '../../operator/status.ts';
import { count } from '../reporter.ts';

const PLAYERS_AT_ONCE = 8;
/** Plays at a steady pace match later ones by chance, so a shifted log must keep this many different pauses. */
const LEAST_PAUSES = 3;

/** `index` counts the rows as `readLog` gives them. */
type NumberedRow = LogRow & { index: number };

export interface Comparison {
  /** Whether the row of this index is held, and so not to be sent. */
  isHeld(index: number): boolean;
  /** The rows that are held only on the assumption that this file is the one that sent them. */
  assumed: number;
}

/** The rows of one kind of match. */
interface Found {
  indexes: number[];
  example: LogRow;
}

interface Findings {
  found: Map<Match, Found>;
  rows: number;
  /** Imported outcomes of the file's players that it lacks, and those of them that bear its mark. */
  unmatched: number;
  lost: number;
}

async function* byPlayer(log: AsyncIterable<LogRow[]>): AsyncGenerator<NumberedRow[]> {
  let index = 0;
  async function* numbered(): AsyncGenerator<NumberedRow[]> {
    for await (const rows of log) yield rows.map((row) => ({ ...row, index: index++ }));
  }
  const compare = ({ outcome: a }: LogRow, { outcome: b }: LogRow): number =>
    Number(a.player > b.player) - Number(a.player < b.player);
  let own: NumberedRow[] = [];
  for await (const rows of sortBatches<NumberedRow>(numbered(), { compare })) {
    for (const row of rows) {
      if (own[0] && own[0].outcome.player !== row.outcome.player) {
        yield own;
        own = [];
      }
      own.push(row);
    }
  }
  if (own.length > 0) yield own;
}

async function readHeld(call: CallService, player: string): Promise<Outcome[]> {
  const held: Array<Outcome & { sequence: number }> = [];
  const get = <Reply>(route: string): Promise<Reply> => call<Reply>('GET', route);
  for await (const page of readPages<(typeof held)[number]>(get, '/outcomes', { player, limit: '1000' }))
    held.push(...page);
  return held.sort((a, b) => a.sequence - b.sequence);
}

/** Some programs save an accent as a character of its own, or 12 as 12.0, which makes another id of the same name. */
async function readHeldOfName(call: CallService, player: string): Promise<Outcome[]> {
  const spellings = [
    player,
    player.normalize('NFC'),
    player.normalize('NFD'),
    player.replace(/^(\d+)\.0$/, '$1'),
  ];
  for (const spelling of new Set(spellings)) {
    const held = await readHeld(call, spelling);
    if (held.length > 0) return held;
  }
  return [];
}

async function findAll(call: CallService, log: AsyncIterable<LogRow[]>, source: string): Promise<Findings> {
  const findings: Findings = { found: new Map(), rows: 0, unmatched: 0, lost: 0 };
  const pauses = new Set<number>();
  const comparePlayer = async (rows: NumberedRow[]): Promise<void> => {
    const [{ outcome }] = rows as [NumberedRow];
    const { matches, unmatched, shiftedPauses } = findOverlap(
      rows,
      await readHeldOfName(call, outcome.player),
      source,
    );
    const mark = parseMadeId(outcome.id)?.mark;
    for (const pause of shiftedPauses) if (pauses.size < LEAST_PAUSES) pauses.add(pause);
    findings.rows += rows.length;
    findings.unmatched += unmatched.length;
    findings.lost += mark ? unmatched.filter(({ id }) => parseMadeId(id)?.mark === mark).length : 0;
    for (const [row, match] of matches) {
      const found = findings.found.get(match) ?? { indexes: [], example: row };
      if (row.place.line < found.example.place.line) found.example = row;
      found.indexes.push(row.index);
      findings.found.set(match, found);
    }
  };
  await pMap(byPlayer(log), comparePlayer, { concurrency: PLAYERS_AT_ONCE });
  const shifted = findings.found.get('shifted')?.indexes.length ?? 0;
  if (pauses.size < LEAST_PAUSES || shifted * 2 <= findings.unmatched) findings.found.delete('shifted');
  return findings;
}

const DOUBTS: Record<Exclude<Match, 'held'>, string> = {
  alike: 'differs from an imported outcome only as a mended or resaved copy would',
  shifted: 'is an imported outcome in another time zone, or with its day and month swapped',
  'other-file': 'has no id or time of day, and another file had the same row',
  'unknown-file': 'has no id or time of day, and an earlier import had the same row',
  'same-file':
    'has no id or time of day, and an earlier file of this name had the same row, with others that this one lacks',
};

function refuseDoubts(file: string, { found, rows, lost }: Findings): void {
  const sizeOf = (matches: Iterable<Match>): number =>
    [...matches].reduce((sum, match) => sum + (found.get(match)?.indexes.length ?? 0), 0);
  const fresh = rows - sizeOf(found.keys());
  // A file that brings nothing new, or that has only grown, is taken for the one that was imported before.
  const isHarmless = (match: Match): boolean =>
    (match === 'unknown-file' && fresh === 0) || (match === 'same-file' && (fresh === 0 || lost === 0));
  const doubts = (Object.keys(DOUBTS) as Array<keyof typeof DOUBTS>).filter(
    (match) => found.has(match) && !isHarmless(match),
  );
  const [first] = doubts;
  const place = first && found.get(first)?.example.place;
  if (!first || !place) return;
  throw new Error(
    `${file}: nothing was sent, since ${count(sizeOf(doubts), 'row')} of ${rows} may or may not be held already: ` +
      `${place.unit} ${place.line} ${DOUBTS[first]}. If they are the same plays, add --again, which sends only the other ${fresh}. ` +
      'If this is a log of other plays, give it a name of its own with --source NAME, which sends them all.',
  );
}

/** Reads the whole log, so a fault of the file comes up here. With `again`, every likeness counts as held. */
export async function compareWithService(
  call: CallService,
  file: string,
  options: LogOptions & { again?: boolean | undefined },
): Promise<Comparison> {
  const reading = { ...quietly(options), onProgress: options.onProgress, keepsTimeCells: true };
  if (!(await settle(call)))
    options.warn?.('the queues are busy, so outcomes that are still in them may be counted as new');
  const { items } = await call<{ items: unknown[] }>('GET', '/players?limit=1');
  if (items.length === 0) {
    for await (const _ of readLog(file, { ...reading, missingIds: 'empty', order: 'file' }));
    return { isHeld: () => false, assumed: 0 };
  }

  const findings = await findAll(call, readLog(file, reading), options.source ?? '');
  if (!options.again) refuseDoubts(file, findings);
  const held = new Uint8Array(findings.rows);
  let assumed = 0;
  for (const [match, { indexes }] of findings.found) {
    for (const index of indexes) held[index] = 1;
    if (match !== 'held' && !options.again) assumed += indexes.length;
  }
  return { isHeld: (index) => held[index] === 1, assumed };
}
