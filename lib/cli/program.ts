import { Command } from 'commander';
import { declareCheck } from './commands/check.ts';
import { declareCluster } from './commands/cluster.ts';
import { declareConsensus } from './commands/consensus.ts';
import { declareDump } from './commands/dump.ts';
import { declareExport } from './commands/export.ts';
import { declareFit } from './commands/fit.ts';
import { declareGames } from './commands/games.ts';
import { declareImport } from './commands/import.ts';
import { declareKeys } from './commands/keys.ts';
import { declareLevels } from './commands/levels.ts';
import { declareMigrate } from './commands/migrate.ts';
import { declarePlayers } from './commands/players.ts';
import { declareQuery } from './commands/query.ts';
import { declareRebuild } from './commands/rebuild.ts';
import { declareRedrive } from './commands/redrive.ts';
import { declareReplay } from './commands/replay.ts';
import { declareReport } from './commands/report.ts';
import { declareRetention } from './commands/retention.ts';
import { declareServe } from './commands/serve.ts';
import { declareSettings } from './commands/settings.ts';
import { declareSimulate } from './commands/simulate.ts';
import { declareStatus } from './commands/status.ts';
import { declareSurvey } from './commands/survey.ts';
import { declareVoid } from './commands/void.ts';
import { declareZooniverse } from './commands/zooniverse.ts';

/**
 * Each file in `commands/` declares one command's options and imports its work only when it runs,
 * so that `--help` loads nothing but commander.
 */
const COMMANDS: Record<string, ReadonlyArray<(program: Command) => void>> = {
  'Run a game:': [
    declareServe,
    declareStatus,
    declareGames,
    declareSettings,
    declareKeys,
    declareLevels,
    declarePlayers,
    declareImport,
  ],
  'Check and repair:': [declareCheck, declareVoid, declareRebuild, declareRedrive, declareMigrate],
  'Try settings offline:': [declareReplay, declareSimulate, declareFit],
  'Get data out:': [declareExport, declareDump, declareQuery],
  'Analyse:': [
    declareReport,
    declareConsensus,
    declareZooniverse,
    declareSurvey,
    declareCluster,
    declareRetention,
  ],
};

const leavesOf = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];

export async function main(argv: readonly string[]): Promise<void> {
  const program = new Command('levelmatch').description(
    'Rates players and levels on one scale, and picks the level that each player should play next.',
  );
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const declare of group) declare(program);
  }
  program.commandsGroup('Help:').helpCommand(true);
  for (const command of leavesOf(program)) command.option('--json', 'print the result as one line of JSON');
  try {
    await program.parseAsync(argv);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    console.error(`error: ${message.replace(/\s*\n\s*/g, ' ').replace(/\p{Cc}/gu, ' ')}`);
    process.exitCode = 1;
  }
}
