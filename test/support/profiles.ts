import { randomBinomial, randomLcg } from 'd3-random';
import { ProfileCollector, type Profiles } from '../../lib/analysis/cluster/profiles.ts';
import type { ComponentTree } from '../../lib/core/components/trees.ts';

export interface Population {
  players: number;
  styles: number;
  /** The success rate of each tier. With none, skill is spread evenly. */
  tiers: readonly number[];
  /** A player's tries of a component, on average. */
  tries: number;
  /** The share of players who follow no style. */
  strays: number;
  seed: number;
}

export const COMPONENTS = Array.from({ length: 20 }, (_, index) => `c${String(index).padStart(2, '0')}`);

/** Four trees of the shape in Francillette et al. 2013: a root over a leaf and a pair. */
export const TREES: ComponentTree[] = [0, 5, 10, 15].map((first) => {
  const node = (offset: number, ...children: ComponentTree[]): ComponentTree => ({
    name: COMPONENTS[first + offset] as string,
    children,
  });
  return node(0, node(1, node(2), node(3)), node(4));
});

/** Each player's id is `STYLE-TIER-NUMBER`, with `x` for the style of a stray. */
export function generateProfiles({ players, styles, tiers, tries, strays, seed }: Population): Profiles {
  const random = randomLcg(seed);
  const binomial = randomBinomial.source(random);
  const newTaste = (): number[] => COMPONENTS.map(() => 0.05 + 0.9 * random());
  const tastes = Array.from({ length: styles }, newTaste);
  const collector = new ProfileCollector();
  for (let number = 0; number < players; number++) {
    const style = random() < strays ? undefined : Math.floor(random() * styles);
    const tier = Math.floor(random() * tiers.length);
    const skill = tiers[tier] ?? random();
    const taste = tastes[style ?? -1] ?? newTaste();
    const player = `${style ?? 'x'}-${tier}-${number}`;
    for (const [index, name] of COMPONENTS.entries()) {
      const tried = binomial(2 * tries, taste[index] as number)();
      collector.add(player, name, { tries: tried, successes: binomial(tried, skill)() });
    }
  }
  return collector.finish();
}

export function* profileRows({
  players,
  components,
  tries,
  successes,
}: Profiles): Generator<(string | number)[][]> {
  for (const [row, player] of players.entries()) {
    yield components.map((name, column) => {
      const cell = row * components.length + column;
      return [player, name, tries[cell] as number, successes[cell] as number];
    });
  }
}
