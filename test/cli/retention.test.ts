import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg, randomNormal } from 'd3-random';
import { expect, it } from 'vitest';
import { writeCsvTable } from '../../lib/analysis/export/folder.ts';
import { ArmTally } from '../../lib/analysis/retention/arms.ts';
import { readRounds } from '../../lib/analysis/retention/rounds.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { TABLE_NAMES } from '../../lib/service/export/tables.ts';
import { fileOf, freshPath } from '../analysis/files.ts';
import reference from '../analysis/retention/reference.json' with { type: 'json' };
import { run } from './run.ts';

const SLOW = { timeout: 120_000 };
const ROUNDS = join(import.meta.dirname, '../analysis/retention/rounds.csv');
const study = async (...args) => JSON.parse((await run('retention', '--json', ...args)).stdout);

/** Retention is 0.1 higher in flag mode, falls 0.02 with each country, and peaks when half are medics. */
function generatedRounds(rounds) {
  const random = randomLcg(0.3);
  const normal = randomNormal.source(random)();
  const pick = (...options) => options[Math.floor(random() * options.length)];
  const lines = ['round,player,seconds,round seconds,kills,age,country,role,vehicle,mode,map'];
  for (let round = 0; round < rounds; round++) {
    const [mode, map, medicShare] = [pick('rush', 'Rush', 'flag'), pick('dam', 'bay', 'fort'), random()];
    const players = Array.from({ length: 8 }, () => [
      pick(...'abcdefgh'),
      random() < medicShare ? 'medic' : 'scout',
    ]);
    const medics = players.filter(([, role]) => role === 'medic').length / 8;
    const countries = new Set(players.map(([country]) => country)).size;
    const mean =
      0.65 + 0.1 * Number(mode === 'flag') - 0.02 * countries - 0.3 * (medics - 0.5) ** 2 + 0.02 * normal();
    for (const [player, [country, role]] of players.entries()) {
      const seconds = 1000 * (mean + 0.05 * normal());
      lines.push(
        [
          round,
          player,
          seconds,
          1000,
          seconds * random() * 0.02,
          pick(20, 30, 40),
          country,
          role,
          pick('jet', ''),
          mode,
          map,
        ].join(),
      );
    }
  }
  return lines;
}

it('agrees with statsmodels to six digits', SLOW, async () => {
  const { models, weights } = await study(ROUNDS);
  // Of the six attributes, only the mode has an effect in that file.
  expect(weights).toEqual({ age: 0, country: 0, level: 0, mode: 1, role: 0, vehicle: 0 });
  for (const [name, expected] of Object.entries(reference)) {
    const { r2, crossValidatedR2, coefficients } = models[name];
    expect(r2).toBeCloseTo(expected.r2, 6);
    expect(crossValidatedR2).toBeCloseTo(expected.crossValidatedR2, 6);
    expect(coefficients.map(({ term }) => term).sort()).toEqual(Object.keys(expected.coefficients).sort());
    for (const { term, estimate, robustError, clusteredError, p } of coefficients) {
      for (const [index, value] of [estimate, robustError, clusteredError, p].entries()) {
        expect(value / expected.coefficients[term][index], `${name} ${term} ${index}`).toBeCloseTo(1, 6);
      }
    }
  }
});

it('recovers known effects, and writes weights that the settings accept', SLOW, async () => {
  const out = freshPath();
  const { models, weights } = await study(fileOf(generatedRounds(1500).join('\n')), '--out', out);
  const { coefficients, dropped, crossValidatedR2 } = models.nested;
  for (const [pattern, effect] of [
    [/^mode=flag/, 0.1],
    [/^countries/, -0.02],
    [/^\(role=/, -0.3],
    [/^sd age/, 0],
  ]) {
    const { estimate, clusteredError } = coefficients.find(({ term }) => pattern.test(term));
    expect(Math.abs(estimate - effect)).toBeLessThan(3 * clusteredError);
    expect(clusteredError).toBeLessThan(0.01);
  }
  // The two roles' shares add up to 1, and every round has eight players.
  expect(dropped).toHaveLength(4);
  expect(crossValidatedR2).toBeGreaterThan(0.5);
  expect(models.scoreOnly.crossValidatedR2).toBeLessThan(0.01);

  // As standard deviations the effects are 0.047 for mode, 0.028 for role and 0.018 for country.
  const expected = { mode: 0.51, role: 0.3, country: 0.19, age: 0, level: 0, vehicle: 0 };
  for (const [name, weight] of Object.entries(expected)) expect(weights[name]).toBeCloseTo(weight, 1);
  const settings = JSON.parse(readFileSync(join(out, 'settings.json'), 'utf8'));
  expect(resolveSettings(settings).matching.weights).toEqual(weights);
});

it('keeps apart rounds that have the same number in different matches', SLOW, async () => {
  const [header, ...rows] = generatedRounds(200);
  const numbered = rows.map((row) =>
    row.replace(/^\d+/, (round) => `m${Math.floor(round / 5)},${round % 5}`),
  );
  const plain = await study(fileOf([header, ...rows].join('\n')));
  const byMatch = await study(fileOf([`match,${header}`, ...numbered].join('\n')));
  expect(byMatch).toMatchObject({ rounds: 200, badRows: 0 });
  expect(byMatch.models.nested.r2).toBeCloseTo(plain.models.nested.r2, 9);
});

it('names what is wrong with a row or a file', SLOW, async () => {
  const messages = async (text) => (await run('retention', fileOf(text))).stderr.join('\n');
  const text = await messages('round,player,retention,mode\n1,a,50%,x\n1,a,1,x\n1,b,57,x\n1,c,1,y');
  expect(text).toContain('line 3: player: already has a row');
  expect(text).toContain('line 4: retention: must be from 0 to 1');
  expect(text).toContain('line 5: mode: must be the same in all rows');
  expect(text).toMatch(/needs at least \d+ complete rounds, and found 1/);
  const rows = Array.from({ length: 40 }, (_, round) => `${round},a,1,${round}`).join('\n');
  expect(await messages(`round,player,retention,skill\n${rows}`)).toContain('the same in every row');
  expect(await messages(`round,player,stayed,skill\n${rows}`)).toContain('--column retention=NAME');
  const { stderr } = await run('retention', fileOf(`round,player,roundSeconds,skill\n${rows}`));
  expect(stderr.length).toBeLessThan(10);
  expect(stderr.at(-1)).toContain('--column retention=NAME');
});

it.each([
  ['among codes', 'ZA', '1', ['za', 'na']],
  ['among names', 'Ghana', '1', ['ghana']],
  ['where other columns have it too', 'ZA', 'NA', ['za']],
])('reads a country of NA %s', async (_name, other, age, expected) => {
  const file = fileOf(`round,player,retention,country,age\n1,a,1,${other},1\n1,b,1,NA,${age}\n`);
  const [round] = await readRounds(file, { onBadRow() {} });
  expect([...round.choices.country.keys()]).toEqual(expected);
});

/** The folder that `export` writes for a game with these round results. */
async function exportOf(results) {
  const folder = freshPath();
  const rows = {
    settings: [['g', 1, '{}']],
    journal: results.map((entry) => ['g', entry.player, 'round', JSON.stringify(entry)]),
  };
  for (const table of TABLE_NAMES) await writeCsvTable(folder, table, [rows[table] ?? []]);
  return folder;
}

it("gives the same model from a game's export as from a file of its rounds", SLOW, async () => {
  const lines = generatedRounds(120);
  const results = lines.slice(1).map((line) => {
    const [round, player, seconds, roundSeconds, kills, age, country, role, vehicle, mode, level] =
      line.split(',');
    const numbers = { seconds: +seconds, roundSeconds: +roundSeconds, kills: +kills, age: +age };
    return {
      round,
      player,
      ...numbers,
      country,
      role,
      vehicle: vehicle || undefined,
      setting: { mode, level },
    };
  });
  const [exported, filed] = [await study(await exportOf(results)), await study(fileOf(lines.join('\n')))];
  expect(exported.rows).toBe(960);
  expect(exported.models.nested.crossValidatedR2).toBeCloseTo(filed.models.nested.crossValidatedR2, 9);
});

it(
  'compares arms with too few rounds for a model, taking a round to last its longest stay',
  SLOW,
  async () => {
    const stays = {
      nested: [
        [100, 100],
        [100, 60],
      ],
      random: [
        [100, 20],
        [50, 30],
      ],
    };
    const results = Object.entries(stays).flatMap(([arm, rounds]) =>
      rounds.flatMap((own, round) =>
        own.map((seconds, seat) => ({
          round: arm + round,
          player: `${arm}${round}${seat}`,
          kills: 1,
          seconds,
          setting: { experiment: 'e', arm },
        })),
      ),
    );
    const { stdout, stderr } = await run('retention', '--json', await exportOf(results));
    // Each arm's two rounds lie 0.1 either side of its mean. Random's rows are 1, 0.2, 1 and 0.6: √(0.44 / 3 / 4).
    expect(JSON.parse(stdout).experiments).toMatchObject([
      {
        arms: [
          { arm: 'nested', retention: expect.closeTo(0.9), error: expect.closeTo(0.1, 6) },
          { arm: 'random', retention: expect.closeTo(0.7), error: expect.closeTo(0.191485, 6) },
        ],
        differences: [{ arms: ['nested', 'random'], difference: expect.closeTo(0.2) }],
      },
    ]);
    expect(stderr.join()).toMatch(/4 of 4 rounds have no roundSeconds.*fitted no model/);
  },
);

it('seldom finds a difference between equal arms whose players and rounds have habits', () => {
  const random = randomLcg(0.7);
  const normal = randomNormal.source(random)(0, 0.1);
  const ps = Array.from({ length: 300 }, () => {
    const tally = new ArmTally();
    for (const arm of ['a', 'b']) {
      const habits = Array.from({ length: 24 }, normal);
      for (let round = 0; round < 40; round++) {
        const [mood, first] = [normal(), Math.floor(random() * 24)];
        for (const player of [0, 5, 11, 17].map((step) => (first + step) % 24))
          tally.add('e', arm, { round, player, retention: 0.5 + mood + habits[player] + normal() });
      }
    }
    return tally.compare()[0].differences[0].p;
  });
  expect(ps.filter((p) => p < 0.05).length / ps.length).toSatisfy((share) => share > 0.01 && share < 0.08);
});
