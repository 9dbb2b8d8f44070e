import { randomUUID } from 'node:crypto';
import { randomNormal } from 'd3-random';

export interface Play {
  id: string;
  player: string;
  level: string;
  result: 'win' | 'loss';
  seconds: number;
}

export const PLAYERS = 2000;
export const LEVELS = 71;

export function anyOf<Item>(items: readonly Item[]): Item {
  return items[Math.floor(Math.random() * items.length)] as Item;
}

/** Players and levels with hidden true ratings. Nothing is seeded, so no run can be tuned to its input. */
export class Population {
  readonly players: string[];
  readonly levels: string[];
  readonly #ratings: Map<string, number>;
  #turn = 0;

  constructor(players: number | string[] = PLAYERS, levels: number = LEVELS) {
    this.players = Array.isArray(players) ? players : Array.from({ length: players }, () => randomUUID());
    this.levels = Array.from({ length: levels }, (_, index) => `level-${index}`);
    const draw = randomNormal(1500, 250);
    this.#ratings = new Map([...this.players, ...this.levels].map((id) => [id, draw()]));
  }

  /** Players take turns. */
  nextPlayer(): string {
    return this.players[this.#turn++ % this.players.length] as string;
  }

  play(player: string = this.nextPlayer(), level: string = anyOf(this.levels)): Play {
    const lead = Number(this.#ratings.get(player)) - Number(this.#ratings.get(level));
    const result = Math.random() < 1 / (1 + 10 ** (-lead / 400)) ? 'win' : 'loss';
    return { id: randomUUID(), player, level, result, seconds: Math.ceil(Math.random() * 120) };
  }

  plays(count: number, level?: string): Play[] {
    return Array.from({ length: count }, () => this.play(this.nextPlayer(), level));
  }

  /** A log of `player,level,result`, as CSV. */
  log(rows: number): string {
    const lines = Array.from({ length: rows }, () => {
      const { player, level, result } = this.play(anyOf(this.players));
      return `${player},${level},${result}\n`;
    });
    return `player,level,result\n${lines.join('')}`;
  }
}
