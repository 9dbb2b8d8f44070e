import { MAX_LABELS } from '../../core/consensus/settings.ts';
import { Column } from '../report/column.ts';
import { groupBy } from './groups.ts';

/** Each volunteer's first answer to each task, sorted by volunteer. Names are numbered, to fit millions in memory. */
export interface Answers {
  players: string[];
  tasks: string[];
  labels: string[];
  /** Player p's answers run from `starts[p]` up to `starts[p + 1]`. */
  starts: Int32Array;
  task: Int32Array;
  said: Uint8Array;
  /** Each task's known label, or `NO_GOLD`. */
  gold: Int16Array;
  /** How many later answers to the same task were dropped. */
  repeats: number;
}

export const NO_GOLD = -1;

function numberOf(names: Map<string, number>, name: string): number {
  const known = names.get(name);
  if (known !== undefined) return known;
  names.set(name, names.size);
  return names.size - 1;
}

export interface Answer {
  player: string;
  level: string;
  answer: string;
  time?: number | undefined;
}

export class AnswerCollector {
  readonly #players = new Map<string, number>();
  readonly #tasks = new Map<string, number>();
  readonly #labels = new Map<string, number>();
  readonly #player = new Column();
  readonly #task = new Column();
  readonly #said = new Column();
  readonly #time = new Column();
  #rows = 0;

  #labelNumber(label: string): number {
    const number = numberOf(this.#labels, label);
    if (number < MAX_LABELS) return number;
    const examples = [...this.#labels.keys()].slice(-3).map((name) => JSON.stringify(name.slice(0, 40)));
    throw new Error(
      `there are more than ${MAX_LABELS} different answers, such as ${examples.join(', ')}; give the answers to one question`,
    );
  }

  add({ player, level, answer, time }: Answer): void {
    const row = this.#rows++;
    this.#player.set(row, numberOf(this.#players, player));
    this.#task.set(row, numberOf(this.#tasks, level));
    this.#said.set(row, this.#labelNumber(answer));
    this.#time.set(row, time);
  }

  /** The first answer is the earliest, or without times the first that was added. */
  finish(goldOf: (level: string) => string | undefined): Answers {
    const tasks = [...this.#tasks.keys()];
    const gold = Int16Array.from(tasks, (level) => {
      const label = goldOf(level);
      return label === undefined ? NO_GOLD : this.#labelNumber(label);
    });
    const playerOf = new Int32Array(this.#rows).map((_, row) => this.#player.at(row));
    const byPlayer = groupBy(playerOf, this.#players.size);
    const starts = new Int32Array(this.#players.size + 1);
    const rows = new Int32Array(this.#rows);
    const latestPlace = new Int32Array(tasks.length).fill(-1);
    let kept = 0;
    for (let player = 0; player < this.#players.size; player++) {
      const start = kept;
      for (const row of byPlayer.order.subarray(byPlayer.starts[player], byPlayer.starts[player + 1])) {
        const task = this.#task.at(row);
        const place = latestPlace[task] as number;
        if (place < start) {
          latestPlace[task] = kept;
          rows[kept++] = row;
        } else if (this.#time.at(row) < this.#time.at(rows[place] as number)) rows[place] = row;
      }
      starts[player + 1] = kept;
    }
    return {
      players: [...this.#players.keys()],
      tasks,
      labels: [...this.#labels.keys()],
      starts,
      task: new Int32Array(kept).map((_, place) => this.#task.at(rows[place] as number)),
      said: new Uint8Array(kept).map((_, place) => this.#said.at(rows[place] as number)),
      gold,
      repeats: this.#rows - kept,
    };
  }
}
