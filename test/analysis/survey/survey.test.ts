import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { surveySection } from '../../../lib/analysis/survey/index.ts';
import { readResponses } from '../../../lib/analysis/survey/read.ts';
import { scoreSurvey } from '../../../lib/analysis/survey/score.ts';
import { surveyTables } from '../../../lib/analysis/survey/tables.ts';
import reference from './reference.json' with { type: 'json' };

const from = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const all = (answer) => Array(38).fill(answer);

/** Answers with the given sums for enjoyment, frustration, puppetry, control, facilitators, ownership, environment and game-play. */
function withSums(
  segment,
  version,
  players,
  [enjoyment, frustration, puppetry, control, facilitators, ownership, environment, play],
) {
  const shared = control + facilitators + ownership - puppetry; // item 25 is in two scales
  const sheets = from(1, players).map((player) => ({
    player: `${player}`,
    segment,
    version,
    answers: all(null),
  }));
  for (const [items, sum] of [
    [[1, 4, 5], enjoyment],
    [[2, 3], frustration],
    [[25], shared],
    [[...from(6, 12), 38], control - shared],
    [from(13, 18), facilitators],
    [from(19, 24), ownership - shared],
    [from(26, 31), environment],
    [from(32, 37), play],
  ]) {
    const cells = sheets.flatMap(({ answers }) => items.map((item) => [answers, item - 1]));
    for (const [n, [answers, index]] of cells.entries())
      answers[index] = Math.floor((sum + n) / cells.length);
  }
  return sheets;
}

it('gives the tables of Araujo and Feijó (2013) from answers with their sums', () => {
  const [casual, hardcore, together] = surveyTables(
    scoreSurvey([
      ...withSums('hardcore', 'fixed', 16, [285, 85, 1756, 859, 477, 511, 566, 558]),
      ...withSums('hardcore', 'adaptive', 16, [281, 74, 1775, 866, 478, 529, 592, 558]),
      ...withSums('casual', 'adaptive', 18, [311, 73, 1869, 923, 483, 550, 637, 639]),
      ...withSums('casual', 'fixed', 18, [336, 68, 1870, 910, 489, 546, 650, 637]),
    ]),
  );
  expect(hardcore.rows.map((row) => [0, 1, 2, 4, 5, 7].map((column) => row[column]).join(' '))).toEqual([
    'Enjoyment 281 5.8542 285 5.9375 -1.40%',
    'Frustration 74 2.3125 85 2.6563 -12.94%',
    'CEGE 2925 5.5398 2880 5.4545 1.56%',
    'Puppetry 1775 5.2827 1756 5.2262 1.08%',
    'Video-game 1150 5.9896 1124 5.8542 2.31%',
    'Control 866 6.0139 859 5.9653 0.81%',
    'Facilitators 478 4.9792 477 4.9688 0.21%',
    'Ownership 529 4.7232 511 4.5625 3.52%',
    'Environment 592 6.1667 566 5.8958 4.59%',
    'Game-play 558 5.8125 558 5.8125 0.00%',
  ]);
  expect(casual.rows.map((row) => row[7]).join(' ')).toBe(
    '-7.44% 7.35% -0.38% -0.05% -0.85% 1.43% -1.23% 0.73% -2.00% 0.31%',
  );
  expect(together.title).toBe('All players: 1 is adaptive (34 players), 2 is fixed (34 players)');
});

describe.each(Object.entries(reference))('agrees with SciPy on %s', async (name, expected) => {
  const responses = await readResponses(join(import.meta.dirname, 'answers.csv'), {
    onBadRow: expect.unreachable,
  });
  const scoreOf = (given) => {
    const [{ scales, comparison }] = scoreSurvey(given).segments[0].versions;
    return Object.assign({}, ...[...scales, ...comparison].filter(({ scale }) => scale === name));
  };
  const near = (value) => expect.closeTo(value, 10);

  it('when everybody played both versions', () => {
    expect(scoreOf(responses)).toMatchObject({
      mean: near(expected.mean),
      missing: expected.missing,
      alpha: near(expected.alpha),
      pairs: 14,
      t: { p: near(expected.t) },
      pApproximate: near(expected.signedRank),
    });
  });

  it('when nobody did', () => {
    const apart = responses.map((response) => ({ ...response, player: response.player + response.version }));
    expect(scoreOf(apart)).toMatchObject({ pairs: 0, t: undefined, p: near(expected.rankSum) });
  });
});

it('counts missing answers, keeps the latest response, and takes a segment from either row', () => {
  const scores = scoreSurvey([
    { player: 'p', version: 'Adaptive', segment: 'Casual', answers: all(6).with(0, null), receivedAt: 2 },
    { player: 'p', version: 'adaptive', segment: 'casual', answers: all(1), receivedAt: 1 },
    { player: 'p', version: 'fixed', answers: all(null), receivedAt: 3 },
  ]);
  expect(scores).toMatchObject({
    responses: 2,
    replaced: 1,
    missing: 39,
    segments: [{ segment: 'casual', players: 1 }],
  });
  expect(surveyTables(scores)[0].rows[0].join(' ')).toBe('Enjoyment 12 6.0000 – 0 – – – 0 0 – – – 1 / 3');
});

it("keeps players' text as text in the report, and bounds its tables", () => {
  const entries = from(1, 30).map((n) => ({
    player: `${n}`,
    segment: `<b>${n}`,
    version: 'v',
    answers: all(4),
  }));
  const { source } = surveySection(entries);
  expect(source).not.toContain('<b>');
  expect(source.match(/<table>/g)).toHaveLength(20);
  expect(source).toContain('All players: v (30 players)');
  expect(surveySection([])).toBeUndefined();
});

describe('one player', () => {
  const arm = (version, low) =>
    from(1, 20).map((n) => ({
      player: `${version}${n}`,
      version,
      answers: all(low + (n % 3)),
      receivedAt: n,
    }));
  const study = [...arm('a', 5), ...arm('b', 2)];
  const guest = (fields) => ({ player: 'guest', answers: all(1), receivedAt: 99, ...fields });
  const everybody = (responses) => scoreSurvey(responses).segments.at(-1);

  it('who answered about both versions does not put the others out of the test', () => {
    const [test] = everybody([...study, guest({ player: 'a1', version: 'b' })]).versions[0].comparison;
    expect(test).toMatchObject({ pairs: 1, unpaired: 39, t: undefined });
    expect(test.pAdjusted).toBeLessThan(0.001);
  });

  it.each(['zzz', 'fixed'])('cannot make up the baseline "%s", or be tested alone', (version) => {
    const responses = [...study, guest({ version })];
    expect(scoreSurvey(responses).baseline).toBe('b');
    expect(everybody(responses).versions[2].comparison[0].p).toBeUndefined();
  });

  it('counts once, however many segments they name', () => {
    const { players, versions } = everybody([
      ...study,
      ...from(1, 50).map((n) => guest({ version: 'a', segment: `${n}` })),
    ]);
    expect([players, versions[0].players]).toEqual([41, 21]);
  });
});
