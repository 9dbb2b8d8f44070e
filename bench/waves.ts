// Simulated players under the default rule, the same without hysteresis, and the published one.
// Usage: tsx bench/waves.ts [players of each kind]
import { mean, median } from 'd3-array';
import { fixed, formatColumns } from '../lib/cli/columns.ts';
import { resolveSettings } from '../lib/core/settings.ts';
import { countChanges, PLAYERS, playWaves } from '../test/support/wave-players.ts';

const WAVES = 60;
const size = Number(process.argv[2] ?? 1000);
const variants = {
  default: {},
  'no hysteresis': { hysteresis: 0, returnHysteresis: 0 },
  literal: { rule: 'literal' },
};

for (const [variant, waves] of Object.entries(variants)) {
  const rules = resolveSettings({ waves });
  const rows = Object.entries(PLAYERS).map(([name, player]) => {
    const suited: string[] = player.suited;
    const runs = Array.from({ length: size }, (_, seed) => playWaves(rules, player, WAVES, seed + 1));
    const settled = runs.filter((states) => suited.includes(states.at(-1)?.difficulty ?? ''));
    const took = settled.map(
      (states) =>
        [player.declared, ...states.map(({ difficulty }) => difficulty)].findLastIndex(
          (model) => !suited.includes(model),
        ) + 1,
    );
    const changes = mean(runs, (states) => countChanges(player, states));
    return [name, `${fixed((100 * settled.length) / size, 1)}%`, fixed(median(took), 0), fixed(changes, 2)];
  });
  console.log(
    `${formatColumns([[variant, 'ends suited', 'median waves', `changes in ${WAVES}`], ...rows])}\n`,
  );
}
