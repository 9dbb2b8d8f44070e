import { settleAll } from './batching.ts';
import { retry } from './retry.ts';
import type { Consistency } from './table.ts';

/** An outcome's log id, and what its log item is to be marked with. */
export type Entry<Mark> = readonly [id: string, mark: Mark];

/** The sequence numbers or positions among which are outcomes that rebuilt ratings still lack. */
export interface Owed {
  after: number;
  upTo: number;
}

/** A player or a level, as the fold sees it. */
export interface Entity<State, Mark> {
  /** Counts the item's writes; 0 if it is not stored yet. */
  writes: number;
  state: State;
  /** The outcomes of the latest write, which the log may not show yet. */
  last: readonly Entry<Mark>[];
  /** The last generation that a rebuild moved it into. */
  generation?: number | undefined;
  owed?: Owed | undefined;
}

/** One thing to apply. Without an id it is not logged, and must be harmless to repeat. */
export interface Input {
  id: string | undefined;
}

/** A player's or a level's part in the fold. */
export interface Side<State, Mark, In extends Input> {
  /** A write takes no more entries once its `last` is this long as JSON. */
  capacity: number;
  /** Gives nothing if the entity has been erased, which drops its inputs. */
  read(): Promise<Entity<State, Mark> | undefined>;
  /** Reads this side's mark on an outcome's log item. A stronger read than the one asked for will do. */
  readMark(id: string, consistency: Consistency): Promise<Mark | undefined>;
  writeMark(entry: Entry<Mark>): Promise<void>;
  apply(state: State, input: In): Promise<{ state: State; mark?: Mark }> | { state: State; mark?: Mark };
  /** Writes the entity if nobody has since `writes - 1`. */
  write(entity: Entity<State, Mark>): Promise<boolean>;
}

export interface Folded<Mark> {
  /** The mark that each input was applied with, now or at any earlier time. */
  marks: Map<string, Mark>;
  /** The inputs that this call is sure it applied itself. */
  applied: Set<string>;
}

/**
 * Applies each input to the entity exactly once, without transactions: commit first, and mark before forgetting.
 *
 * A write lists its own entries in `last`. Before the next write drops them, each is marked in the log. So an
 * outcome has been applied if and only if it is in `last` or marked.
 */
export async function fold<State, Mark, In extends Input>(
  side: Side<State, Mark, In>,
  inputs: readonly In[],
): Promise<Folded<Mark>> {
  const applied = new Set<string>();
  const marks = await retry('a contested write', async () => {
    let entity = await side.read();
    if (!entity) return new Map<string, Mark>();
    // The log is read after the entity, never with it: an entry could leave `last` and be marked in between.
    const marked = await readMarks(side, inputs, entity.last);
    const known = new Map([...marked, ...entity.last]);

    for (let done = 0; done < inputs.length; ) {
      const next: Filled<State, Mark> = await fill(side, entity.state, inputs, done, known);
      done = next.done;
      if (next.state === entity.state) continue;

      await settleAll(entity.last.filter(([id]) => !marked.has(id)).map((entry) => side.writeMark(entry)));
      entity = { ...entity, writes: entity.writes + 1, state: next.state, last: next.last };
      // A write that succeeds proves that nobody else wrote, so what was new stays new and needs no second read.
      if (!(await side.write(entity))) return undefined;
      for (const [id] of next.last) applied.add(id);
    }
    return known;
  });
  return { marks, applied };
}

async function readMarks<Mark>(
  side: Pick<Side<unknown, Mark, Input>, 'readMark'>,
  inputs: readonly Input[],
  last: readonly Entry<Mark>[],
): Promise<Map<string, Mark>> {
  // Missing the mark of an entry of `last` only means setting it again, so that read can be the cheaper kind.
  const wanted = new Map<string, Consistency>(last.map(([id]) => [id, 'eventual']));
  for (const { id } of inputs) if (id !== undefined) wanted.set(id, 'strong');
  const marked = new Map<string, Mark>();
  await settleAll(
    Array.from(wanted, async ([id, consistency]) => {
      const mark = await side.readMark(id, consistency);
      if (mark !== undefined) marked.set(id, mark);
    }),
  );
  return marked;
}

interface Filled<State, Mark> {
  state: State;
  last: Entry<Mark>[];
  /** How many inputs are behind it. */
  done: number;
}

/** Applies the new inputs from `start` on, as many as fit one write, and adds their marks to `known`. */
async function fill<State, Mark, In extends Input>(
  side: Side<State, Mark, In>,
  initial: State,
  inputs: readonly In[],
  start: number,
  known: Map<string, Mark>,
): Promise<Filled<State, Mark>> {
  const last: Entry<Mark>[] = [];
  let state = initial;
  let size = 0;
  let done = start;
  for (let input = inputs[done]; input && size < side.capacity; input = inputs[++done]) {
    if (input.id !== undefined && known.has(input.id)) continue;
    const step = await side.apply(state, input);
    state = step.state;
    if (input.id === undefined || step.mark === undefined) continue;
    const entry = [input.id, step.mark] as const;
    known.set(...entry);
    last.push(entry);
    size += JSON.stringify(entry).length;
  }
  return { state, last, done };
}
