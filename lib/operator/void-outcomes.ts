import type { OutcomeRecord } from '../core/outcome.ts';
import type { ListedPlayer } from '../service/repair/protocol.ts';
import type { LogEntry, RemoteGame } from './remote-game.ts';
import { restrict } from './restrictions.ts';

/** Milliseconds since 1970. `from` is included and `to` is not. */
export interface Span {
  from?: number | undefined;
  to?: number | undefined;
}

/** Nothing if neither end is given. It throws `fault` if the ends are the wrong way round. */
export function toSpan(from: number | undefined, to: number | undefined, fault: string): Span | undefined {
  if ((from ?? -Infinity) >= (to ?? Infinity)) throw new Error(fault);
  return (from ?? to) === undefined ? undefined : { from, to };
}

/** An outcome must meet every one that is given. The span is that of its `receivedAt`. */
export interface Filter extends Span {
  sentBy?: string | undefined;
  players?: string[] | undefined;
  /** Its player is a guest who was created in this span. */
  guestsCreated?: Span | undefined;
}

export interface VoidResult {
  matched: number;
  /** Of those, how many had their flag changed, or would have. */
  changed: number;
  /** The ids of the players who had any. */
  players: string[];
  levels: number;
  /** Those who were named and had none, if there are any. */
  unmatched?: string[] | undefined;
}

type Candidate = Pick<ListedPlayer, 'id' | 'sequence' | 'guest'>;

const isWithin = (time: number, { from = 0, to = Infinity }: Span): boolean => time >= from && time < to;

function matches({ key, receivedAt }: OutcomeRecord, { sentBy = key, ...span }: Filter): boolean {
  return key === sentBy && isWithin(receivedAt, span);
}

/** A guest of format 1 has no time of creation, so their first outcome stands in for it. */
function isCreatedIn(span: Span, { guest }: Candidate, log: readonly LogEntry[]): boolean {
  return isWithin(guest?.createdAt ?? log[0]?.record.receivedAt ?? -1, span);
}

async function findCandidates(game: RemoteGame, { players, guestsCreated }: Filter): Promise<Candidate[]> {
  const named = new Set(players);
  if (!guestsCreated)
    return players ? Array.from(named, (id) => ({ id, sequence: Infinity })) : game.players();
  return (await game.players({ guests: true })).filter(
    ({ id, guest }) =>
      guest &&
      (!players || named.has(id)) &&
      (guest.createdAt === undefined || isWithin(guest.createdAt, guestsCreated)),
  );
}

export async function voidOutcomes(
  game: RemoteGame,
  filter: Filter,
  { undo = false, dryRun = false, ban = false }: { undo?: boolean; dryRun?: boolean; ban?: boolean },
): Promise<VoidResult> {
  const toChange: { player: string; id: string }[] = [];
  const players = new Set<string>();
  const levels = new Set<string>();
  let matched = 0;
  await game.readLogs(await findCandidates(game, filter), (log, candidate) => {
    if (filter.guestsCreated && !isCreatedIn(filter.guestsCreated, candidate, log)) return;
    for (const { record, void: isVoid = false } of log) {
      if (!matches(record, filter)) continue;
      matched++;
      players.add(candidate.id);
      levels.add(record.outcome.level);
      if (isVoid === undo) toChange.push({ player: candidate.id, id: record.outcome.id });
    }
  });
  if (!dryRun) await game.postAll('/repair/void', toChange, (outcomes) => ({ outcomes, void: !undo }));
  if (ban && !dryRun) await restrict(game, undo ? 'unban' : 'ban', [...players]);
  const unmatched = filter.players?.filter((id) => !players.has(id));
  return {
    matched,
    changed: toChange.length,
    players: [...players],
    levels: levels.size,
    unmatched: unmatched?.length ? unmatched : undefined,
  };
}
