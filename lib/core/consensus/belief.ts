import { clamp } from '../arithmetic.ts';
import { withinBytes } from './budget.ts';
import { correct } from './calibration.ts';
import { type Crowd, priorOf } from './crowd.ts';
import { hundredths } from './odds.ts';
import type { Question } from './settings.ts';
import type { Vote } from './vote.ts';

/** The weight of all votes for a label, and of those that named it. The rest comes from near misses. */
type Support = [label: string, weight: number, named: number];

/** What a task's votes add up to. Only the leading labels are kept. */
export interface Belief {
  votes: number;
  weight: number;
  support: Support[];
}

export interface Conclusion {
  answer: string;
  confidence: number;
}

const SUPPORT_BYTES = 160;
/** However long the labels are, there is room for the leaders and a challenger. */
const MIN_LABELS = 4;
/** Past this, a probability is 1 to any digits that are shown. */
const MAX_LOG_ODDS = 40;

export function addVote(belief: Belief | undefined, { answer, weight, near = [] }: Vote): Belief {
  const rows = new Map(belief?.support.map((row) => [row[0], row]));
  const raised = (label: string, amount: number, named: number): Support => {
    const old = rows.get(label) ?? [label, 0, 0];
    return [label, hundredths(old[1] + amount), hundredths(old[2] + named)];
  };
  for (const [label, amount] of near) rows.set(label, raised(label, amount, 0));
  const newest = raised(answer, weight, weight);
  rows.delete(answer);
  return {
    votes: (belief?.votes ?? 0) + 1,
    weight: hundredths((belief?.weight ?? 0) + weight),
    support: withinBytes(
      [newest, ...[...rows.values()].sort((a, b) => b[1] - a[1])],
      SUPPORT_BYTES,
      MIN_LABELS,
    ),
  };
}

/** The likeliest label that somebody gave, and its log odds if people erred independently. */
export function leaderOf(
  question: Question,
  crowd: Crowd | undefined,
  belief: Belief,
): { answer: string; logOdds: number } {
  const top = Math.max(...belief.support.map(([, weight]) => weight));
  const rows = belief.support.map(([label, weight, named]) => {
    const prior = priorOf(question, crowd, label);
    return {
      label,
      prior,
      mass: prior * Math.exp(weight - top),
      isCandidate: named > 0 || belief.weight === 0,
    };
  });
  const leader = rows.reduce((best, row) =>
    row.isCandidate && (!best.isCandidate || row.mass > best.mass) ? row : best,
  );
  const unlisted = Math.max(0, 1 - rows.reduce((sum, { prior }) => sum + prior, 0)) * Math.exp(-top);
  const rivals = rows.reduce((sum, row) => (row === leader ? sum : sum + row.mass), unlisted);
  return {
    answer: leader.label,
    logOdds: clamp(Math.log(leader.mass / rivals), -MAX_LOG_ODDS, MAX_LOG_ODDS),
  };
}

/** The best answer so far, and the chance that it is right, as corrected by gold. */
export function conclude(question: Question, crowd: Crowd | undefined, belief: Belief): Conclusion {
  const { answer, logOdds } = leaderOf(question, crowd, belief);
  return { answer, confidence: correct(crowd?.calibration, logOdds) };
}

/** How much the answers so far conflict: 0 when they are all the same, and 1 when no label has most of the weight. */
export function disagreement({ weight, support }: Belief): number {
  const most = Math.max(...support.map(([, , named]) => named));
  return most > 0 ? clamp((weight - most) / most, 0, 1) : 0;
}
