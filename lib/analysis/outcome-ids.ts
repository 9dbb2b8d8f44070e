import { hash } from 'node:crypto';
import { InputError } from '../core/input.ts';
import { CONFLICT_REASON, type Outcome, timeOf } from '../core/outcome.ts';
import { hashText } from '../core/random.ts';
import { Fingerprints } from './fingerprints.ts';
import { DAY_MS } from './table/dates.ts';

/** 132 bits. */
const DIGEST_LENGTH = 22;
const MARK_LENGTH = 6;
const MADE_ID = new RegExp(String.raw`^([\w-]{${DIGEST_LENGTH}})\.\d+(?:\.([\w-]{${MARK_LENGTH}}))?$`);

/** Services store ids that start with this: a change to the recipe would double every log that is imported again. */
export function digestOf(source: string, outcome: Outcome): string {
  const { player, level, result, time, credit, seconds, moves, score, components } = outcome;
  const data = components ? [outcome.data, components] : outcome.data;
  const row = JSON.stringify([source, player, level, result, time, credit, seconds, moves, score, data]);
  return hash('sha256', row, 'base64url').slice(0, DIGEST_LENGTH);
}

/** Whether its time tells it from the same play on another occasion. A bare date does not. */
export function hasClockTime(outcome: Outcome): boolean {
  return (timeOf(outcome) ?? 0) % DAY_MS !== 0;
}

/**
 * Makes ids for rows that have none, from what the row says and how often the file has said it so far.
 * Rows with no time of day may be identical in two files. With `fileName`, theirs end in a mark of the file, from
 * its name and first row, which lets a later import tell this file from another.
 */
export function createIdMaker(source: string, fileName?: string): (outcome: Outcome) => string {
  const seen = new Fingerprints();
  // Filed by player, which keeps a long log under the most entries that one Map can hold.
  const repeated = new Map<string, Map<string, number>>();
  let mark: string | undefined;
  return (outcome) => {
    const { player } = outcome;
    const digest = digestOf(source, outcome);
    mark ??= fileName ? `.${hash('sha256', digest + fileName, 'base64url').slice(0, MARK_LENGTH)}` : '';
    let occurrence = 1;
    if (seen.claim(digest, '') !== undefined) {
      const counts = repeated.get(player) ?? new Map<string, number>();
      occurrence = (counts.get(digest) ?? 1) + 1;
      repeated.set(player, counts.set(digest, occurrence));
    }
    return `${digest}.${occurrence}${hasClockTime(outcome) ? '' : mark}`;
  };
}

/** Undefined for an id of another form. */
export function parseMadeId(id: string): { digest: string; mark: string | undefined } | undefined {
  const [, digest, mark] = MADE_ID.exec(id) ?? [];
  return digest === undefined ? undefined : { digest, mark };
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function contentOf({
  level,
  result,
  time,
  answer,
  credit,
  seconds,
  moves,
  score,
  components,
  data,
}: Outcome): number {
  const nested = (components ?? data) === undefined ? '' : JSON.stringify([components, data], withSortedKeys);
  return hashText(JSON.stringify([level, result, time, answer, credit, seconds, moves, score, nested]));
}

/** Makes a check of given ids by the service's rule: true for a repeat, and an `InputError` for a conflict. */
export function createRepeatCheck(): (outcome: Outcome) => boolean {
  const contents = new Fingerprints();
  return (outcome) => {
    const content = contentOf(outcome);
    const first = contents.claim(outcome.player, outcome.id, content);
    if (first !== undefined && first !== content) throw new InputError(`id: ${CONFLICT_REASON}`);
    return first !== undefined;
  };
}
