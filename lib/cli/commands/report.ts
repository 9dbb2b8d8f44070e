import { type Command, InvalidArgumentError, Option } from 'commander';
import { addLogOptions, addSettingsOptions, parseNumber } from '../options.ts';
import type { ReportOptions } from '../report.ts';
import { addScoreOptions } from './survey.ts';

function addWeights(text: string, earlier: ReadonlyMap<string, number> = new Map()): Map<string, number> {
  const weights = new Map(earlier);
  // An arm's name may hold a comma, so only one that follows a weight separates.
  for (const part of text.split(/(?<==\s*[\d.]+\s*),/)) {
    const [, arm, weight] = /^(.+)=([^=]+)$/s.exec(part) ?? [];
    if (arm === undefined || !Number.isFinite(Number(weight)) || Number(weight) < 0) {
      throw new InvalidArgumentError('It must look like control=1,matchmaking=3.');
    }
    weights.set(arm.trim(), Number(weight));
  }
  return weights;
}

export function declareReport(program: Command): void {
  const command = program
    .command('report')
    .description("describe a game, or compare an experiment's arms, as a page with tables and figures")
    .argument(
      '<source>',
      'the folder of an export, or a log: CSV or JSON Lines with player, level and result, and perhaps arm, segment, time and seconds',
    )
    .requiredOption('--out <dir>', 'the folder for report.html, the CSV tables and the SVG figures')
    .option('--title <text>', "the page's title")
    .option('--game <name>', 'the game to report on, if the export holds several')
    .option('--experiment <name>', "the export's experiment to report on (default: the latest)")
    .option('--no-experiment', 'describe the whole game in the export, without arms')
    .option('--enrolments <file>', 'everyone who entered, so that players with no outcome count')
    .option(
      '--weights <arm=n,…>',
      "the arms' planned weights (default: the experiment's own, or equal)",
      addWeights,
    )
    .option('--levels <catalogue>', 'level ratings to measure by, in place of those that the log gives')
    .option('--joined-after <time>', 'count only players who first appear at or after this time')
    .option('--min-attempted <n>', 'count only players with this many attempts', parseNumber)
    .option('--min-completed <n>', 'count only players with this many wins', parseNumber)
    .option('--finished-only', 'count only players who finished the study')
    .option('--finish-level <id>', 'whoever has an outcome on this level has finished')
    .addOption(
      new Option('--correction <method>', 'for the number of pairs (default: holm)').choices([
        'holm',
        'none',
      ]),
    )
    .option('--alpha <p>', 'the level of significance (default: 0.05)', parseNumber)
    .option('--visit-gap <minutes>', 'the pause that ends a visit (default: 30)', parseNumber);
  addLogOptions(addSettingsOptions(addScoreOptions(command))).action(
    async (log: string, options: ReportOptions) => {
      const { report } = await import('../report.ts');
      await report(log, options);
    },
  );
}
