// Changes of settings that would spoil what a game already holds.

import { compileRules } from '../../core/compile-rules.ts';
import { allServedPools, type Rules } from '../../core/rules.ts';
import { ofPool } from '../../core/science/state.ts';
import { NEEDS } from '../../core/science/task.ts';
import type { Settings } from '../../core/settings.ts';
import { Problem } from '../http/problem.ts';
import { settleAll } from '../platform/batching.ts';
import type { Table } from '../platform/table.ts';
import { LevelIndex } from '../play/store/level-index.ts';
import { PlayerStore } from '../play/store/players.ts';
import { ScienceStore } from '../science/store/state.ts';
import type { Game } from './store/games.ts';

async function checkModel(table: Table, { uid, rules }: Game, { name }: Settings['model']): Promise<void> {
  const current = rules.settings.model.name;
  if (name !== current && (await PlayerStore.of(table).any(uid)))
    throw new Problem(
      'model-in-use',
      `model: this game has outcomes rated by ${current}, so change it with \`levelmatch rebuild --model ${name}\``,
    );
}

async function checkPools(table: Table, { uid, rules }: Game, next: Rules): Promise<void> {
  const kept = allServedPools(next);
  for (const pool of [...allServedPools(rules)].filter((name) => !kept.has(name))) {
    const stranded = (await LevelIndex.of(table).someOf(uid, pool)).find(
      (id) => !rules.tutorialSteps.has(id) && !next.tutorialSteps.has(id),
    );
    if (stranded === undefined) continue;
    throw new Problem(
      'pool-in-use',
      `pools: leaves out the pool ${pool}, so its active levels, such as ${JSON.stringify(stranded)}, would never be served. PUT replaces all settings: list the pool, or first move or withdraw its levels`,
    );
  }
}

async function checkLabels(table: Table, game: Game, next: Rules): Promise<void> {
  for (const [pool, { labels }] of game.rules.questions) {
    const dropped = labels.find((label) => !next.questions.get(pool)?.labels.includes(label));
    if (dropped === undefined || !next.pools.has(pool)) continue;
    const [tasks, { science }] = await settleAll([
      LevelIndex.of(table).listGroups(game.uid, [pool], [...NEEDS, 'agreed', 'disputed', 'decided'], {
        limit: 1,
      }),
      ScienceStore.of(table).get(game.uid, 'strong'),
    ]);
    if (tasks.items.length > 0 || ofPool(science.crowds, pool))
      throw new Problem(
        'labels-in-use',
        `pools.${pool}.consensus.labels: this pool has answers, so labels can only be added, and ${JSON.stringify(dropped)} is missing`,
      );
  }
}

export async function checkChange(table: Table, game: Game, settings: Settings): Promise<void> {
  const next = compileRules(settings, 0);
  await checkModel(table, game, settings.model);
  await checkPools(table, game, next);
  await checkLabels(table, game, next);
}
