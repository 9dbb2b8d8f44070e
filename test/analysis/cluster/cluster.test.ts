import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BoxTree } from '../../../lib/analysis/cluster/box-tree.ts';
import { clusterProfiles } from '../../../lib/analysis/cluster/cluster.ts';
import { ProfileCollector } from '../../../lib/analysis/cluster/profiles.ts';
import { cutSessions } from '../../../lib/analysis/cluster/sessions.ts';
import { SkillSpace } from '../../../lib/analysis/cluster/skill-space.ts';
import { StyleSpace } from '../../../lib/analysis/cluster/style-space.ts';
import { generateProfiles, TREES } from '../../support/profiles.ts';
import reference from './reference.json' with { type: 'json' };

const SLOW = { timeout: 120_000 };
const range = (length) => Array.from({ length }, (_, index) => index);
const node = (name, ...children) => ({ name, children });
const DEFAULTS = { componentTrees: [], successRateDelta: 0.1, minSize: 4, maxSize: 8 };

/** Each player is `{component: [successes, tries]}`. */
function profilesOf(players) {
  const collector = new ProfileCollector();
  for (const [index, counts] of players.entries()) {
    const id = String(index).padStart(4, '0');
    collector.addPlayer(id);
    for (const [name, [successes, tries]] of Object.entries(counts))
      collector.add(id, name, { tries, successes });
  }
  return collector.finish();
}

const similarity = (componentTrees, ...players) =>
  1 - new SkillSpace(profilesOf(players), { ...DEFAULTS, componentTrees }, [0, 1]).distance(0, 1, 1);

describe('similarity', () => {
  it("is 1/5 in the paper's example", () => {
    // The text gives the rates of the root and of `first`, and says which other nodes differ.
    const tree = node(
      'game',
      node('quest', node('first', node('kill'), node('time')), node('get')),
      node('reach'),
    );
    const one = {
      game: [7, 10],
      quest: [7, 10],
      first: [7, 10],
      kill: [9, 10],
      time: [1, 10],
      get: [9, 10],
      reach: [9, 10],
    };
    const two = {
      game: [1, 10],
      quest: [2, 10],
      first: [13, 20],
      kill: [1, 10],
      time: [1, 10],
      get: [3, 10],
      reach: [5, 10],
    };
    expect(similarity([tree], one, two)).toBeCloseTo(1 / 5, 12);
  });

  it.each([1, 10 ** 13])('takes a gap of exactly delta as unlike, at %d times the counts', (scale) => {
    for (const low of range(10)) {
      const player = (successes) => ({ a: [successes, 10 * scale] });
      expect(similarity([], player(low * scale), player((low + 1) * scale))).toBe(0);
      expect(similarity([], player(low * scale), player((low + 1) * scale - 1))).toBe(1);
    }
  });

  it('is the mean over shared trees, and looks below a node that one has not tried', () => {
    const trees = [node('a'), node('b', node('c'), node('d')), node('e')];
    const one = { a: [1, 1], b: [1, 1], c: [1, 1], d: [1, 1], e: [1, 1] };
    expect(similarity(trees, one, { a: [1, 1], c: [1, 1], d: [0, 1] })).toBe(0.75);
    expect(similarity(trees, one, { other: [1, 1] })).toBe(0);
  });
});

it.each(reference.cases)('labels as scikit-learn does with $options', ({ options, style, skill }) => {
  const profiles = {
    players: range(style.length).map(String),
    components: reference.components,
    tries: Float64Array.from(reference.tries),
    successes: Float64Array.from(reference.successes),
  };
  const found = clusterProfiles(profiles, { ...DEFAULTS, componentTrees: reference.trees, ...options });
  expect([...found.style.labels]).toEqual(style);
  expect([...found.skill.labels]).toEqual(skill);
});

const counts = fc
  .tuple(fc.nat(5), fc.nat(5))
  .map(([successes, failures]) => [successes, successes + failures]);
const name = fc.constantFrom(...'abcde');
const player = fc.dictionary(name, counts, { minKeys: 1 });
const treeOf = (depth) =>
  fc.record({ name, children: depth ? fc.array(treeOf(depth - 1), { maxLength: 3 }) : fc.constant([]) });
const trees = fc.array(treeOf(2), { maxLength: 3 });

it('never rules out a box that holds a neighbour', SLOW, () => {
  const property = fc.property(
    fc.array(player, { minLength: 2, maxLength: 4 }),
    trees,
    (players, componentTrees) => {
      const profiles = profilesOf(players);
      const rows = range(players.length);
      for (const space of [
        new StyleSpace(profiles, rows),
        new SkillSpace(profiles, { ...DEFAULTS, componentTrees }, rows),
      ]) {
        const others = rows.slice(1);
        const edge = (pick) =>
          range(space.width).map((axis) =>
            pick(...others.map((row) => space.points[row * space.width + axis])),
          );
        const nearest = Math.min(...others.map((row) => space.distance(0, row, Infinity)));
        expect(
          space.mayReach(0, Float64Array.from([...edge(Math.min), ...edge(Math.max)]), nearest + 1e-12),
        ).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it('indexes any number of identical players', () => {
  const profiles = profilesOf(range(500).map(() => ({ a: [1, 3], b: [1, 7] })));
  const tree = new BoxTree((rows) => new StyleSpace(profiles, rows), range(500));
  expect(tree.neighbours(7, 0)).toHaveLength(499);
});

it('finds planted styles and tiers with the radii that it suggests', SLOW, () => {
  const profiles = generateProfiles({
    players: 1200,
    styles: 4,
    tiers: [0.2, 0.5, 0.8],
    tries: 200,
    strays: 0.02,
    seed: 0.7,
  });
  const { groups } = clusterProfiles(profiles, { ...DEFAULTS, componentTrees: TREES });
  const kinds = groups.map(({ players }) =>
    [...new Set(players.map((row) => profiles.players[row].slice(0, 3)))].filter((kind) => kind[0] !== 'x'),
  );
  expect(kinds).toEqual(range(12).map((index) => [`${Math.floor(index / 3)}-${index % 3}`]));
});

it('puts everybody in one group and one session', SLOW, () => {
  const radius = fc.option(fc.constantFrom(0, 0.2, 1), { nil: undefined });
  const options = fc.record({
    componentTrees: trees,
    styleRadius: radius,
    skillRadius: radius,
    minSize: fc.integer({ min: 1, max: 8 }),
  });
  const property = fc.property(
    fc.array(player, { minLength: 1, maxLength: 60, size: 'max' }),
    options,
    (players, given) => {
      const { groups, sessions } = clusterProfiles(profilesOf(players), { ...DEFAULTS, ...given });
      expect(groups.flatMap((group) => group.players).sort((a, b) => a - b)).toEqual(range(players.length));
      expect(sessions.flat().sort((a, b) => a - b)).toEqual(range(players.length));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it('keeps sessions within their sizes whenever the total allows, and groups apart whenever they do', () => {
  const size = fc.integer({ min: 1, max: 8 });
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 30 })),
    size,
    fc.nat(3),
    (lengths, minSize, slack) => {
      const maxSize = minSize + slack;
      const groups = lengths.map((length, group) => range(length).map((index) => group * 100 + index));
      const addsUp = (count) => range(count + 1).some((n) => n * minSize <= count && count <= n * maxSize);
      const sessions = cutSessions(groups, { minSize, maxSize });
      expect(sessions.flat().sort((a, b) => a - b)).toEqual(groups.flat());
      expect(sessions.filter(({ length }) => length < minSize || length > maxSize)).toHaveLength(
        addsUp(groups.flat().length) ? 0 : 1,
      );
      if (!lengths.every(addsUp)) return;
      for (const session of sessions) expect(session.at(-1) - session[0]).toBe(session.length - 1);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
