// Accounts for every row and player that the source had and the measures do not use.
import { rollup, sum } from 'd3-array';
import { equalShares } from '../statistics/count-tests.ts';
import type { MeasuredPlayer } from './players.ts';
import type { Batches, DroppedRows } from './source.ts';

/** A name that only dropped rows have is an arm if this many players have it. Otherwise it is likely a mangled one. */
const LEAST_PLAYERS_OF_LOST_ARM = 3;

const ROW_REASONS = {
  unreadable: 'could not be read',
  unreadableEnrolment: 'could not be read in the enrolments',
  unreadableLevel: 'could not be read in the catalogue',
  passedOver: 'were repeats, no outcomes, or not chosen',
  withoutArm: 'had no arm, or came before enrolment',
  otherPlay: 'were played outside the experiment',
  tutorial: 'were of tutorial levels',
  excluded: 'were of excluded players',
};
type RowReason = keyof typeof ROW_REASONS;

/** The reasons that should not depend on the arm, and bias the comparison if they do. */
const SHOULD_BE_EVEN: readonly RowReason[] = ['passedOver', 'withoutArm'];
const UNREADABLE: readonly RowReason[] = ['unreadable', 'unreadableEnrolment', 'unreadableLevel'];

export interface LeftOut {
  unit: 'row' | 'player';
  /** It follows "rows that" or "players who". */
  reason: string;
  /** What belongs to no arm is under an empty name. No count is zero. */
  byArm: Map<string, number>;
  isUnreadable: boolean;
  /** Whether the arms lost significantly different shares. */
  isUneven: boolean;
}

interface Counts {
  rows: number;
  players: number;
}

interface Arms {
  /** Everyone in the ledger, with those who have no arm under an empty name. */
  byArm: ReadonlyMap<string, readonly MeasuredPlayer[]>;
  /** The arms that are compared, each with how many players each of `exclusions` left out. */
  arms: readonly { arm: string; excluded: readonly number[] }[];
  exclusions: readonly string[];
}

/** Sums the rows of each player, so that memory goes by players. */
async function gather(batches: Batches<DroppedRows>): Promise<DroppedRows[]> {
  const gathered = new Map<string, DroppedRows>();
  for await (const batch of batches) {
    for (const dropped of batch) {
      const key = JSON.stringify([dropped.reason, dropped.player, dropped.arm]);
      gathered.set(key, { ...dropped, rows: dropped.rows + (gathered.get(key)?.rows ?? 0) });
    }
  }
  return [...gathered.values()];
}

/** Gives each the arm of its player or, if the ledger never met them, the arm that it names. */
function assignArms(
  dropped: readonly DroppedRows[],
  { byArm, arms }: Arms,
): (DroppedRows & { arm: string; isLost: boolean })[] {
  const wanted = new Set(dropped.map(({ player }) => player));
  const armOf = new Map<string | undefined, string>();
  for (const [arm, players] of byArm)
    for (const { participant } of players) if (wanted.has(participant.id)) armOf.set(participant.id, arm);
  const naming = rollup(
    dropped,
    (rows) => new Set(rows.map(({ player }) => player)).size,
    ({ arm }) => arm,
  );
  const isArm = (name: string): boolean =>
    arms.some(({ arm }) => arm === name) || (naming.get(name) ?? 0) >= LEAST_PLAYERS_OF_LOST_ARM;
  return dropped.map(({ arm = '', ...rest }) => ({
    ...rest,
    arm: armOf.get(rest.player) ?? (isArm(arm) ? arm : ''),
    isLost: rest.player !== undefined && !armOf.has(rest.player),
  }));
}

export async function accountForLeftOut(
  batches: Batches<DroppedRows>,
  study: Arms,
  alpha: number,
): Promise<LeftOut[]> {
  const { byArm, arms, exclusions } = study;
  const tally = new Map<RowReason, Map<string, Counts>>();
  const add = (reason: RowReason, arm: string, rows: number): void => {
    if (rows === 0) return;
    const ofReason = tally.get(reason) ?? new Map<string, Counts>();
    const counts = ofReason.get(arm) ?? { rows: 0, players: 0 };
    counts.rows += rows;
    counts.players++;
    tally.set(reason, ofReason.set(arm, counts));
  };
  const lost = new Map<string | undefined, string>();
  for (const { reason, player, arm, rows, isLost } of assignArms(await gather(batches), study)) {
    add(reason, arm, rows);
    if (isLost) lost.set(player, arm);
  }
  for (const [arm, players] of byArm) {
    for (const { outside, tutorials, outcomes, included } of players) {
      add('withoutArm', arm, outside);
      add('tutorial', arm, tutorials);
      if (!included) add('excluded', arm, outcomes);
    }
  }

  /** Whether the arms lost different shares, of what they `kept` plus what they lost. */
  const differ = (
    losses: ReadonlyMap<string, number>,
    kept: (players: readonly MeasuredPlayer[], lost: number) => number,
  ): boolean => {
    const names = new Set([...arms.map(({ arm }) => arm), ...losses.keys()].filter(Boolean));
    const shares = Array.from(names, (arm) => {
      const successes = losses.get(arm) ?? 0;
      return { successes, trials: successes + Math.max(0, kept(byArm.get(arm) ?? [], successes)) };
    });
    return (equalShares(shares)?.p ?? 1) < alpha;
  };
  const otherPlayers = ({ length }: readonly MeasuredPlayer[], affected: number): number => length - affected;
  const rows = (Object.keys(ROW_REASONS) as RowReason[]).map((reason): LeftOut => {
    const column = (unit: keyof Counts): Map<string, number> =>
      new Map(Array.from(tally.get(reason) ?? [], ([arm, counts]) => [arm, counts[unit]]));
    return {
      unit: 'row',
      reason: ROW_REASONS[reason],
      byArm: column('rows'),
      isUnreadable: UNREADABLE.includes(reason),
      // A fault of the file strikes rows. The other reasons come in runs of one player's, so they go by players.
      isUneven:
        reason === 'unreadable'
          ? differ(column('rows'), (players) =>
              sum(players, (each) => each.outcomes + each.tutorials + each.outside),
            )
          : SHOULD_BE_EVEN.includes(reason) && differ(column('players'), otherPlayers),
    };
  });
  const players = (reason: string, counts: Iterable<readonly [string, number]>): LeftOut => ({
    unit: 'player',
    reason,
    byArm: new Map([...counts].filter(([, count]) => count > 0)),
    isUnreadable: false,
    isUneven: false,
  });
  return [
    ...rows,
    players(
      'had only rows that were left out',
      rollup(
        lost.values(),
        ({ length }) => length,
        (arm) => arm,
      ),
    ),
    players('had no arm', arms[0]?.arm ? [['', byArm.get('')?.length ?? 0]] : []),
    ...exclusions.map((reason, index) =>
      players(
        reason,
        arms.map(({ arm, excluded }) => [arm, excluded[index] ?? 0]),
      ),
    ),
  ].filter(({ byArm }) => byArm.size > 0);
}
