import { type Answers, NO_GOLD } from './answers.ts';
import { addAt, groupBy } from './groups.ts';

/**
 * The labels that each task might have: those most often given for it, and one more that stands for all the rest.
 * So the work does not grow with the number of labels.
 */
export interface Candidates {
  /** Task t's candidates run from `starts[t]` up to `starts[t + 1]`. */
  starts: Int32Array;
  /** The number of labels stands for the rest. */
  label: Uint8Array;
  /** How many answers gave it. */
  votes: Int32Array;
  /** How many answers each task has. */
  answers: Int32Array;
}

const MAX_NAMED = 6;

export function candidatesOf({ tasks, labels, task, said, gold }: Answers): Candidates {
  const byTask = groupBy(task, tasks.length);
  const room = Math.min(task.length + 2 * tasks.length, (MAX_NAMED + 2) * tasks.length);
  const starts = new Int32Array(tasks.length + 1);
  const label = new Uint8Array(room);
  const votes = new Int32Array(room);
  const answers = new Int32Array(tasks.length);
  const counts = new Int32Array(labels.length + 1);
  let slots = 0;
  for (let index = 0; index < tasks.length; index++) {
    const given: number[] = [];
    for (let place = byTask.starts[index] as number; place < (byTask.starts[index + 1] as number); place++) {
      const answer = said[byTask.order[place] as number] as number;
      if (counts[answer] === 0) given.push(answer);
      addAt(counts, answer, 1);
      addAt(answers, index, 1);
    }
    const chosen = given
      .sort((a, b) => (counts[b] as number) - (counts[a] as number) || a - b)
      .slice(0, MAX_NAMED);
    const known = gold[index] as number;
    if (known !== NO_GOLD && !chosen.includes(known)) chosen.push(known);
    const missing = labels.length - chosen.length;
    // Where a log has only one label, the truth may still be another.
    if (missing > 0 || labels.length === 1)
      chosen.push(missing === 1 ? labels.findIndex((_, name) => !chosen.includes(name)) : labels.length);
    for (const name of chosen) {
      label[slots] = name;
      votes[slots++] = counts[name] as number;
    }
    starts[index + 1] = slots;
    for (const name of given) counts[name] = 0;
  }
  return { starts, label: label.subarray(0, slots), votes: votes.subarray(0, slots), answers };
}
