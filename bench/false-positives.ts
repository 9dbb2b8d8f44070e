// How often a report claims a difference between identical arms: tsx bench/false-positives.ts [EXPERIMENTS] [SIZE,SIZE…]…
import { findingsOf } from '../lib/analysis/report/findings.ts';
import type { StudyOutcome } from '../lib/analysis/report/source.ts';
import { analyseStudy } from '../lib/analysis/report/study.ts';
import { createRandom } from '../lib/core/random.ts';

const experiments = Number(process.argv[2] ?? 3000);
const USUAL = ['3,3', '5,5', '12,12', '1,300', '10,300', '30,900', '2,2,2', '5,50,300', '20,20,20,20'];
const designs = process.argv.length > 3 ? process.argv.slice(3) : USUAL;
/** The chances of a break after a level. Rare returns are what the approximations get wrong. */
const BREAKS = [0.002, 0.02, 0.2];

function* outcomes(sizes: readonly number[], seed: number): Generator<StudyOutcome> {
  const random = createRandom(seed);
  const breaks = BREAKS[seed % BREAKS.length] ?? 0;
  for (const [arm, size] of sizes.entries()) {
    for (let player = 0; player < size; player++) {
      let [time, rating] = [0, 1500];
      do {
        const [level, won] = [Math.floor(random() * 10), random() < 0.6];
        time += random() < breaks ? 100_000_000 : 60_000;
        rating += (won ? 80 : -120) * random();
        yield {
          player: `${arm} ${player}`,
          arm: `${arm}`,
          level: `${level}`,
          result: won ? 'win' : 'loss',
          time,
          seconds: Math.ceil(random() * 90),
          forecast: 0.6,
          ratingAfter: rating,
          levelRating: 1200 + 60 * level,
        };
      } while (random() < 0.75);
    }
  }
}

const percent = (hits: number): string => `${((100 * hits) / experiments).toFixed(1)}%`;
console.log(
  '| Players in each arm | Headline | Worst measure | Worst by the approximation alone |\n| --- | --- | --- | --- |',
);
for (const sizes of designs.map((design) => design.split(',').map(Number))) {
  const [used, approximate] = [new Map<string, number>(), new Map<string, number>()];
  let headlines = 0;
  for (let seed = 0; seed < experiments; seed++) {
    const study = await analyseStudy({ outcomes: [outcomes(sizes, seed)] });
    headlines += Number(findingsOf(study).significant.length > 0);
    for (const { name, test } of [...study.measures, ...study.rates]) {
      if (!test || name === 'completedRating') continue;
      used.set(name, (used.get(name) ?? 0) + Number(test.p < 0.05));
      approximate.set(name, (approximate.get(name) ?? 0) + Number(test.pApproximate < 0.05));
    }
  }
  const rates = [headlines, Math.max(...used.values()), Math.max(...approximate.values())];
  console.log(`| ${sizes.join(', ')} | ${rates.map(percent).join(' | ')} |`);
}
