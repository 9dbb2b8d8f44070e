import { settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import type { Arrears } from './protocol.ts';
import type { RebuildStore, Snapshot, SnapshotAddress } from './store.ts';
import type { Subject } from './subjects.ts';

/**
 * Takes players or levels into a generation, one at a time, while the fold goes on writing them.
 *
 * Each write here is conditional and leaves `last`, the marks and the count of outcomes alone, so the fold
 * applies a new outcome once, to whichever generation it finds.
 */
export class Changeover<State, Mark, Ratings> {
  readonly #store: RebuildStore;
  readonly #subject: Subject<State, Mark, Ratings>;
  readonly #uid: string;
  readonly #generation: number;

  constructor(store: RebuildStore, subject: Subject<State, Mark, Ratings>, uid: string, generation: number) {
    this.#store = store;
    this.#subject = subject;
    this.#uid = uid;
    this.#generation = generation;
  }

  async stage(id: string, snapshot: Snapshot<unknown>): Promise<void> {
    if (await this.#subject.read(id)) await this.#store.writeSnapshot(this.#address(id, 'staged'), snapshot);
  }

  /** Stages what the entity had before it entered the generation `undone`. */
  async restore(id: string, undone: number): Promise<void> {
    const kept = await this.#store.snapshot({ ...this.#address(id, 'kept'), generation: undone });
    if (kept) await this.stage(id, kept);
  }

  /** Swaps in the staged ratings, and notes which outcomes they lack. That set is closed from here on. */
  async adopt(id: string): Promise<void> {
    const subject = this.#subject;
    const generation = this.#generation;
    const staged = await this.#store.snapshot<Ratings>(this.#address(id, 'staged'));
    const adopted = await retry('entering a generation', async () => {
      const entity = await subject.read(id);
      if (!entity) return null;
      if ((entity.generation ?? 0) >= generation) {
        await subject.finishWrite?.(entity);
        return entity;
      }
      const count = subject.count(entity.state);
      const owed = count > (staged?.count ?? 0) ? { after: staged?.through ?? 0, upTo: count } : undefined;
      // If the write below loses a race, this is still a true snapshot of the generation that is being left.
      const kept = { ratings: subject.ratings(entity.state), count, through: count };
      await settleAll([
        this.#store.writeSnapshot(this.#address(id, 'kept'), kept),
        owed && subject.completeLog(entity),
      ]);
      const state = await subject.withRatings(entity, staged?.ratings);
      const next = { ...entity, writes: entity.writes + 1, state, generation, owed };
      return (await subject.write(next)) ? next : undefined;
    });
    if (adopted) await subject.afterAdopting?.(adopted);
  }

  /** Applies outcomes that are owed, and in the same write stops owing them. */
  async catchUp({ id, through, entries }: Arrears): Promise<void> {
    const subject = this.#subject;
    await retry('catching up', async () => {
      const entity = await subject.read(id);
      if (entity?.generation !== this.#generation || !entity.owed || entity.owed.after >= through) {
        if (entity) await subject.finishWrite?.(entity);
        return true;
      }
      const { after, upTo } = entity.owed;
      const due = entries.filter(({ order }) => order > after && order <= Math.min(through, upTo));
      const state = await subject.catchUp(
        entity.state,
        due.map(({ record }) => record),
      );
      const owed = through < upTo ? { after: through, upTo } : undefined;
      return (await subject.write({ ...entity, writes: entity.writes + 1, state, owed })) || undefined;
    });
  }

  #address(id: string, slot: SnapshotAddress['slot']): SnapshotAddress {
    return { type: this.#subject.type, uid: this.#uid, id, slot, generation: this.#generation };
  }
}
