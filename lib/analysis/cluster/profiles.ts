import type { ComponentCounts } from '../../core/components/profile.ts';

const MAX_COMPONENTS = 256;
/** Players times components. Each costs some 60 bytes at the peak. */
const MAX_CELLS = 25_000_000;

/** Counts in rows of players and columns of components, both sorted, so that a file's order changes nothing. */
export interface Profiles {
  players: readonly string[];
  components: readonly string[];
  tries: Float64Array;
  successes: Float64Array;
}

/** Adds up counts as they are read. */
export class ProfileCollector {
  readonly #columns = new Map<string, number>();
  /** Column, tries and successes, over and over. */
  readonly #counts = new Map<string, number[]>();

  addPlayer(player: string): number[] {
    let counts = this.#counts.get(player);
    if (!counts) {
      counts = [];
      this.#counts.set(player, counts);
      this.#checkSize();
    }
    return counts;
  }

  add(player: string, component: string, { tries, successes }: ComponentCounts): void {
    let column = this.#columns.get(component);
    if (column === undefined) {
      column = this.#columns.size;
      this.#columns.set(component, column);
      this.#checkSize();
    }
    this.addPlayer(player).push(column, tries, successes);
  }

  finish(): Profiles {
    if (this.#columns.size === 0)
      throw new Error(
        'found no counts: they need `component`, `tries` and `successes`, or outcomes with `components`',
      );
    const players = [...this.#counts.keys()].sort();
    const components = [...this.#columns.keys()].sort();
    const sortedColumn = Array.from(this.#columns.keys(), (name) => components.indexOf(name));
    const tries = new Float64Array(players.length * components.length);
    const successes = new Float64Array(tries.length);
    for (const [row, player] of players.entries()) {
      const counts = this.addPlayer(player);
      for (let at = 0; at < counts.length; at += 3) {
        const cell = row * components.length + (sortedColumn[counts[at] as number] as number);
        (tries[cell] as number) += counts[at + 1] as number;
        (successes[cell] as number) += counts[at + 2] as number;
      }
    }
    return { players, components, tries, successes };
  }

  #checkSize(): void {
    if (this.#columns.size > MAX_COMPONENTS) throw new Error(`has more than ${MAX_COMPONENTS} components`);
    if (this.#columns.size * this.#counts.size > MAX_CELLS) {
      throw new Error(`players times components must be at most ${MAX_CELLS}`);
    }
  }
}

/** A copy of some rows of a table. */
export function pickRows(table: Float64Array, width: number, rows: readonly number[]): Float64Array {
  const picked = new Float64Array(rows.length * width);
  for (const [index, row] of rows.entries()) {
    picked.set(table.subarray(row * width, (row + 1) * width), index * width);
  }
  return picked;
}

export function rowTotal(table: Float64Array, width: number, row: number): number {
  let total = 0;
  for (let cell = row * width; cell < (row + 1) * width; cell++) total += table[cell] as number;
  return total;
}

/**
 * The tries of a component at which two equal players' success rates, near a half, differ by chance by `delta` as a
 * standard deviation. With fewer, whether they count as alike is mostly luck.
 */
export const triesToTellApart = (delta: number): number => Math.round(0.5 / delta ** 2);

/** For each player who has tried anything, their mean tries of the components that they have tried. */
export function triesPerComponent({ players, components, tries }: Profiles): number[] {
  const width = components.length;
  return players.flatMap((_, row) => {
    const tried = tries.subarray(row * width, (row + 1) * width).filter((count) => count > 0).length;
    return tried > 0 ? rowTotal(tries, width, row) / tried : [];
  });
}

/** The share of all their tries that a player won. */
export function successRate({ components, tries, successes }: Profiles, row: number): number {
  return rowTotal(successes, components.length, row) / (rowTotal(tries, components.length, row) || 1);
}
