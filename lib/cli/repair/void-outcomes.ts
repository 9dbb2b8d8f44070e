import type { OutcomeRecord } from '../../core/outcome.ts';
import type { RemoteGame } from './remote-game.ts';

/** An outcome must meet every one that is given. */
export interface Filter {
  sentBy?: string | undefined;
  player?: string | undefined;
  /** Milliseconds since 1970, of `receivedAt`. `from` is included and `to` is not. */
  from?: number | undefined;
  to?: number | undefined;
}

export interface VoidResult {
  matched: number;
  /** Of those, how many had their flag changed, or would have. */
  changed: number;
  players: number;
  levels: number;
}

function matches(
  { key, receivedAt }: OutcomeRecord,
  { sentBy = key, from = 0, to = Infinity }: Filter,
): boolean {
  return key === sentBy && receivedAt >= from && receivedAt < to;
}

export async function voidOutcomes(
  game: RemoteGame,
  filter: Filter,
  { undo = false, dryRun = false }: { undo?: boolean; dryRun?: boolean },
): Promise<VoidResult> {
  const toChange: { player: string; id: string }[] = [];
  const players = new Set<string>();
  const levels = new Set<string>();
  let matched = 0;
  const scope =
    filter.player === undefined ? await game.players() : [{ id: filter.player, sequence: Infinity }];
  await game.readLogs(scope, (log, { id: player }) => {
    for (const { record, void: isVoid = false } of log) {
      if (!matches(record, filter)) continue;
      matched++;
      players.add(player);
      levels.add(record.outcome.level);
      if (isVoid === undo) toChange.push({ player, id: record.outcome.id });
    }
  });
  if (!dryRun) await game.postAll('/repair/void', toChange, (outcomes) => ({ outcomes, void: !undo }));
  return { matched, changed: toChange.length, players: players.size, levels: levels.size };
}
