import pMap from 'p-map';
import { createSkillWatch, type LogOptions, type LogRow, readLog } from '../../analysis/log.ts';
import type { Place } from '../../analysis/table/parse-table.ts';
import { type Grade, REGRADE_REASON } from '../../core/grade.ts';
import { hasImplausibleTime, type Outcome } from '../../core/outcome.ts';
import { dealIntoPartitions, packBatches, regroup } from '../../operator/batches.ts';
import { sendLevels } from '../../operator/send-levels.ts';
import type { CallService } from '../../operator/service-caller.ts';
import { settle } from '../../operator/status.ts';

const OUTCOMES_PER_REQUEST = 100;
const PARALLEL_REQUESTS = 4;
/**
 * Rows are grouped by player within a window, since each player in a request costs a queue message.
 * A wider one would save more messages, but levels would meet their players further from the true order.
 */
const WINDOW_ROWS = 2000;

export interface Sent {
  new: number;
  held: number;
  repeats: number;
  /** Levels whose skills were set. */
  levels: number;
  /** New outcomes whose time the service will not believe. */
  implausibleTimes: number;
}

interface Reply {
  accepted: number;
  rejected: Array<{ index: number; reason: string }>;
}

/** The levels that judge answers themselves, among those of the rows that have been judged already. */
async function learnGold(
  call: CallService,
  rows: readonly LogRow[],
  hasGold: Map<string, boolean>,
): Promise<void> {
  const judged = rows.filter(({ outcome }) => outcome.answer !== undefined && outcome.result !== 'done');
  const unknown = new Set(judged.map(({ outcome }) => outcome.level).filter((level) => !hasGold.has(level)));
  const lookUp = async (id: string): Promise<void> => {
    const route = `/levels?${new URLSearchParams({ id })}`;
    const level = await call<{ gold?: string }>('GET', route).catch((error) => {
      if (error.status !== 404) throw error;
    });
    hasGold.set(id, typeof level?.gold === 'string');
  };
  await pMap(unknown, lookUp, { concurrency: PARALLEL_REQUESTS });
}

/** A task takes an answer only with `done`, and a grade only after its `done` outcome. */
function toOutcome({ outcome, recorded }: LogRow, hasGold: ReadonlyMap<string, boolean>): Outcome {
  if (recorded?.graded) return { ...outcome, result: 'done', credit: undefined };
  if (outcome.answer === undefined || outcome.result === 'done') return outcome;
  return hasGold.get(outcome.level) ? { ...outcome, result: 'done' } : { ...outcome, answer: undefined };
}

/** Sends the rows that are not held. `isHeld` takes a row's place among all that `readLog` gives. */
export async function sendLog(
  call: CallService,
  file: string,
  options: LogOptions,
  isHeld: (index: number) => boolean,
): Promise<Sent> {
  const sent: Sent = { new: 0, held: 0, repeats: 0, levels: 0, implausibleTimes: 0 };
  const newSkills = createSkillWatch();
  const hasGold = new Map<string, boolean>();
  const grades: Array<{ place: Place; grade: Grade; wasHeld: boolean }> = [];
  const failures: unknown[] = [];

  async function post<Row extends { place: Place }>(
    list: 'outcomes' | 'grades',
    all: readonly Row[],
    toItem: (row: Row) => unknown,
    isFine: (row: Row, reason: string) => boolean = () => false,
  ): Promise<number> {
    let total = 0;
    for (const { rows, body } of packBatches(all, list, OUTCOMES_PER_REQUEST, toItem)) {
      if (failures.length > 0) break;
      const { accepted, rejected } = await call<Reply>('POST', `/${list}`, body);
      total += accepted;
      for (const { index, reason } of rejected) {
        const row = rows[index];
        if (!row) throw new Error(`the service rejected an outcome that it was not sent: ${reason}`);
        if (!isFine(row, reason)) options.onBadRow({ file, ...row.place, reason });
      }
    }
    return total;
  }

  let index = 0;
  const isToSend = ({ outcome, place, excluded, recorded }: LogRow): boolean => {
    const wasHeld = isHeld(index++);
    // Sent with a trusted key, these would move levels and finish tasks.
    if (excluded || recorded?.ignored) {
      options.onPassedOver?.(excluded ? 'of excluded players' : 'with an answer that did not count');
      return false;
    }
    const { player, id, result, credit } = outcome;
    if (recorded?.graded && (result === 'win' || result === 'loss'))
      grades.push({ place, grade: { player, id, result, credit }, wasHeld });
    if (wasHeld) sent.held++;
    else if (hasImplausibleTime(outcome, Date.now())) sent.implausibleTimes++;
    return !wasHeld;
  };
  const sendPartition = async (partition: LogRow[]): Promise<void> => {
    const accepted = await post('outcomes', partition, (row) => toOutcome(row, hasGold));
    sent.new += accepted;
  };

  const log = readLog(file, { ...options, onRepeat: () => sent.repeats++ });
  for await (const window of regroup(log, WINDOW_ROWS)) {
    sent.levels += await sendLevels(
      call,
      window.flatMap((row) => newSkills(row) ?? []),
    );
    const rows = window.filter(isToSend);
    await learnGold(call, rows, hasGold);
    // A player has one partition in a window, and a window ends before the next starts. That keeps their order.
    const partitions = dealIntoPartitions(rows, PARALLEL_REQUESTS, (row) => row.outcome.player);
    await Promise.all(
      partitions.map((partition) => sendPartition(partition).catch((error) => failures.push(error))),
    );
    if (failures.length > 0) throw failures[0];
  }

  if (grades.length > 0) await settle(call);
  // A held outcome may be stored with its result, and the game's own consensus may have graded a new one first.
  await post(
    'grades',
    grades,
    ({ grade }) => grade,
    ({ wasHeld }, reason) => wasHeld || reason === REGRADE_REASON,
  );
  return sent;
}
