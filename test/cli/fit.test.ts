import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fitRidge } from '../../lib/analysis/fit/ridge.ts';
import { createRandom } from '../../lib/core/random.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { fileOf, freshPath, readAll, readCatalogueFile } from '../analysis/files.ts';
import { eloChance } from '../core/rating/support.ts';
import { run } from './run.ts';

// Sixty levels, of which the last twenty are never played. Size and one skill decide how hard they are.
const LEVELS = Array.from({ length: 60 }, (_, index) => {
  const [size, skill] = [(index * 7) % 11, index % 2 ? 'fold' : 'spin'];
  return { id: `l${index}`, size, skill, rating: 1100 + 60 * size + (skill === 'fold' ? 200 : 0) };
});
const catalogueOf = (lines) => fileOf(['id,skills,size,note', ...lines].join('\n'));
const LINES = LEVELS.map(({ id, skill, size }) => `${id},${skill},${size},some words`);
const catalogue = catalogueOf(LINES);

const random = createRandom(1);
const ROWS = Array.from({ length: 4000 }, (_, index) => {
  const level = LEVELS[Math.floor(random() * 40)];
  return `p${index >> 3},${level.id},${random() < eloChance(1500, level.rating) ? 'win' : 'loss'}`;
});
const logOf = (rows) => fileOf(['player,level,result', ...rows].join('\n'));
const log = logOf(ROWS);

async function fit(...args) {
  const { stdout, ...rest } = await run('fit', ...args, '--json');
  return { ...rest, result: stdout && JSON.parse(stdout) };
}

describe('fit', () => {
  it('writes settings that replay takes, and that forecast better', async () => {
    const { result } = await fit(log, '--out', freshPath());
    expect(result).toMatchObject({ improved: true, fittedOn: 3200, checkedOn: 800 });
    // These players are all alike.
    expect(result.settings.model.terms.playerSpread).toBeLessThan(-2);
    const options = [
      '--settings',
      result.files.settings,
      '--compare',
      'default',
      '--out',
      freshPath(),
      '--json',
    ];
    const [fitted, plain] = JSON.parse((await run('replay', log, ...options)).stdout).scores;
    expect(fitted.logLoss).toBeLessThan(plain.logLoss);
  });

  it('fits nothing to the outcomes that it checks on', async () => {
    const reordered = logOf([...ROWS.slice(0, 3200), ...ROWS.slice(3200).reverse()]);
    const [first, second] = [(await fit(log)).result, (await fit(reordered)).result];
    expect(second.settings).toEqual(first.settings);
    expect(second.after).not.toEqual(first.after);
  });

  it("keeps the game's other settings", async () => {
    const settings = fileOf(JSON.stringify({ desiredWinRate: 0.6, model: { name: 'bayes', guard: false } }));
    const { result } = await fit(log, '--settings', settings);
    expect(result.settings).toMatchObject({ desiredWinRate: 0.6, model: { guard: false } });
  });

  it("takes a game's settings as the service gives them, with their version", async () => {
    const served = { ...resolveSettings({ desiredWinRate: 0.6 }), version: 3 };
    const { result } = await fit(log, '--settings', fileOf(JSON.stringify(served)));
    expect(result.settings.desiredWinRate).toBe(0.6);
    expect(result.settings).not.toHaveProperty('version');
  });

  it('rates unplayed levels from their skills and features, in a catalogue', async () => {
    const { result } = await fit(log, '--levels', catalogue, '--out', freshPath());
    expect(result.firstRatings).toMatchObject({ estimated: 20, features: ['size'] });
    const { rows, bad } = await readAll(readCatalogueFile, readFileSync(result.files.levels));
    expect(bad).toEqual([]);
    expect(rows).toHaveLength(60);
    for (const [index, { edit }] of [...rows.entries()].slice(40)) {
      expect(Math.abs(edit.rating - LEVELS[index].rating)).toBeLessThan(80);
    }
  });

  it("finds features in JSON too, and leaves a designer's rating alone", async () => {
    const levels = LEVELS.map(({ id, size }) => ({ id, size, rating: id === 'l59' ? 777 : undefined }));
    const { result } = await fit(log, '--levels', fileOf(JSON.stringify({ levels })), '--out', freshPath());
    expect(result.firstRatings).toMatchObject({ estimated: 19, features: ['size'] });
    expect(readFileSync(result.files.levels, 'utf8')).toContain('l59,777,,,given');
  });

  it.each([
    [[logOf(ROWS.slice(0, 9))], 'the log has 9'],
    [[log, '--preset', 'paradox'], 'no terms to fit'],
    [[log, '--levels', catalogue, '--features', 'note'], 'no column of numbers is named "note"'],
    [[log, '--levels', catalogueOf([...LINES, 'l60,fold,big,'])], 'line 62: size: must be a number'],
  ])('names the cause of a failure: %#', async (args, message) => {
    const { code, stderr } = await fit(...args);
    expect(code).toBe(1);
    expect(stderr.join()).toContain(message);
  });

  it('will not overwrite its own input', async () => {
    const { files } = (await fit(log, '--out', freshPath())).result;
    const out = dirname(files.levels);
    expect((await fit(log, '--levels', join(out, 'levels.csv'), '--out', out)).stderr.join()).toContain(
      'overwritten',
    );
  });
});

it('ridge regression gives the closed form', () => {
  // With x = ±1 and a penalty of 1, the slope is Σxy / (Σx² + 1) = 200 / 3.
  const samples = [-1, 1].map((x) => ({ row: [['x', x]], target: 1500 + 100 * x, weight: 1 }));
  expect(fitRidge(samples, 1)([['x', 1]])).toBeCloseTo(1500 + 200 / 3, 1);
});
