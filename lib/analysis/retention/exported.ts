import type { RoundEntry } from '../../core/matching/averages.ts';
import { journalEntries, openExport } from '../export/index.ts';
import { foldLabel } from '../fold-label.ts';
import type { ArmTally } from './arms.ts';
import { addRow, inOrder, newRound, type Round, SETTINGS } from './rounds.ts';

interface Options {
  game?: string | undefined;
  /** Columns to leave out of the models. */
  unread: readonly string[];
  warn(message: string): void;
}

const names = (label: string | undefined): string[] => (label === undefined ? [] : [foldLabel(label)]);

/** Reads the results that a game has posted, and gives the rounds in the order of their ids. */
export async function readExportedRounds(path: string, options: Options, arms: ArmTally): Promise<Round[]> {
  const { database } = await openExport(path, { ...options, outcomeColumns: [] });
  const results = (): AsyncIterable<RoundEntry> =>
    journalEntries(database, 'round') as AsyncIterable<RoundEntry>;
  try {
    // Read twice, so that the results need not be held.
    const lengths = new Map<string, { stated: number; longest: number }>();
    for await (const { round, seconds, roundSeconds = 0 } of results()) {
      const { stated = 0, longest = 0 } = lengths.get(round) ?? {};
      lengths.set(round, { stated: Math.max(stated, roundSeconds), longest: Math.max(longest, seconds) });
    }
    if (lengths.size === 0)
      throw new Error(`${path} has no round results; a server posts them to /rounds/results`);
    const unstated = [...lengths.values()].filter(({ stated }) => stated === 0).length;
    if (unstated > 0)
      options.warn(
        `${unstated} of ${lengths.size} rounds have no roundSeconds, so each is taken to have lasted as long as its longest stay`,
      );

    const read = <Columns extends object>(columns: Columns): Partial<Columns> =>
      Object.fromEntries(
        Object.entries(columns).filter(([name]) => !options.unread.includes(name)),
      ) as Partial<Columns>;
    const rounds = new Map<string, Round>();
    for await (const result of results()) {
      const { round: id, player, seconds, kills, score, rank, age, setting = {} } = result;
      const round = rounds.get(id) ?? newRound(id);
      rounds.set(id, round);
      const length = lengths.get(id);
      const retention = Math.min(1, seconds / (length?.stated || length?.longest || seconds));
      const labels = read({ level: result.level, mode: result.mode, ...setting });
      for (const name of SETTINGS) round.settings[name] ??= names(labels[name])[0];
      addRow(round, {
        player,
        retention,
        measures: read({ skill: kills / seconds, score, rank, age }),
        choices: read({
          role: names(result.role),
          vehicle: names(result.vehicle),
          country: names(result.country),
        }),
      });
      if (setting.arm) arms.add(setting.experiment, setting.arm, { round: id, player, retention });
    }
    return inOrder(rounds);
  } finally {
    database.close();
  }
}
