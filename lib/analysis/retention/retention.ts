import { range, sort, sum } from 'd3-array';
import { hashText } from '../../core/random.ts';
import { type Fit, Regression } from './regression.ts';
import type { Round } from './rounds.ts';
import { linearTerms, neededColumns, type Term, withSquares } from './terms.ts';

const ATTRIBUTES = ['age', 'country', 'level', 'mode', 'role', 'vehicle'] as const;
/** Fewer leave a fold's fit, and the clustered errors, with nothing to go on. */
const LEAST_ROUNDS_PER_TERM = 2;

export type Weights = Record<(typeof ATTRIBUTES)[number], number>;

export interface Model extends Pick<Fit, 'r2' | 'coefficients' | 'dropped'> {
  crossValidatedR2: number;
}

export interface RetentionStudy {
  rounds: number;
  rows: number;
  /** Rounds that were left out, by the column that none of their rows had. */
  incomplete: Record<string, number>;
  /** The nested model is the quadratic one. */
  models: Record<'scoreOnly' | 'linear' | 'nested', Model>;
  /** Absent if no attribute explains more than chance would. */
  weights: Weights | undefined;
}

/**
 * The paper gives larger coefficients larger weights, but a coefficient depends on its unit. So a weight goes by how far
 * the attribute's terms move retention, as a standard deviation. The mean age is left out: matching narrows the spread.
 */
function weigh({ varianceFrom }: Fit): Weights | undefined {
  const effects = ATTRIBUTES.map((attribute) =>
    Math.sqrt(
      Math.max(
        0,
        varianceFrom(({ source, kind }) => source === attribute && kind !== 'mean'),
      ),
    ),
  );
  const total = sum(effects);
  if (total === 0) return undefined;
  const shares = effects.map((effect, index) => [ATTRIBUTES[index], Number((effect / total).toFixed(4))]);
  return Object.fromEntries(shares);
}

/** The rounds are readable, and cannot support the model. */
export class UnfitRounds extends Error {}

/** Regresses retention on what each round was like, after the nested-matching paper. */
export function studyRetention(allRounds: readonly Round[], foldCount: number): RetentionStudy {
  const needed = [...neededColumns(allRounds)];
  const rounds = allRounds.filter((round) => needed.every(([, has]) => has(round)));
  const lacking = needed
    .map(([name, has]) => [name, sum(allRounds, (round) => Number(!has(round)))] as const)
    .filter(([, count]) => count > 0);

  const linear = linearTerms(rounds);
  const nested = withSquares(linear, rounds);
  const least = Math.max(foldCount, LEAST_ROUNDS_PER_TERM * (nested.length + 1));
  if (rounds.length < least) {
    const hints = lacking.map(
      ([name, count]) => `; ${count} lack ${name}, which --column ${name}= leaves unread`,
    );
    throw new UnfitRounds(
      `needs at least ${least} complete rounds, and found ${rounds.length}${hints.join('')}`,
    );
  }
  const score = ['score', 'skill'].find((name) => linear.some(({ source }) => source === name));
  if (!score) throw new UnfitRounds('needs a column of score or skill, or kills and seconds');
  if (
    rounds.every(({ retention }) => retention.squares === 0 && retention.mean === rounds[0]?.retention.mean)
  ) {
    throw new UnfitRounds('retention is the same in every row, so there is nothing to explain');
  }

  // Dealt out in the order of a hash, since ids may follow a rotation of maps.
  const order = sort(range(rounds.length), (index) => hashText((rounds[index] as Round).id));
  const folds = range(foldCount).map((fold) => order.filter((_, index) => index % foldCount === fold));
  const run = (terms: readonly Term[]): [Model, Fit] => {
    const regression = new Regression(rounds, terms);
    const fit = regression.fit();
    const { r2, coefficients, dropped } = fit;
    return [{ r2, crossValidatedR2: regression.crossValidate(folds), coefficients, dropped }, fit];
  };
  const [nestedModel, nestedFit] = run(nested);
  return {
    rounds: rounds.length,
    rows: sum(rounds, ({ players }) => players.size),
    incomplete: Object.fromEntries(lacking),
    models: {
      scoreOnly: run(nested.filter(({ source }) => source === score))[0],
      linear: run(linear)[0],
      nested: nestedModel,
    },
    weights: weigh(nestedFit),
  };
}
