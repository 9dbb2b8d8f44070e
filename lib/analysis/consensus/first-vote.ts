import { square } from '../../core/arithmetic.ts';
import type { Answers } from './answers.ts';
import type { Candidates } from './candidates.ts';
import { addAt } from './groups.ts';

/** The chance that two of these answers differ, and a little more where there are too few to tell. */
function varietyOf(said: Uint8Array, counts: Int32Array): number {
  for (const label of said) addAt(counts, label, 1);
  let alike = 0;
  for (const label of said) {
    alike += square((counts[label] as number) / said.length);
    counts[label] = 0;
  }
  return 1 - alike + 0.5 / said.length;
}

/**
 * The vote that a fit starts from, for each candidate. People count by how much their answers vary: if those who
 * always give one label won this vote, the fit would take them for the experts.
 */
export function firstVote(
  { players, labels, starts, task, said }: Answers,
  candidates: Candidates,
): Float64Array {
  const votes = new Float64Array(candidates.label.length);
  const counts = new Int32Array(labels.length);
  for (let player = 0; player < players.length; player++) {
    const [start, end] = [starts[player] as number, starts[player + 1] as number];
    const weight = varietyOf(said.subarray(start, end), counts);
    for (let row = start; row < end; row++) {
      const index = task[row] as number;
      for (
        let slot = candidates.starts[index] as number;
        slot < (candidates.starts[index + 1] as number);
        slot++
      )
        if (candidates.label[slot] === said[row]) addAt(votes, slot, weight);
    }
  }
  return votes;
}
