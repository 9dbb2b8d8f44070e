import { expect } from 'vitest';
import { rebuildGame } from '../../../lib/operator/rebuild-game.ts';
import { RemoteGame } from '../../../lib/operator/remote-game.ts';

export async function insist(world, method, route, body) {
  const reply = await world.request(method, route, body);
  if (!reply || reply.status === 503) return insist(world, method, route, body);
  expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
  return reply.body;
}

/** Runs a command as an operator would: it is sometimes interrupted, and then run again. */
export async function operate(world, command) {
  const interruption = new Error('interrupted');
  const game = new RemoteGame(async (method, route, body) => {
    if (world.faulty && world.random() < 0.04) throw interruption;
    return insist(world, method, route, body && JSON.parse(body));
  });
  return command(game).catch((error) => {
    if (error !== interruption) throw error;
    return operate(world, command);
  });
}

export const rebuild = (world, undo = false) =>
  operate(world, (game) => rebuildGame(game, { undo, wait: 0 }));

/** Lets other things happen first. */
export async function dawdle(world, requests) {
  for (let left = world.random() * requests; left >= 1; left--) await insist(world, 'GET', '');
}
