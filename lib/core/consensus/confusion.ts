import type { Lesson } from './lesson.ts';
import { hundredths } from './odds.ts';

/** How often `said` was the answer when `truth` was true. */
export type Cell = [truth: string, said: string, count: number];

/** A confusion matrix that keeps only its largest cells. The totals also cover the cells that were dropped. */
export interface Confusion {
  total: number;
  right: number;
  cells: Cell[];
}

export const NO_CONFUSION: Confusion = { total: 0, right: 0, cells: [] };

export function addLesson(
  confusion: Confusion,
  { said, truth }: Lesson,
  count: number,
  room: number,
): Confusion {
  const old = confusion.cells.find((cell) => cell[0] === truth && cell[1] === said);
  const others = confusion.cells.filter((cell) => cell !== old);
  if (!old && others.length >= room) others.sort((a, b) => b[2] - a[2]).pop();
  return {
    total: hundredths(confusion.total + count),
    right: hundredths(confusion.right + (said === truth ? count : 0)),
    cells: [[truth, said, hundredths((old?.[2] ?? 0) + count)], ...others],
  };
}

export function countWhere({ cells }: Confusion, test: (truth: string, said: string) => boolean): number {
  return cells.reduce((sum, [truth, said, count]) => sum + (test(truth, said) ? count : 0), 0);
}
