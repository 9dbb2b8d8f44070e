import { type Command, InvalidArgumentError } from 'commander';
import { addTableOptions } from '../options.ts';
import type { SurveyOptions } from '../survey.ts';

function parseItems(list: string): number[] {
  if (!/^\s*\d+(\s*,\s*\d+)*\s*$/.test(list)) throw new InvalidArgumentError('It must look like 10,15,33.');
  return list.split(',').map(Number);
}

/** The options of the commands that score the questionnaire. They parse to `ScoreOptions`. */
export function addScoreOptions(command: Command): Command {
  return command
    .option(
      '--baseline <version>',
      "the questionnaire's version to compare the others with (default: fixed, or the last by name)",
    )
    .option(
      '--reverse <items>',
      "the questionnaire's items to score as 8 minus the answer, separated by commas",
      parseItems,
    );
}

export function declareSurvey(program: Command): void {
  const command = program
    .command('survey')
    .description('score the CEGE questionnaire by segment and version')
    .argument('<answers>', 'an export, or CSV or JSON Lines with player, version, segment and q1 to q38')
    .option('--game <name>', 'the game, in an export that has several');
  addTableOptions(addScoreOptions(command)).action(async (answers: string, options: SurveyOptions) => {
    const { survey } = await import('../survey.ts');
    await survey(answers, options);
  });
}
