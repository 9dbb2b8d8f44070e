import { withinBytes } from './budget.ts';
import type { Lesson } from './lesson.ts';
import { hundredths } from './odds.ts';

type Row = [label: string, wasTrue: number, said: number, right: number];

/** Weighted counts of lessons. Only the commonest labels have rows, and the totals cover them all. */
export interface Tally {
  total: number;
  right: number;
  rows: Row[];
}

export interface TallyLimits {
  /** The total at which old lessons start to fade. */
  memory: number;
  bytes: number;
}

export interface LabelCounts {
  wasTrue: number;
  said: number;
  right: number;
}

export const NO_TALLY: Tally = { total: 0, right: 0, rows: [] };

/** What is left of each count when a tally is full. Smaller steps would be lost in rounding. */
export const FADE = 0.9;

export function scaleTally({ total, right, rows }: Tally, factor: number): Tally {
  const scale = (count: number): number => hundredths(count * factor);
  return {
    total: scale(total),
    right: scale(right),
    rows: rows.map(([label, wasTrue, said, hits]) => [label, scale(wasTrue), scale(said), scale(hits)]),
  };
}

export function addLesson(tally: Tally, { said, truth }: Lesson, count: number, limits: TallyLimits): Tally {
  const old = tally.total >= limits.memory ? scaleTally(tally, FADE) : tally;
  const add = (sum: number, applies: boolean): number => (applies ? hundredths(sum + count) : sum);
  const isRight = said === truth;
  const touched = (isRight ? [said] : [said, truth]).map((label): Row => {
    const counts = countsOf(label, old);
    return [
      label,
      add(counts.wasTrue, label === truth),
      add(counts.said, label === said),
      add(counts.right, isRight),
    ];
  });
  const others = old.rows
    .filter(([label]) => label !== said && label !== truth)
    .sort((a, b) => b[1] + b[2] - a[1] - a[2]);
  // The newest labels always get a row, so that a new habit can displace old ones.
  const rows = withinBytes([...touched, ...others], limits.bytes, 3);
  return { total: add(old.total, true), right: add(old.right, isRight), rows };
}

export function countsOf(label: string, { rows }: Tally): LabelCounts {
  const row = rows.find(([name]) => name === label);
  return { wasTrue: row?.[1] ?? 0, said: row?.[2] ?? 0, right: row?.[3] ?? 0 };
}

export function mergeTallies(first: Tally = NO_TALLY, second: Tally = NO_TALLY): Tally {
  const rows = new Map(first.rows.map((row) => [row[0], row]));
  for (const [label, wasTrue, said, right] of second.rows) {
    const old = rows.get(label) ?? [label, 0, 0, 0];
    rows.set(label, [label, old[1] + wasTrue, old[2] + said, old[3] + right]);
  }
  return { total: first.total + second.total, right: first.right + second.right, rows: [...rows.values()] };
}
