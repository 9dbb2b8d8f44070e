// See docs/internals/decisions/1-seal.md.

import { settleAll } from '../platform/batching.ts';
import type { Entry } from '../platform/fold.ts';
import type { Table } from '../platform/table.ts';
import type { LevelEntity } from './store/levels.ts';
import { LogStore } from './store/log.ts';

export interface Seals {
  /** The level, without its `last` if one read shows that all of it is marked. */
  withoutMarked(level: LevelEntity): Promise<LevelEntity>;
  noteWrite(level: LevelEntity): void;
  /** Marks the final entry of the latest write after all the others, and seals it. */
  markAll(
    due: Entry<number>[],
    mark: (entry: Entry<number>, sealed?: boolean) => Promise<void>,
  ): Promise<void>;
}

/** A lone entry needs no seal. */
function sealOf({ last }: LevelEntity): string | undefined {
  return last.length > 1 ? last.at(-1)?.[0] : undefined;
}

/** For one fold of one level. */
export function createSeals(table: Table, uid: string): Seals {
  let written: string | undefined;
  return {
    async withoutMarked(level) {
      const seal = sealOf(level);
      return seal && (await LogStore.of(table).isSealed(uid, seal)) ? { ...level, last: [] } : level;
    },
    noteWrite(level) {
      written = sealOf(level);
    },
    async markAll(due, mark) {
      await settleAll(due.filter(([id]) => id !== written).map((entry) => mark(entry)));
      const final = due.find(([id]) => id === written);
      if (final) await mark(final, true);
    },
  };
}
