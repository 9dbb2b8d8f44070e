import { resolveSettings } from '../../core/settings.ts';
import { type Game, GameStore } from '../games/store/games.ts';
import type { Caller } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import type { Services } from '../platform/services.ts';
import type { Table } from '../platform/table.ts';
import { ErasureEpoch } from '../play/store/epoch.ts';
import { LevelIndex } from '../play/store/level-index.ts';
import { TermStore } from '../play/store/terms.ts';
import { Changeover } from './generation.ts';
import type { Step } from './schemas.ts';
import { RebuildStore, type Run } from './store.ts';
import { levelSubject, playerSubject } from './subjects.ts';

type StepOf<Name> = Extract<Step, { step: Name }>;

/** Takes one step of a rebuild, and gives the run as it then stands. `game` must not come from a cache. */
export async function takeStep(services: Services, game: Game, step: Step, caller: Caller): Promise<Run> {
  const { table } = services;
  if (step.step === 'begin') return begin(table, game, step);
  if (step.step === 'flip') return flip(table, game, step, caller);
  if (step.step === 'finish') {
    return changeRun(table, game, (stored) => ({ ...flipped(game, stored, step), phase: 'done' }));
  }

  const [{ run: stored }, { rules }] = await settleAll([
    RebuildStore.of(table).run(game.uid),
    TermStore.of(table).rulesOf(game, 'strong'),
  ]);
  const staging = step.step === 'stage' || step.step === 'restore';
  const run = staging ? current(stored, step) : flipped(game, stored, step);
  if (staging && run.phase !== 'staging')
    throw new Problem('rebuild-conflict', 'step: this rebuild has been flipped');
  const changeover =
    step.type === 'player'
      ? new Changeover(RebuildStore.of(table), playerSubject(table, game, rules), game.uid, run.generation)
      : new Changeover(
          RebuildStore.of(table),
          levelSubject(services, game, rules, run),
          game.uid,
          run.generation,
        );

  if (step.step === 'stage') {
    await settleAll(step.items.map(({ id, ...snapshot }) => changeover.stage(id, snapshot)));
  } else if (step.step === 'restore') {
    await settleAll(step.items.map((id) => changeover.restore(id, game.generation?.number ?? 0)));
  } else if (step.step === 'adopt') {
    await settleAll(step.items.map((id) => changeover.adopt(id)));
  } else {
    await settleAll(step.items.map((arrears) => changeover.catchUp(arrears)));
  }
  LevelIndex.of(table).forget(game.uid);
  return run;
}

function current(run: Run | undefined, { generation }: { generation: number }): Run {
  if (run?.generation !== generation)
    throw new Problem('rebuild-conflict', 'generation: another rebuild has taken over');
  return run;
}

function flipped(game: Game, run: Run | undefined, step: { generation: number }): Run {
  const own = current(run, step);
  if (game.generation?.number !== own.generation)
    throw new Problem('rebuild-conflict', 'step: this rebuild has not been flipped');
  return own;
}

function changeRun(table: Table, { uid }: Game, change: (run: Run | undefined) => Run): Promise<Run> {
  return retry('saving the rebuild', async () => {
    const { run, writes } = await RebuildStore.of(table).run(uid);
    const changed = change(run);
    return (await RebuildStore.of(table).writeRun(uid, changed, writes + 1)) ? changed : undefined;
  });
}

/** Takes over from a run that is still staging, whose snapshots the new number makes void. */
async function begin(table: Table, game: Game, { undo, model }: StepOf<'begin'>): Promise<Run> {
  const previous = game.generation?.previous;
  if (undo && !previous)
    throw new Problem(
      'rebuild-conflict',
      'undo: this game has never been rebuilt, or the last rebuild has been undone',
    );
  // Refuses a model that does not suit the other settings now, and not at the flip.
  if (model) resolveSettings({ ...game.rules.settings, model });
  const epoch = await ErasureEpoch.of(table).read(game.uid, 'strong');
  return changeRun(table, game, (run) => {
    if (run?.phase === 'switching')
      throw new Problem('rebuild-conflict', 'step: the last rebuild must be finished first');
    const generation = (run?.generation ?? 0) + 1;
    const start =
      undo && previous
        ? { ...previous, voidsBefore: previous.voidsBefore ?? 0, replays: epoch !== (previous.epoch ?? 0) }
        : { model, terms: [], voidsBefore: generation };
    return { generation, phase: 'staging', undo, cutOff: Date.now(), ...start, epoch };
  });
}

/** The run commits first, so that nothing can take over from it once the game points at it. */
async function flip(table: Table, game: Game, step: StepOf<'flip'>, caller: Caller): Promise<Run> {
  const run = await changeRun(table, game, (stored) => {
    const own = current(stored, step);
    return own.phase === 'staging' ? { ...own, phase: 'switching', terms: step.terms ?? own.terms } : own;
  });
  const { rules } = await TermStore.of(table).rulesOf(game, 'strong');
  await GameStore.of(table).flip(game, run, rules.terms, {
    by: caller.key,
    byName: caller.name,
    note: run.undo ? 'Undid a rebuild' : 'Rebuilt the ratings',
  });
  return run;
}
