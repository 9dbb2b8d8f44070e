import { hash } from 'node:crypto';
import { InputError } from '../core/input.ts';
import { CONFLICT_REASON, type Outcome, sameOutcome } from '../core/outcome.ts';

/** 132 bits. */
const DIGEST_LENGTH = 22;

/** Filed by player, which also keeps a long log under the most entries that one Map can hold. */
function entriesOf<Value>(byPlayer: Map<string, Map<string, Value>>, player: string): Map<string, Value> {
  let entries = byPlayer.get(player);
  if (!entries) {
    entries = new Map();
    byPlayer.set(player, entries);
  }
  return entries;
}

/**
 * Makes ids for rows that have none, from what the row says and how often the file has said it so far.
 * Services store these ids: a change to the recipe would double every log that is imported again.
 */
export function createIdMaker(source: string): (outcome: Outcome) => string {
  const occurrences = new Map<string, Map<string, number>>();
  return ({ player, level, result, time, credit, seconds, moves, score, data }) => {
    const row = JSON.stringify([source, player, level, result, time, credit, seconds, moves, score, data]);
    const digest = hash('sha256', row, 'base64url').slice(0, DIGEST_LENGTH);
    const counts = entriesOf(occurrences, player);
    const occurrence = (counts.get(digest) ?? 0) + 1;
    counts.set(digest, occurrence);
    return `${digest}.${occurrence}`;
  };
}

/** Makes a check of given ids by the service's rule: true for a repeat, and an `InputError` for a conflict. */
export function createRepeatCheck(): (outcome: Outcome) => boolean {
  const firsts = new Map<string, Map<string, Outcome>>();
  return (outcome) => {
    const outcomes = entriesOf(firsts, outcome.player);
    const first = outcomes.get(outcome.id);
    if (first && !sameOutcome(first, outcome)) throw new InputError(`id: ${CONFLICT_REASON}`);
    if (!first) outcomes.set(outcome.id, outcome);
    return first !== undefined;
  };
}
