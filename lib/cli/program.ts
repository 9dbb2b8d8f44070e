import { Command } from 'commander';
import { declareCheck } from './commands/check.ts';
import { declareCluster } from './commands/cluster.ts';
import { declareConsensus } from './commands/consensus.ts';
import { declareDump } from './commands/dump.ts';
import { declareExport } from './commands/export.ts';
import { declareFit } from './commands/fit.ts';
import { declareImport } from './commands/import.ts';
import { declareQuery } from './commands/query.ts';
import { declareRebuild } from './commands/rebuild.ts';
import { declareRedrive } from './commands/redrive.ts';
import { declareReplay } from './commands/replay.ts';
import { declareReport } from './commands/report.ts';
import { declareRetention } from './commands/retention.ts';
import { declareServe } from './commands/serve.ts';
import { declareSimulate } from './commands/simulate.ts';
import { declareSurvey } from './commands/survey.ts';
import { declareVoid } from './commands/void.ts';
import { declareZooniverse } from './commands/zooniverse.ts';

/**
 * Each file in `commands/` declares one command's options and imports its work only when it runs,
 * so that `--help` loads nothing but commander.
 */
const COMMANDS: ReadonlyArray<(program: Command) => void> = [
  declareServe,
  declareImport,
  declareReplay,
  declareFit,
  declareSimulate,
  declareReport,
  declareExport,
  declareQuery,
  declareDump,
  declareZooniverse,
  declareConsensus,
  declareSurvey,
  declareCluster,
  declareRetention,
  declareCheck,
  declareRedrive,
  declareVoid,
  declareRebuild,
];

export async function main(argv: readonly string[]): Promise<void> {
  const program = new Command('levelmatch').description(
    'Rates players and levels on one scale, and picks the level that each player should play next.',
  );
  for (const declare of COMMANDS) declare(program);
  for (const command of program.commands) command.option('--json', 'print the result as one line of JSON');
  try {
    await program.parseAsync(argv);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    console.error(`error: ${message.replace(/\s*\n\s*/g, ' ')}`);
    process.exitCode = 1;
  }
}
