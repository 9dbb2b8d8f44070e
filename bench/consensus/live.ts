import { MemoryGame } from '../../lib/core/engine/memory-game.ts';
import { gradesOwed } from '../../lib/core/science/votes.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import type { Answer } from './sets.ts';

export interface Verdict {
  answer: string;
  confidence?: number;
  /** How many answers it took. */
  answers: number;
}

/** One pool in the engine, with default settings, fed a task at a time. */
export class LivePool {
  readonly #game: MemoryGame;
  readonly #guest: true | undefined;

  constructor(labels: string[], areGuests: boolean) {
    this.#game = new MemoryGame(resolveSettings({ pools: { default: { consensus: { labels } } } }));
    this.#guest = areGuests || undefined;
  }

  /** Gives a gold level all its answers, and a task answers until it retires or they run out. */
  play(level: string, answers: readonly Answer[], gold?: string): Verdict {
    const game = this.#game;
    game.editLevel({ id: level, gold });
    let given = 0;
    for (const { player, answer } of answers) {
      game.record({ id: level, player, level, result: 'done', answer }, 0, { guest: this.#guest });
      given++;
      const played = game.levels.get(level);
      if (!played?.consensus || played.consensus.state === 'open') continue;
      for (const { grade } of gradesOwed(game.rules, played, game.answers(level))) game.record(grade, 0);
      break;
    }
    const { answer = '', confidence } = game.levels.get(level)?.consensus ?? {};
    return { answer, confidence, answers: given };
  }
}
