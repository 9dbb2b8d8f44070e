/** Lights Out: a press flips a cell and its four neighbours, and the board must go dark in time. */
export interface Puzzle {
  size: number;
  /** The cells that start lit, counted row by row. */
  lit: number[];
  /** The fewest presses that solve it. */
  par: number;
}

const SPARE_PRESSES = 2;

function flippedBy(size: number, cell: number): number[] {
  const column = cell % size;
  const cells = [cell, cell - size, cell + size];
  if (column > 0) cells.push(cell - 1);
  if (column < size - 1) cells.push(cell + 1);
  return cells.filter((other) => other >= 0 && other < size * size);
}

export function litAfter({ size, lit }: Omit<Puzzle, 'par'>, presses: readonly number[]): Set<number> {
  const cells = new Set(lit);
  for (const cell of presses.flatMap((press) => flippedBy(size, press))) {
    if (!cells.delete(cell)) cells.add(cell);
  }
  return cells;
}

export function pressesLeft(puzzle: Puzzle, presses: readonly number[]): number {
  return puzzle.par + SPARE_PRESSES - presses.length;
}

/** Nothing while the game goes on. */
export function resultOf(puzzle: Puzzle, presses: readonly number[]): 'win' | 'loss' | undefined {
  if (litAfter(puzzle, presses).size === 0) return 'win';
  return pressesLeft(puzzle, presses) > 0 ? undefined : 'loss';
}

/** A shortest solution. The presses in the top row force all the rest, so only those need trying. */
export function solve({ size, lit }: Omit<Puzzle, 'par'>): number[] {
  let best: number[] | undefined;
  for (let topRow = 0; topRow < 2 ** size; topRow++) {
    const presses: number[] = [];
    let board = new Set(lit);
    for (let cell = 0; cell < size * size; cell++) {
      if (!(cell < size ? (topRow >> cell) & 1 : board.has(cell - size))) continue;
      presses.push(cell);
      board = litAfter({ size, lit: [...board] }, [cell]);
    }
    if (board.size === 0 && (!best || presses.length < best.length)) best = presses;
  }
  if (!best) throw new Error('This board cannot be solved');
  return best;
}
