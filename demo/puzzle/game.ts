// The puzzle without its page. All of it is in storage and read for each move, so every tab plays the same game.
import type { Client, Offer, Outcome } from '../../lib/client/index.ts';
import type { JsonStorage } from '../../lib/client/storage.ts';
import { type Puzzle, resultOf } from './rules.ts';

export interface Attempt {
  offer: Offer<Puzzle>;
  presses: number[];
  startedAt: number;
  result?: Outcome['result'];
}

/** All that a reload must keep, apart from the guest and the outbox, which the client keeps. */
export interface Save {
  attempt?: Attempt;
  /** Levels fetched ahead, best first. */
  hand: Offer<Puzzle>[];
  player?: string;
  rating?: number;
  /** The latest levels finished, oldest first. */
  history: { rating: number; result: Outcome['result'] }[];
  /** How many levels have been finished, in all tabs. */
  finished: number;
  /** Whether the service has a result of this player's. */
  isRated?: boolean;
}

export interface PuzzleGame {
  read(): Save;
  /** Sends whatever the outbox holds, and swaps the hand for levels that reflect it. */
  refill(): Promise<void>;
  press(cell: number): void;
  giveUp(): void;
  /** Goes on from a finished level. */
  advance(): void;
}

const KEY = 'lights out';
/** Levels fetched ahead, for when the network goes. */
const HAND_SIZE = 12;
const HISTORY_LENGTH = 24;

const newSave = (): Save => ({ hand: [], history: [], finished: 0 });

function deal(save: Save): void {
  const offer = save.hand.shift();
  save.attempt = offer && { offer, presses: [], startedAt: Date.now() };
}

export function createGame(client: Client<Puzzle>, storage: JsonStorage): PuzzleGame {
  const read = (): Save => ({ ...newSave(), ...storage.get<Save>(KEY) });

  async function refill(): Promise<void> {
    const { finished } = read();
    const { levels, player: estimate } = await client.next(undefined, { count: HAND_SIZE });
    const { player } = await client.guest();
    let save = read();
    // The reply knows nothing of a level that was finished while it travelled, in this tab or another.
    if (save.finished !== finished) return refill();
    // The old guest was erased, or lost when the service restarted.
    if (save.player !== player) save = { ...newSave(), finished, player };
    save.rating = estimate.rating;
    save.isRated = save.history.length > 0;
    save.hand = levels.filter(({ id }) => id !== save.attempt?.offer.id);
    if (!save.attempt) deal(save);
    storage.set(KEY, save);
  }

  /** `move` gives the result, if it ends the level. */
  function play(move: (attempt: Attempt) => Attempt['result']): void {
    const save = read();
    const { attempt } = save;
    if (!attempt || attempt.result) return;
    const result = move(attempt);
    if (result) {
      const { offer, presses, startedAt } = attempt;
      attempt.result = result;
      save.finished++;
      save.history = [...save.history, { rating: offer.rating, result }].slice(-HISTORY_LENGTH);
      const seconds = Math.max(0, Date.now() - startedAt) / 1000;
      client.report({ level: offer.id, result, moves: presses.length, seconds });
    }
    storage.set(KEY, save);
  }

  return {
    read,
    refill,
    press: (cell) =>
      play(({ offer, presses }) => {
        presses.push(cell);
        return resultOf(offer.data, presses);
      }),
    giveUp: () => play(() => 'loss'),
    advance() {
      const save = read();
      if (!save.attempt?.result) return;
      deal(save);
      storage.set(KEY, save);
    },
  };
}
