import { sameJson } from '../core/json.ts';
import type { Terms } from '../core/rating/model.ts';
import type { Settings } from '../core/settings.ts';
import type { Run as StoredRun } from '../service/repair/store.ts';
import { catchUp } from './catch-up.ts';
import type { RemoteGame } from './remote-game.ts';
import { replayLog } from './replay-log.ts';

type Run = Omit<StoredRun, 'terms'>;

export interface RebuildRequest {
  undo: boolean;
  model?: Settings['model'] | undefined;
  /** Seconds to give queued outcomes to reach the log. */
  wait: number;
  onPhase?(doing: string): void;
}

export interface RebuildResult {
  generation: number;
  undo: boolean;
  /** It carried on from a run that had been interrupted. */
  resumed: boolean;
  model: string;
  cutOff: string;
  /** Absent unless this command did the replay. */
  replayed?: number;
  void?: number;
  caughtUp: number;
}

/** Rebuilds a game, or undoes its last rebuild. All progress is kept by the service. */
export async function rebuildGame(game: RemoteGame, request: RebuildRequest): Promise<RebuildResult> {
  const { undo, wait, onPhase } = request;
  const { run: last, settings } = await game.get<{ run?: Run; settings: Settings }>('/rebuild');
  const unfinished = last?.phase === 'done' ? undefined : last;
  const resumed = unfinished?.undo === undo && (!request.model || sameJson(request.model, unfinished.model));
  const describe = (run: Run, caughtUp: number): RebuildResult => ({
    generation: run.generation,
    undo,
    resumed,
    model: (run.model ?? settings.model).name,
    cutOff: new Date(run.cutOff).toISOString(),
    caughtUp,
  });

  if (unfinished?.phase === 'switching') {
    const caughtUp = await switchOver(game, unfinished, request);
    return resumed ? describe(unfinished, caughtUp) : rebuildGame(game, request);
  }

  const model = resumed ? unfinished.model : request.model;
  const run = await game.post<Run>('/rebuild', { step: 'begin', undo, model });
  if (undo && !run.replays) {
    onPhase?.('Fetching the earlier ratings');
    await stepEveryone(game, 'restore', run);
    return describe(run, await switchOver(game, run, request));
  }

  onPhase?.('Reading the log');
  await game.waitForQueues(wait);
  const { players, levels, terms, ...counts } = await replayLog(
    game,
    { ...settings, model: run.model ?? settings.model },
    run,
  );
  onPhase?.('Saving the new ratings');
  const stage = { step: 'stage', generation: run.generation };
  await game.postAll('/rebuild', levels, (items) => ({ ...stage, type: 'level', items }));
  await game.postAll('/rebuild', players, (items) => ({ ...stage, type: 'player', items }));
  return { ...describe(run, await switchOver(game, run, request, terms)), ...counts };
}

async function stepEveryone(game: RemoteGame, step: 'restore' | 'adopt', { generation }: Run): Promise<void> {
  const levels = (await game.levels()).map(({ level }) => level.id);
  await game.postAll('/rebuild', levels, (items) => ({ step, generation, type: 'level', items }));
  const players = (await game.players()).map(({ id }) => id);
  await game.postAll('/rebuild', players, (items) => ({ step, generation, type: 'player', items }));
}

/** Everything from the flip on. Each step skips what has been done, so it can start again at any point. */
async function switchOver(
  game: RemoteGame,
  run: Run,
  { onPhase }: RebuildRequest,
  terms?: Terms,
): Promise<number> {
  const { generation } = run;
  onPhase?.('Switching the ratings over');
  await game.post('/rebuild', { step: 'flip', generation, terms });
  await stepEveryone(game, 'adopt', run);
  onPhase?.('Catching up');
  const caughtUp = await catchUp(game, run);
  await game.post('/rebuild', { step: 'finish', generation });
  return caughtUp;
}
