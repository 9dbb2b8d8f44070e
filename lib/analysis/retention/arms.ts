import { sort, sum } from 'd3-array';
import { tTwoSided } from '../statistics/distributions.ts';
import { holm } from '../statistics/holm.ts';

export interface ArmRetention {
  arm: string;
  rounds: number;
  players: number;
  rows: number;
  retention: number;
  /** Absent with one round or one player. */
  error: number | undefined;
}

export interface ArmDifference {
  arms: [string, string];
  /** The first's retention less the second's. */
  difference: number;
  error: number | undefined;
  /** With Holm's correction over the pairs. */
  p: number | undefined;
}

export interface ArmComparison {
  experiment: string | undefined;
  arms: ArmRetention[];
  differences: ArmDifference[];
}

interface Stay {
  round: string;
  player: string;
  retention: number;
}

/**
 * A round's players quit together, and a player who quits one round tends to quit others. So the variance is
 * clustered both ways (Cameron, Gelbach and Miller 2011), and is no less than that of either way alone.
 */
function summarise(arm: string, stays: readonly Stay[]): ArmRetention {
  const retention = sum(stays, (stay) => stay.retention) / stays.length;
  const clustered = (keyOf: (stay: Stay) => unknown): [variance: number, clusters: number] => {
    const sums = new Map<unknown, number>();
    for (const stay of stays)
      sums.set(keyOf(stay), (sums.get(keyOf(stay)) ?? 0) + stay.retention - retention);
    const squares = sum(sums.values(), (total) => total ** 2);
    return [(squares / stays.length ** 2) * (sums.size / (sums.size - 1)), sums.size];
  };
  const [byRound, rounds] = clustered(({ round }) => round);
  const [byPlayer, players] = clustered(({ player }) => player);
  const [byRow, rows] = clustered((stay) => stay);
  const variance = Math.max(byRound + byPlayer - byRow, byRound, byPlayer);
  return {
    arm,
    rounds,
    players,
    rows,
    retention,
    error: Math.min(rounds, players) > 1 ? Math.sqrt(variance) : undefined,
  };
}

function differ(a: ArmRetention, b: ArmRetention): ArmDifference {
  const difference = a.retention - b.retention;
  const error = a.error === undefined || b.error === undefined ? undefined : Math.hypot(a.error, b.error);
  const freedom = Math.min(a.rounds, a.players, b.rounds, b.players) - 1;
  return {
    arms: [a.arm, b.arm],
    difference,
    error,
    p: error ? tTwoSided(difference / error, freedom) : undefined,
  };
}

/** Gathers the rows that were played in an arm, and compares the arms of each experiment. */
export class ArmTally {
  readonly #experiments = new Map<string | undefined, Map<string, Stay[]>>();

  add(experiment: string | undefined, arm: string, stay: Stay): void {
    const arms = this.#experiments.get(experiment) ?? new Map<string, Stay[]>();
    const stays = arms.get(arm) ?? [];
    stays.push(stay);
    this.#experiments.set(experiment, arms.set(arm, stays));
  }

  compare(): ArmComparison[] {
    return sort(this.#experiments, ([name]) => name).map(([experiment, own]) => {
      const arms = sort(own, ([name]) => name).map(([arm, stays]) => summarise(arm, stays));
      const differences = arms.flatMap((a, index) => arms.slice(index + 1).map((b) => differ(a, b)));
      const ps = holm(differences.map(({ p }) => p));
      return { experiment, arms, differences: differences.map((pair, index) => ({ ...pair, p: ps[index] })) };
    });
  }
}
