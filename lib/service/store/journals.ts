import { createPlayer } from '../../core/player.ts';
import { fold } from '../consumers/fold.ts';
import { digest } from '../digest.ts';
import { type Entity, followsWrite } from './entities.ts';
import type { Game } from './games.ts';
import { open, stamp, toJson } from './items.ts';
import { hashId, type JOURNAL_KINDS, partition } from './keys.ts';
import type { ListPage, PageRequest } from './lists.ts';
import type { PlayerStore } from './players.ts';
import type { Attributes, Key, Table } from './table.ts';

export type JournalKind = (typeof JOURNAL_KINDS)[number];

export interface JournalAddress {
  game: Game;
  player: string;
  kind: JournalKind;
}

/** Thrown for a write to an erased player's journal. */
export class ErasedError extends Error {
  override readonly name = 'ErasedError';
}

const ENTRY_HASH_LENGTH = 16;

function journalKey({ game, player, kind }: JournalAddress, suffix: string): Key {
  return { pk: partition('player', game.uid, hashId(game.uid, player)), sk: `${kind}#${suffix}` };
}

// "!" sorts before every character of a hash, so the state is outside the range of the entries.
const stateKey = (address: JournalAddress): Key => journalKey(address, '!state');
const entryHash = ({ game }: JournalAddress, id: string): string => digest(ENTRY_HASH_LENGTH, game.uid, id);
const openEntry = <Entry>(item: Attributes): Entry =>
  JSON.parse(open<{ entry: string }>('journalEntry', item).entry);

/**
 * A journal is a player's entries of one kind, each written once under its id, and optionally a state that they add
 * up to. Nothing else depends on one, so it needs no queue: the caller writes it and has the answer at once.
 * It lives in the player's partition, and goes when they are erased.
 */
export class JournalStore {
  readonly #table: Table;
  readonly #players: PlayerStore;

  constructor(table: Table, players: PlayerStore) {
    this.#table = table;
    this.#players = players;
  }

  entry<Entry>(address: JournalAddress, id: string): Promise<Entry | undefined> {
    return this.#entryByHash(address, entryHash(address, id));
  }

  async state<State>(address: JournalAddress): Promise<State | undefined> {
    return (await this.#entity<State, unknown>(address)).state;
  }

  /** In no order. */
  async list<Entry>(address: JournalAddress, { limit, cursor = '' }: PageRequest): Promise<ListPage<Entry>> {
    const [low, high] = [journalKey(address, `${cursor}#`), journalKey(address, '~')];
    const { items, after } = await this.#table.query({
      partition: low.pk,
      between: [low.sk, high.sk],
      limit,
    });
    return {
      items: items.map(openEntry<Entry>),
      cursor: after && String(after.sk).slice(-ENTRY_HASH_LENGTH),
    };
  }

  /** Returns the entry that stands under this id: the first one wins. */
  async add<Entry>(address: JournalAddress, id: string, entry: Entry): Promise<Entry> {
    await this.#ensurePlayer(address);
    const hash = entryHash(address, id);
    return (await this.#putEntry(address, hash, entry))
      ? entry
      : ((await this.#entryByHash<Entry>(address, hash)) ?? entry);
  }

  /** Applies `step` to the state exactly once for this id, and returns the entry that it made, now or before. */
  async append<State, Entry>(
    address: JournalAddress,
    id: string,
    step: (state: State | undefined) => { state: State; entry: Entry },
  ): Promise<Entry> {
    await this.#ensurePlayer(address);
    const hash = entryHash(address, id);
    const { marks } = await fold<State | undefined, Entry, { id: string }>(
      {
        capacity: 1,
        read: () => this.#entity(address),
        readMark: (marked) => this.#entryByHash(address, marked),
        writeMark: async ([marked, entry]) => void (await this.#putEntry(address, marked, entry)),
        apply(before) {
          const { state, entry } = step(before);
          return { state, mark: entry };
        },
        write: ({ writes, state, last }) =>
          this.#table.put(
            {
              ...stateKey(address),
              ...stamp('journal'),
              kind: address.kind,
              writes,
              state: toJson(state),
              last: toJson(last),
            },
            followsWrite(writes),
          ),
      },
      [{ id: hash }],
    );
    // Written now, and not left to the next append, so that readers need look only at the entries.
    const entry = marks.get(hash) as Entry;
    await this.#putEntry(address, hash, entry);
    return entry;
  }

  async #entity<State, Entry>(address: JournalAddress): Promise<Entity<State | undefined, Entry>> {
    const item = await this.#table.get(stateKey(address), 'strong');
    if (!item) return { writes: 0, state: undefined, last: [] };
    const { writes, state, last } = open<{ writes: number; state: string; last: string }>('journal', item);
    return { writes, state: JSON.parse(state), last: JSON.parse(last) };
  }

  async #entryByHash<Entry>(address: JournalAddress, hash: string): Promise<Entry | undefined> {
    const item = await this.#table.get(journalKey(address, hash), 'strong');
    return item && openEntry<Entry>(item);
  }

  #putEntry(address: JournalAddress, hash: string, entry: unknown): Promise<boolean> {
    const item = {
      ...journalKey(address, hash),
      ...stamp('journalEntry'),
      kind: address.kind,
      entry: toJson(entry),
    };
    return this.#table.put(item, { text: 'attribute_not_exists(#pk)' });
  }

  /** Lists, exports and the purge all find a partition through its player. A write that races an erasure is swept up with it. */
  async #ensurePlayer({ game, player }: JournalAddress): Promise<void> {
    const stored = await this.#players.get(game.uid, player);
    if (stored?.erased) throw new ErasedError('The player has been erased');
    if (!stored)
      await this.#players.write(game.uid, { writes: 1, state: createPlayer(game.rules, player), last: [] });
  }
}
