import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { group } from 'd3-array';
import { readTable } from '../../lib/analysis/table/read-table.ts';

export interface Answer {
  player: string;
  answer: string;
}

export interface Task {
  id: string;
  /** Not every real task has one. */
  truth: string | undefined;
  answers: Answer[];
}

export interface AnswerSet {
  name: string;
  labels: string[];
  tasks: Task[];
  hasGold: boolean;
}

async function readRows<Column extends string>(
  file: string,
  names: Column[],
): Promise<Record<Column, string>[]> {
  const columns = Object.fromEntries(names.map((name) => [name, []])) as Record<string, []>;
  const options = { onBadRow: console.error };
  const rows: Record<Column, string>[] = [];
  for await (const batch of readTable(file, { columns, required: names }, options, (cells) => ({ ...cells })))
    rows.push(...(batch as Record<Column, string>[]));
  return rows;
}

/** Every pair in `folder` of NAME.csv (`player,level,answer`) and NAME-truth.csv (`level,gold`). */
export async function readSets(folder: string): Promise<AnswerSet[]> {
  const names = readdirSync(folder).flatMap((file) => /^(.*)-truth\.csv$/.exec(file)?.[1] ?? []);
  return Promise.all(
    names.map(async (name) => {
      const rows = await readRows(join(folder, `${name}.csv`), ['player', 'level', 'answer']);
      const known = await readRows(join(folder, `${name}-truth.csv`), ['level', 'gold']);
      const truths = new Map(known.map(({ level, gold }) => [level, gold]));
      const labels = [...new Set([...rows.map(({ answer }) => answer), ...truths.values()])];
      const tasks = Array.from(
        group(rows, ({ level }) => level),
        ([id, answers]) => ({ id, truth: truths.get(id), answers }),
      );
      return { name, labels, tasks, hasGold: true };
    }),
  );
}
