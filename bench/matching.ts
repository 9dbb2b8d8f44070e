// Nested matching: what a placement costs, how it compares with simpler rules, and a real log of round results.
// Usage: tsx bench/matching.ts [ROUNDS] [placing|line|simulation|results] [SEATS]. `results` needs cwl-rounds.csv in LEVELMATCH_DATA.
import { measureLine } from './matching/line.ts';
import { measurePlacing } from './matching/placing.ts';
import { checkResults } from './matching/results.ts';
import { compareRules } from './matching/simulation.ts';

const [size = '10000', only, seats = '16'] = process.argv.slice(2);
const parts = {
  placing: () => measurePlacing(Number(size)),
  line: measureLine,
  simulation: () => compareRules(Number(seats)),
  results: checkResults,
};
for (const [name, run] of Object.entries(parts)) if ((only ?? name) === name) await run();
