// Ways to turn answers into results, side by side: on real sets of answers, then on generated crowds.
// Usage: tsx bench/consensus.ts [folder, default LEVELMATCH_DATA/crowd] [shuffles, default 10]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mean, range } from 'd3-array';
import { generateSet, RECIPES } from './consensus/generated.ts';
import { live, type Method, majority, offline, type Score, scoreOf } from './consensus/methods.ts';
import { type AnswerSet, readSets } from './consensus/sets.ts';
import { printTable } from './support/results.ts';

const METHODS: Record<string, Method> = {
  'Majority of all answers': majority(Number.POSITIVE_INFINITY),
  'Stop at a lead of three': majority(3),
  'Live, gold first': live({ goldFirst: true }),
  'Live, gold first, guests': live({ goldFirst: true, areGuests: true }),
  'Live, gold mixed in': live({}),
  'Live, gold mixed in, guests': live({ areGuests: true }),
  'Offline, no gold': offline({}),
  'Offline, with gold': offline({ usesGold: true }),
};

function describe({ right, answers, stated }: Score): string {
  return [right.toFixed(3), answers.toFixed(1), ...(stated === undefined ? [] : [stated.toFixed(2)])].join(
    ' / ',
  );
}

function compare(title: string, sets: AnswerSet[], shuffles: number): void {
  const rows = Object.entries(METHODS).map(([name, method]) => {
    const scores = sets.map((set) => scoreOf(method, set, range(1, shuffles + 1)));
    const gap = mean(scores, ({ stated, right }) =>
      stated === undefined ? undefined : Math.abs(stated - right),
    );
    return [
      name,
      mean(scores, ({ right }) => right)?.toFixed(3) ?? '',
      mean(scores, ({ answers }) => answers)?.toFixed(2) ?? '',
      gap?.toFixed(3) ?? '',
      ...scores.map(describe),
    ];
  });
  const header = ['Method', 'Right', 'Answers a task', 'Confidence gap', ...sets.map(({ name }) => name)];
  printTable(`${title} (each set: right / answers a task / stated confidence)`, header, rows);
}

const [given = process.env.LEVELMATCH_DATA, shuffles = '10'] = process.argv.slice(2);
const folder = given && existsSync(join(given, 'crowd')) ? join(given, 'crowd') : given;
const sets = folder ? await readSets(folder) : [];
if (sets.length > 0) compare('Real sets', sets, Number(shuffles));
else console.error('No folder with NAME.csv and NAME-truth.csv was given, so the real sets are skipped.');
const generated = Object.entries(RECIPES).map(([name, recipe], index) =>
  generateSet(name, recipe, index + 1),
);
compare('Generated crowds', generated, 1);
