import { LevelmatchError } from '../../lib/client/index.ts';

/** A failed call, as a player should hear of it. */
export interface Trouble {
  text: string;
  /** `retry` when it may pass, `wait` when the service has said how long, and `none` when the game is over. */
  remedy: 'retry' | 'wait' | 'reload' | 'none';
}

export const isFinal = (trouble: Trouble | undefined): boolean =>
  trouble?.remedy === 'reload' || trouble?.remedy === 'none';

export function explain(error: unknown): Trouble {
  if (!(error instanceof LevelmatchError)) return { text: `Something broke: ${error}`, remedy: 'reload' };
  const { type, status, retryAfter, message } = error;
  if (type === 'urn:levelmatch:banned')
    return {
      text: 'You have been banned from this game, so it takes no more of your results.',
      remedy: 'none',
    };
  if (type === 'urn:levelmatch:erased')
    return {
      text: 'Your guest and its results have been erased. Reload to start as a new one.',
      remedy: 'reload',
    };
  if (status === 401)
    return {
      text: "The service does not know this page's key, as happens when it is restarted. Reload to start afresh.",
      remedy: 'reload',
    };
  if (status === 429) {
    const why =
      type === 'urn:levelmatch:guest-limit'
        ? "You have reached today's limit"
        : 'The service has reached a limit';
    const until = new Date(Date.now() + retryAfter * 1000).toLocaleTimeString([], { timeStyle: 'short' });
    return { text: `${why}. Your results wait on this device until ${until}.`, remedy: 'wait' };
  }
  if (status === 0 || status >= 500) {
    const why = status === 0 ? 'The service cannot be reached' : 'The service is failing';
    return { text: `${why}. Your results wait on this device.`, remedy: 'retry' };
  }
  return { text: `The service refused: ${message}`, remedy: 'reload' };
}
