import { count } from '../../analysis/count.ts';
import { describeProgress, describeTimeLeft, percent, whole } from '../../operator/wording.ts';
import type { ArmFigures } from '../../service/console/experiment.ts';
import type { PoolView } from '../../service/console/pools.ts';
import type { Status } from '../../service/console/status.ts';
import type { GameView } from '../../service/games/routes.ts';
import { connect, type Options, print, table } from './output.ts';

const dollars = (amount: number): string => `$${amount.toFixed(2)}`;

export async function showStatus(options: Options): Promise<void> {
  const game = connect(options);
  const [{ version, experiment: running }, status, { items: pools }, figures] = await Promise.all([
    game.get<GameView>(''),
    game.get<Status>('/status'),
    game.get<{ items: PoolView[] }>('/pools'),
    game.get<ArmFigures>('/overview/experiment'),
  ]);
  const { pending, deadLetters, spending, budget } = status;
  const experiment = running ? { name: running.name, ...figures } : undefined;
  const summary = [
    `${options.game}, at version ${version} of its settings.`,
    `In all games, ${count(pending, 'message')} queued and ${count(deadLetters, 'dead letter')}.`,
    spending && `This game has cost ${dollars(spending.spent)} this month.`,
    budget && `All have cost ${dollars(budget.spent)} of ${dollars(budget.dollars)}.`,
  ];
  const poolTable = table(
    pools,
    {
      Pool: ({ pool, served }) => (served ? pool : `${pool} (not served)`),
      Levels: ({ levels }) => whole(levels),
      Active: ({ active }) => whole(active),
      Retired: ({ retired }) => whole(retired),
      Withdrawn: ({ withdrawn }) => whole(withdrawn),
      Results: ({ results }) => whole(results),
      Progress: describeProgress,
      'A day': ({ resultsPerDay }) => (resultsPerDay === undefined ? '' : whole(resultsPerDay)),
      'Runs dry': (pool) => (pool.tasks || pool.target ? describeTimeLeft(pool) : ''),
    },
    'It has no levels yet.',
  );
  const armTable = table(
    figures.arms,
    {
      Arm: ({ arm }) => arm,
      Players: ({ players }) => whole(players),
      'Median plays': ({ medianPlays }) => medianPlays ?? '–',
      Won: ({ winRate }) => percent(winRate),
    },
    '',
  );
  print(
    options,
    { game: options.game, version, ...status, pools, experiment },
    summary.filter(Boolean).join(' '),
    poolTable,
    experiment &&
      `The experiment ${experiment.name}${figures.complete ? '' : ', from a sample of the players'}:\n${armTable}`,
  );
}
