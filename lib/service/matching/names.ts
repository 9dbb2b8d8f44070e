import { REQUIRABLE, type Requirement } from '../../core/matching/requirements.ts';
import { settleAll } from '../platform/batching.ts';
import { hashId } from '../platform/keys.ts';
import type { Table } from '../platform/table.ts';
import { Board, type Pointer, within } from './board.ts';
import type { Registration } from './store.ts';

/** No platform has this name, so its board is free to hold what concerns them all. */
const WHOLE_GAME = '';

/** The platforms, levels and modes that a game's servers have named, as against those that a guest may make up. */
export class Names {
  readonly #board: Board;
  readonly #uid: string;

  constructor(table: Table, uid: string) {
    this.#board = new Board(table, uid, WHOLE_GAME);
    this.#uid = uid;
  }

  noteRounds(rounds: readonly Registration[]): Promise<void> {
    const pointers = rounds.flatMap((round): Pointer[] => [
      { key: this.#key('platform#hosted', round.platform), note: round.platform },
      ...REQUIRABLE.flatMap((name) =>
        round[name] === undefined ? [] : [{ key: this.#key(name, round[name]) }],
      ),
    ]);
    return this.#board.ensure(pointers);
  }

  /** A platform on which players wait, whether or not it has ever had a round. */
  noteWaiting(platform: string): Promise<void> {
    return this.#board.ensure([{ key: this.#key('platform#wanted', platform), note: platform }]);
  }

  /** Those that have had rounds come first, so that made-up ones cannot crowd them out. */
  async platforms(limit: number): Promise<string[]> {
    // Each may be there twice.
    const pointers = await this.#board.read(within('platform', 2 * limit));
    return [...new Set(pointers.map(({ note }) => String(note)))].slice(0, limit);
  }

  /** Which of these no round has ever had. */
  async unknown(labels: Requirement): Promise<(keyof Requirement)[]> {
    const known = await settleAll(
      REQUIRABLE.map((name) => labels[name] === undefined || this.#board.has(this.#key(name, labels[name]))),
    );
    return REQUIRABLE.filter((_, index) => !known[index]);
  }

  #key(kind: string, name: string): string {
    return `${kind}#${hashId(this.#uid, name)}`;
  }
}
