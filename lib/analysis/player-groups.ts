import type { OutcomeRecord } from '../core/outcome.ts';

export interface PlayerGroup {
  players: number;
  levels: number;
  /** One of its players, to find it by. */
  example: string;
}

interface Node extends PlayerGroup {
  parent?: Node;
}

function rootOf(start: Node): Node {
  let node = start;
  while (node.parent) node = node.parent;
  return node;
}

/** Finds the groups of players that no chain of shared levels joins. Their ratings are on separate scales. */
export class PlayerGroups {
  readonly #players = new Map<string, Node>();
  readonly #levels = new Map<string, Node>();

  add({ outcome: { player, level }, moves }: OutcomeRecord): void {
    if (moves === 'neither') return;
    const [ofPlayer, ofLevel] = [this.#players.get(player), this.#levels.get(level)];
    const [a, b] = [ofPlayer && rootOf(ofPlayer), ofLevel && rootOf(ofLevel)];
    if (a && b) {
      if (a === b) return;
      // The smaller goes under the larger, which keeps every path short.
      const [large, small] = a.levels >= b.levels ? [a, b] : [b, a];
      small.parent = large;
      large.players += small.players;
      large.levels += small.levels;
      return;
    }
    const group = a ?? b ?? { players: 0, levels: 0, example: player };
    if (!a) {
      group.players++;
      this.#players.set(player, group);
    }
    if (!b) {
      group.levels++;
      this.#levels.set(level, group);
    }
  }

  /** The largest first. */
  list(): PlayerGroup[] {
    return [...new Set(Array.from(this.#levels.values(), rootOf))].sort((a, b) => b.players - a.players);
  }
}
