import { pack } from '../service/platform/batching.ts';
import type { Owed } from '../service/platform/fold.ts';
import type { EntityType } from '../service/play/store/entities.ts';
import type { Arrears } from '../service/repair/protocol.ts';
import type { Run } from '../service/repair/store.ts';
import { bytesOf, MAX_BATCH_BYTES, type RemoteGame, voidTest } from './remote-game.ts';
import { sleep } from './sleep.ts';

/** DynamoDB's indexes trail its table, usually by a fraction of a second. */
const INDEX_LAG_MS = 2000;
const MAX_ENTRIES_PER_WRITE = 500;

type Entry = Arrears['entries'][number];

/** The outcomes that players, or levels, have yet to take into their new ratings. */
class Debts {
  readonly #debts = new Map<string, Owed & { entries: Entry[] }>();

  constructor(entities: readonly { id: string; owed?: Owed | undefined }[]) {
    for (const { id, owed } of entities) if (owed) this.#debts.set(id, { ...owed, entries: [] });
  }

  get any(): boolean {
    return this.#debts.size > 0;
  }

  /** True if it is owed. */
  offer(id: string, entry: Entry): boolean {
    const debt = this.#debts.get(id);
    const isOwed = debt !== undefined && entry.order > debt.after && entry.order <= debt.upTo;
    if (isOwed) debt.entries.push(entry);
    return isOwed;
  }

  /** A long debt is paid in instalments, one a round, so that they arrive in order. */
  async pay(game: RemoteGame, type: EntityType, generation: number): Promise<void> {
    const rounds: Arrears[][] = [];
    for (const [id, { upTo, entries }] of this.#debts) {
      entries.sort((a, b) => a.order - b.order);
      const runs = entries.length > 0 ? pack(entries, MAX_ENTRIES_PER_WRITE, MAX_BATCH_BYTES, bytesOf) : [[]];
      for (const [round, run] of runs.entries()) {
        const through = round === runs.length - 1 ? upTo : (run.at(-1)?.order ?? 0);
        rounds[round] ??= [];
        rounds[round].push({ id, through, entries: run });
      }
    }
    for (const round of rounds) {
      await game.postAll('/rebuild', round, (items) => ({ step: 'catchUp', generation, type, items }));
    }
  }
}

/** Applies what came between the snapshots and their adoption. Gives how many outcomes that was. */
export async function catchUp(
  game: RemoteGame,
  run: Pick<Run, 'generation' | 'undo' | 'replays'>,
): Promise<number> {
  const { generation } = run;
  const restored = run.undo && !run.replays;
  const levels = new Debts((await game.levels()).map(({ level: { id }, owed }) => ({ id, owed })));
  // A level may owe the outcome of a player who is too new to be listed.
  if (levels.any) await sleep(INDEX_LAG_MS);
  const listed = await game.players({ generation });
  const players = new Debts(listed);

  // A rebuilt level holds what its players' snapshots hold. A restored one holds a run of its own positions.
  const worthReading = listed.filter(
    ({ owed, sequence, covered }) => owed || (levels.any && (restored || sequence > covered)),
  );
  let outcomes = 0;
  await game.readLogs(worthReading, (log, { id, covered }) => {
    const isVoid = voidTest(log);
    for (const { record, position } of log.filter((entry) => !isVoid(entry))) {
      const toPlayer = players.offer(id, { order: record.sequence, record });
      const toLevel =
        position !== undefined &&
        (restored || record.sequence > covered) &&
        levels.offer(record.outcome.level, { order: position, record });
      if (toPlayer || toLevel) outcomes++;
    }
  });
  await levels.pay(game, 'level', generation);
  await players.pay(game, 'player', generation);
  return outcomes;
}
