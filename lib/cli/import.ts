import { setTimeout as sleep } from 'node:timers/promises';
import { readCatalogue } from '../analysis/catalogue.ts';
import { createSkillWatch, type LogOptions, type LogRow, readLog } from '../analysis/log.ts';
import type { ReadOptions, TableOptions } from '../analysis/table/types.ts';
import type { LevelEdit } from '../core/level.ts';
import { dealIntoLanes, packBatches, regroup } from './batches.ts';
import { count, Reporter } from './reporter.ts';
import { type CallService, createServiceCaller, type ServiceOptions } from './service-caller.ts';

export interface ImportOptions extends ServiceOptions, TableOptions {
  levels?: boolean;
  source?: string;
  wait: boolean;
  json?: boolean;
}

const OUTCOMES_PER_REQUEST = 100;
const LEVELS_PER_REQUEST = 500;
const PARALLEL_REQUESTS = 4;
/**
 * Rows are grouped by player within a window, since each player in a request costs a queue message.
 * A wider one would save more messages, but levels would meet their players further from the true order.
 */
const WINDOW_ROWS = 2000;
const POLL_MS = { first: 50, longest: 1000 };

interface Sent {
  accepted: number;
  repeats: number;
  /** Levels added or edited. */
  levels: number;
}

interface OutcomesReply {
  accepted: number;
  rejected: Array<{ index: number; reason: string }>;
}

interface Status {
  pending: number;
  deadLetters: number;
}

async function sendLevels(call: CallService, edits: readonly LevelEdit[]): Promise<number> {
  for (const { body } of packBatches(edits, 'levels', LEVELS_PER_REQUEST, (edit) => edit)) {
    await call('POST', '/levels', body);
  }
  return edits.length;
}

async function sendCatalogue(call: CallService, file: string, options: ReadOptions): Promise<Sent> {
  let levels = 0;
  for await (const rows of regroup(readCatalogue(file, options), LEVELS_PER_REQUEST)) {
    levels += await sendLevels(
      call,
      rows.map(({ edit }) => edit),
    );
  }
  return { accepted: 0, repeats: 0, levels };
}

async function sendLog(call: CallService, file: string, options: LogOptions): Promise<Sent> {
  const sent: Sent = { accepted: 0, repeats: 0, levels: 0 };
  const newSkills = createSkillWatch();
  const failures: unknown[] = [];

  async function sendLane(lane: LogRow[]): Promise<void> {
    for (const { rows, body } of packBatches(lane, 'outcomes', OUTCOMES_PER_REQUEST, (row) => row.outcome)) {
      if (failures.length > 0) return;
      const { accepted, rejected } = await call<OutcomesReply>('POST', '/outcomes', body);
      sent.accepted += accepted;
      for (const { index, reason } of rejected) {
        const row = rows[index];
        if (!row) throw new Error(`the service rejected an outcome that it was not sent: ${reason}`);
        options.onBadRow({ file, ...row.place, reason });
      }
    }
  }

  const log = readLog(file, { ...options, onRepeat: () => sent.repeats++ });
  for await (const rows of regroup(log, WINDOW_ROWS)) {
    sent.levels += await sendLevels(
      call,
      rows.flatMap((row) => newSkills(row) ?? []),
    );
    // A player has one lane in a window, and a window ends before the next starts. That keeps their order.
    const lanes = dealIntoLanes(rows, PARALLEL_REQUESTS, (row) => row.outcome.player);
    await Promise.all(lanes.map((lane) => sendLane(lane).catch((error) => failures.push(error))));
    if (failures.length > 0) throw failures[0];
  }
  return sent;
}

async function waitUntilRated(call: CallService, onProgress: (share: number) => void): Promise<Status> {
  let mostPending = 0;
  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.5, POLL_MS.longest)) {
    const status = await call<Status>('GET', '/status');
    if (status.pending === 0) return status;
    mostPending = Math.max(mostPending, status.pending);
    onProgress(1 - status.pending / mostPending);
    await sleep(pause);
  }
}

export async function importFile(file: string, options: ImportOptions): Promise<void> {
  const call = createServiceCaller(options);
  const reporter = new Reporter(options);
  const send = options.levels ? sendCatalogue : sendLog;

  const sent = await reporter.withProgress('Sending', (onProgress) =>
    send(call, file, { ...reporter.reading(options), onProgress }),
  );
  // Levels are stored before their request is answered, so a catalogue leaves nothing to wait for.
  const status =
    options.wait && !options.levels
      ? await reporter.withProgress('Rating', (onProgress) => waitUntilRated(call, onProgress))
      : undefined;

  const sentences = [
    `Sent ${options.levels ? count(sent.levels, 'level') : count(sent.accepted, 'outcome')} to ${options.game}.`,
    sent.repeats > 0 && `Dropped ${count(sent.repeats, 'repeat')}.`,
    status && 'Nothing is pending.',
    status?.deadLetters && `The service holds ${count(status.deadLetters, 'dead letter')}.`,
  ];
  reporter.finish({ ...sent, status }, sentences.filter(Boolean).join(' '));
}
