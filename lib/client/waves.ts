import { applyWave, resumeWaves, waveFault } from '../core/waves/rule.ts';
import type { WaveContext, WaveRules, WaveState } from '../core/waves/types.ts';
import type { PendingRequests } from './pending-requests.ts';
import type { JsonStorage } from './storage.ts';
import { isPassing, wait } from './transport.ts';
import type { WaveOptions, Waves } from './types.ts';

const NAME = 'waves';

/** How long a player whose state is on the device waits for the service's. */
const PATIENCE_MS = 1500;

type Saved = Pick<Waves, 'rules' | 'state'>;

/** The state lives in storage and is read for each use, so that all of a player's tabs have one difficulty. */
export async function startWaves(
  storage: JsonStorage,
  requests: PendingRequests,
  options: WaveOptions,
  ask: () => Promise<Saved>,
): Promise<Waves> {
  /** Stands in once the storage has forgotten the player. */
  let last: Saved;
  const stored = (): Saved | undefined => storage.get(NAME);
  const current = (): Saved => stored() ?? last;
  function save(rules: WaveRules, state: WaveState): WaveState {
    last = { rules, state };
    storage.set(NAME, last);
    return state;
  }
  function resume(context: WaveContext): WaveState {
    const { rules, state } = current();
    return save(rules, resumeWaves(rules, state, context));
  }
  function canStartAlone(): boolean {
    const saved = stored();
    return saved !== undefined && !waveFault(saved.rules, options);
  }

  const before = JSON.stringify(stored());
  const refreshed = ask().then(({ rules, state }) => {
    const saved = stored();
    // The reply lacks whatever was played meanwhile, in this tab or another.
    const isStale = saved && JSON.stringify(saved) !== before;
    save(rules, isStale ? resumeWaves(rules, saved.state) : state);
  });
  try {
    await Promise.race([refreshed, wait(PATIENCE_MS).then(() => (canStartAlone() ? undefined : refreshed))]);
  } catch (error) {
    if (!canStartAlone() || !isPassing(error)) throw error;
  }
  resume(options);

  return {
    get rules() {
      return current().rules;
    },
    get state() {
      return current().state;
    },
    finish(traits) {
      const { rules, state } = current();
      const next = applyWave(rules, state, traits);
      const { segment, play, start } = state;
      // What they declared long ago may be a model that the game no longer has.
      const declared = waveFault(rules, state) ? undefined : state.declared;
      requests.add('/waves', { declared, segment, play, start, traits });
      return save(rules, next);
    },
    playAgain: () => resume({ play: current().state.play + 1 }),
  };
}

/** For when the device's player is no longer the same. */
export function forgetWaves(storage: JsonStorage): void {
  storage.set(NAME);
}
