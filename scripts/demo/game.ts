import { createRandom } from '../../lib/core/random.ts';
import type { NextReply } from '../../lib/index.ts';

/** A level or a player, with the true rating that the service is never told. */
export interface Contender {
  id: string;
  truth: number;
}

export interface Play {
  player: string;
  level: string;
  /** Both ratings as the service saw them when it served the level. */
  playerRating: number;
  levelRating: number;
  forecast: number;
  desiredWinRate: number;
  won: boolean;
}

export type Request = <Reply>(method: string, path: string, body?: object) => Promise<Reply>;

/** `count` contenders whose true ratings are spread evenly from `low` to `high`. */
export function spread(name: string, count: number, low: number, high: number): Contender[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `${name}-${index + 1}`,
    truth: low + ((high - low) * index) / (count - 1),
  }));
}

export function createRequest(gameUrl: string, key: string): Request {
  return async <Reply>(method: string, path: string, body?: object): Promise<Reply> => {
    const response = await fetch(gameUrl + path, {
      method,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as Reply;
  };
}

/** Plays as a game client does: each `next` carries the outcomes that are not confirmed yet. */
export async function playSession(
  request: Request,
  player: Contender,
  levels: Contender[],
  turns: number,
): Promise<Play[]> {
  const random = createRandom(player.truth);
  const plays: Play[] = [];
  let outcomes: { id: string; player: string; level: string; result: string }[] = [];
  for (let turn = 1; turn <= turns; turn++) {
    const reply = await request<NextReply & { confirmed: string[] }>('POST', '/next', {
      player: player.id,
      outcomes,
    });
    const [offer] = reply.levels;
    const level = levels.find(({ id }) => id === offer?.id);
    if (!offer || !level) throw new Error('The service offered none of the demo levels');
    const won = random() < 1 / (1 + 10 ** ((level.truth - player.truth) / 400));
    outcomes = outcomes.filter(({ id }) => !reply.confirmed.includes(id));
    outcomes.push({ id: String(turn), player: player.id, level: level.id, result: won ? 'win' : 'loss' });
    plays.push({
      player: player.id,
      level: level.id,
      playerRating: reply.player.rating,
      levelRating: offer.rating,
      forecast: offer.winProbability,
      desiredWinRate: reply.desiredWinRate,
      won,
    });
  }
  await request('POST', '/outcomes', { outcomes });
  return plays;
}
