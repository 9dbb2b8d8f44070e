import type { Revision } from '../../core/engine/rebuild.ts';
import type { Level } from '../../core/level.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Owed } from '../platform/fold.ts';
import type { LogEntry, LogItem } from '../play/store/log.ts';

export const MAX_PER_STEP = 100;
export const MAX_RECORDS_PER_READ = 2000;

export interface ListedPlayer {
  id: string;
  sequence: number;
  /** The sequence number up to which the generation asked about was staged. */
  covered: number;
  /** Only if it was asked for, and they are a guest. */
  guest?: { createdAt?: number | undefined } | undefined;
  owed?: Owed | undefined;
}

export interface ListedLevel {
  level: Level;
  revisions: Revision[];
  owed?: Owed | undefined;
}

export interface LogPage {
  /** Without the outcomes' `data`. One with a score has its `ref`, for a level's `best`. */
  items: (LogEntry & { ref?: string | undefined })[];
  cursor?: string | undefined;
}

/** An undo disregards what was made void after the generation that it goes back to was worked out. */
export function isVoidIn(
  { voidsBefore = Infinity }: { voidsBefore?: number | undefined },
  entry: LogItem,
): boolean {
  return entry.void === true && (entry.voidedIn ?? 0) < voidsBefore;
}

export interface LogRead {
  player: string;
  limit: number;
  cursor?: string | undefined;
}

export interface Arrears {
  id: string;
  through: number;
  /** In order of sequence number or position. */
  entries: { order: number; record: OutcomeRecord }[];
}
