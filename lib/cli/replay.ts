import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type LogChoices, readLog } from '../analysis/log.ts';
import { type PlayerGroup, PlayerGroups } from '../analysis/player-groups.ts';
import { createReplayer } from '../analysis/replay.ts';
import { type ScoreSummary, Scores } from '../analysis/scores.ts';
import { type CsvRow, writeCsv } from '../analysis/table/write-csv.ts';
import { MemoryGame } from '../core/engine/memory-game.ts';
import { viewLevel, viewPlayer } from '../core/engine/views.ts';
import { asRated } from '../core/outcome.ts';
import { fixed, formatColumns } from './columns.ts';
import { loadCatalogue, refuseToOverwrite } from './files.ts';
import { count, Reporter } from './reporter.ts';
import { type CompareOptions, type Contender, loadContenders } from './settings.ts';

export interface ReplayOptions extends LogChoices, CompareOptions {
  out: string;
  levels?: string;
  json?: boolean;
}

interface Run {
  name: string;
  game: MemoryGame;
  play: ReturnType<typeof createReplayer>;
  scores: Scores;
}

const RATING_COLUMNS = ['id', 'rating', 'deviation', 'wins', 'losses', 'skips', 'done'] as const;
const GROUPS_NAMED = 3;

async function writeRatings(game: MemoryGame, files: { players: string; levels: string }): Promise<void> {
  const players = Array.from(game.players.values(), (player) => {
    const view = viewPlayer(player);
    return RATING_COLUMNS.map((column) => view[column]);
  });
  await writeCsv(files.players, RATING_COLUMNS, [players]);
  const levels = Array.from(game.levels.values(), (level) => {
    const view = viewLevel(level);
    return [...RATING_COLUMNS.map((column) => view[column]), view.skills.join(';')];
  });
  await writeCsv(files.levels, [...RATING_COLUMNS, 'skills'], [levels]);
}

function describeGroups(groups: readonly PlayerGroup[]): string {
  const named = groups
    .slice(0, GROUPS_NAMED)
    .map(
      ({ players, levels, example }) =>
        `${count(players, 'player')} on ${count(levels, 'level')} (such as "${example}")`,
    );
  return (
    `the players fall into ${count(groups.length, 'group')} that share no level, so ratings cannot be compared ` +
    `between groups. The largest: ${named.join('; ')}`
  );
}

function formatScores(scores: readonly (ScoreSummary & { name: string })[]): string {
  return formatColumns([
    ['settings', 'log loss', 'calibration error', 'AUC'],
    ...scores.map(({ name, logLoss, calibrationError, auc }) => [
      name,
      fixed(logLoss, 4),
      fixed(calibrationError, 4),
      fixed(auc, 4),
    ]),
  ]);
}

export async function replay(logFile: string, options: ReplayOptions): Promise<void> {
  const { out } = options;
  const reporter = new Reporter(options);
  const reading = reporter.reading(options);
  const [first, ...others] = await loadContenders(options);
  const files = {
    players: join(out, 'players.csv'),
    levels: join(out, 'levels.csv'),
    predictions: join(out, 'predictions.csv'),
  };
  await refuseToOverwrite([logFile, options.levels, options.settings], Object.values(files));

  const catalogue = (await loadCatalogue(options.levels, reading)) ?? [];
  const start = ({ name, settings }: Contender): Run => {
    const game = new MemoryGame(settings, { selects: false });
    for (const edit of catalogue) game.editLevel(edit);
    return { name, game, play: createReplayer(game), scores: new Scores() };
  };
  const main = start(first);
  const rivals = others.map(start);
  const playerGroups = new PlayerGroups();

  let outcomes = 0;
  let repeats = 0;
  async function* predictions(onProgress: (share: number) => void): AsyncGenerator<CsvRow[]> {
    const onRepeat = (): number => repeats++;
    for await (const rows of readLog(logFile, { ...reading, onProgress, onRepeat, missingIds: 'empty' })) {
      for (const { play, scores } of rivals) for (const row of rows) scores.addRecord(play(row));
      // No record outlives its row: a batch of them kept for later is costly to collect.
      const forecasts: CsvRow[] = [];
      for (const row of rows) {
        const record = main.play(row);
        main.scores.addRecord(record);
        playerGroups.add(record);
        const { player, level, result } = asRated(record);
        if (result === 'win' || result === 'loss') forecasts.push([player, level, result, record.forecast]);
      }
      outcomes += rows.length;
      yield forecasts;
    }
  }
  await mkdir(out, { recursive: true });
  await reporter.withProgress('Rating', (onProgress) =>
    writeCsv(files.predictions, ['player', 'level', 'result', 'probability'], predictions(onProgress)),
  );
  await writeRatings(main.game, files);

  if (outcomes > 0 && main.scores.summary().count === 0)
    reporter.warn(
      'the log has no win or loss to rate; name their column with --column result=NAME, or give gold answers with --levels',
    );
  const groups = playerGroups.list();
  if (groups.length > 1) reporter.warn(describeGroups(groups));
  const scores = [main, ...rivals].map(({ name, scores }) => ({ name, ...scores.summary() }));
  const [players, levels] = [main.game.players.size, main.game.levels.size];
  reporter.finish(
    { outcomes, repeats, players, levels, groups: groups.length, scores, files },
    `Replayed ${count(outcomes, 'outcome')} of ${count(players, 'player')} on ${count(levels, 'level')} into ${out}.` +
      (repeats > 0 ? ` Dropped ${count(repeats, 'repeat')}.` : '') +
      `\n\n${formatScores(scores)}`,
  );
}
