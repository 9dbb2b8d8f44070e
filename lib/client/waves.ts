import { applyWave, resumeWaves, waveFault } from '../core/waves/rule.ts';
import type { WaveState } from '../core/waves/types.ts';
import type { PendingRequests, Send } from './pending-requests.ts';
import type { JsonStorage } from './storage.ts';
import { isPassing } from './transport.ts';
import type { WaveOptions, Waves } from './types.ts';

const NAME = 'waves';

type Saved = Pick<Waves, 'rules' | 'state'>;

/** The service's word, or else what this device last knew. */
async function load(
  storage: JsonStorage,
  requests: PendingRequests,
  send: Send,
  options: WaveOptions,
): Promise<Saved> {
  try {
    let fresh: Saved;
    do {
      await requests.deliver();
      fresh = await send('/waves/start', options);
    } while (requests.waiting().length > 0);
    return fresh;
  } catch (error) {
    const saved = storage.get<Saved>(NAME);
    if (!saved || !isPassing(error) || waveFault(saved.rules, options)) throw error;
    return { ...saved, state: resumeWaves(saved.rules, saved.state, options) };
  }
}

export async function startWaves(
  storage: JsonStorage,
  requests: PendingRequests,
  send: Send,
  options: WaveOptions,
): Promise<Waves> {
  let { rules, state } = await load(storage, requests, send, options);
  function save(next: WaveState): WaveState {
    state = next;
    storage.set(NAME, { rules, state });
    return state;
  }
  save(state);

  return {
    rules,
    get state() {
      return state;
    },
    finish(traits) {
      const next = applyWave(rules, state, traits);
      const { segment, play, start } = state;
      // What they declared long ago may be a model that the game no longer has.
      const declared = waveFault(rules, state) ? undefined : state.declared;
      requests.add('/waves', { declared, segment, play, start, traits });
      return save(next);
    },
    playAgain: () => save(resumeWaves(rules, state, { play: state.play + 1 })),
  };
}

/** For when the device's player is no longer the same. */
export function forgetWaves(storage: JsonStorage): void {
  storage.set(NAME);
}
