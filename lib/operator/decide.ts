import type { Decision } from '../core/science/decisions.ts';
import type { RemoteGame } from './remote-game.ts';

/** Throws if the service rejects it. */
export async function sendDecision(game: RemoteGame, decision: Decision): Promise<void> {
  const { rejected } = await game.post<{ rejected: { reason: string }[] }>('/decisions', {
    decisions: [decision],
  });
  if (rejected[0]) throw new Error(rejected[0].reason);
}
