import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { winRateChart } from '../../../lib/analysis/report/curves.ts';
import { findingsOf } from '../../../lib/analysis/report/findings.ts';
import { html } from '../../../lib/analysis/report/markup.ts';
import { analyseStudy } from '../../../lib/analysis/report/study.ts';
import { writeReport } from '../../../lib/analysis/report/write.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { freshPath } from '../files.ts';

vi.setConfig({ testTimeout: 60_000 });

const HOUR = 3_600_000;
const recorded = (player, arm, result, hour, levelRating, ratingAfter, more = {}) => ({
  player,
  arm,
  result,
  time: hour * HOUR,
  level: `level ${levelRating}`,
  levelRating,
  ratingAfter,
  forecast: 0.5,
  seconds: 10,
  ...more,
});
const OUTCOMES = [
  recorded('old', undefined, 'win', 0, 2000, 1700),
  recorded('ann', 'a', 'win', 130, 1400, 1600, { segment: 'new' }),
  recorded('ann', 'a', 'skip', 100.1, 1900, 1600),
  recorded('ann', 'a', 'loss', 100, 1800, 1550),
  recorded('ann', 'a', 'win', 130.2, 1200, 1560),
  recorded('old', 'b', 'loss', 110, 1800, 1650),
  recorded('bob', 'b', 'done', 270, 1400, 1500),
];
const enrolments = [
  [
    { player: 'cy', arm: 'b', enrolledAt: 100 * HOUR, finished: false },
    { player: 'ann', arm: 'a', finished: true },
  ],
];
const analyse = (options = {}, game = {}) =>
  analyseStudy({ outcomes: [OUTCOMES], enrolments }, options, game);
const byId = ({ arms }) =>
  Object.fromEntries(arms.flatMap(({ players }) => players.map((player) => [player.participant.id, player])));

test('measures each player by what was recorded in the experiment', async () => {
  const study = await analyse();
  expect(byId(study)).toMatchObject({
    ann: {
      seconds: 40,
      attempted: 3,
      completed: 2,
      highestCompleted: 1400,
      peakRating: 1600,
      visits: 2,
      returnedDay1: true,
      returnedDay7: false,
    },
    old: {
      seconds: 10,
      attempted: 1,
      completed: 0,
      highestCompleted: undefined,
      peakRating: 1700,
      returnedDay7: undefined,
    },
    bob: { attempted: 1, completed: 0, returned: false, returnedDay1: undefined },
    cy: { seconds: 0, attempted: 0, peakRating: 1500, started: false, returnedDay1: false },
  });
  expect([...study.arms[0].completedRatings]).toEqual([1200, 1400]);
  expect(study.scores.logLoss).toBeCloseTo(Math.LN2, 12);
  expect(study.segments.map(({ segment, players }) => [segment, players])).toEqual([
    ['', 3],
    ['new', 1],
  ]);
  expect(findingsOf(study).warnings).toEqual([expect.stringContaining('1 outcome with no arm')]);
});

test.each([
  [{}, [[], []]],
  [
    { joinedAfter: 100 * HOUR, minCompleted: 1 },
    [
      [0, 0],
      [1, 2],
    ],
  ],
  [{ minAttempted: 1 }, [[0], [1]]],
  [{ finishedOnly: true }, [[0], [3]]],
  [{ finishedOnly: true, finishLevel: 'level 1400' }, [[0], [2]]],
])('counts the exclusions of %j in each arm', async (options, excluded) => {
  const { arms, measures, sampleRatio } = await analyse(options);
  expect(arms.map((arm) => arm.excluded)).toEqual(excluded);
  expect(measures[0].arms.map(({ n }) => n)).toEqual(arms.map(({ included }) => included));
  // 1 against 3, whoever is excluded.
  expect(sampleRatio.statistic).toBe(1);
});

test('leaves out tutorial levels', async () => {
  const study = await analyse({}, { settings: resolveSettings({ tutorial: ['level 1400'] }) });
  expect(byId(study).ann).toMatchObject({ seconds: 30, completed: 1, highestCompleted: 1200 });
});

test('takes arms from enrolments when the log names none, from the time of enrolment', async () => {
  const outcomes = [OUTCOMES.map((outcome) => ({ ...outcome, arm: undefined }))];
  const study = await analyseStudy({
    outcomes,
    enrolments: [[{ player: 'old', arm: 'b', enrolledAt: HOUR }]],
  });
  expect(byId(study)).toEqual({ old: expect.objectContaining({ attempted: 1, completed: 0 }) });
  expect(study.oddities).toMatchObject({ playersWithoutArm: 2, outcomesOutside: 6 });
});

test("replays a log that has no ratings, against the catalogue's frozen levels", async () => {
  const outcomes = [['ann', 'bob'].map((player) => ({ player, level: 'a', result: 'win' }))];
  const game = { settings: resolveSettings({ preset: 'paradox' }), catalogue: [{ id: 'a', rating: 1500 }] };
  // Glicko-2 after one win between two newcomers.
  const expected = {
    highestCompleted: 1500,
    peakRating: expect.closeTo(1662.31, 1),
    seconds: undefined,
    visits: undefined,
  };
  expect(byId(await analyseStudy({ outcomes }, {}, game))).toMatchObject({ ann: expected, bob: expected });
});

test('checks the sample ratio against the planned weights', async () => {
  const enrolments = [
    Array.from({ length: 400 }, (_, index) => ({ player: `${index}`, arm: index < 100 ? 'a' : 'b' })),
  ];
  const warnings = async (weights) =>
    findingsOf(await analyseStudy({ outcomes: [], enrolments, weights })).warnings;
  expect(await warnings()).toEqual([expect.stringContaining('(100 and 300) do not fit an equal split')]);
  expect(
    await warnings(
      new Map([
        ['a', 1],
        ['b', 3],
      ]),
    ),
  ).toEqual([]);
  await expect(warnings(new Map([['a', 1]]))).rejects.toThrow('none for the arm "b"');
});

test('adds sections to the page, before the methods', async () => {
  const sections = [{ title: 'Q & A', body: html`<p>${'<i>'}</p>` }];
  const { files } = await writeReport(await analyse(), freshPath(), { title: 'Trial', sections });
  expect(readFileSync(files.page, 'utf8')).toMatch(/Q &#38; A<\/h2>\n<p>&#60;i&#62;<\/p>.*<h2>Methods/s);
});

test('draws the desired win rate of each arm that aims at one', async () => {
  const arms = [
    { name: 'easy', settings: { desiredWinRate: 0.9 } },
    { name: 'hard', settings: { desiredWinRate: 0.3 } },
    { name: 'random', settings: { policy: 'random' } },
  ];
  const outcomes = arms.map(({ name }) =>
    Array.from({ length: 30 }, () => recorded(name, name, 'win', 0, 1400, 1500)),
  );
  const settings = resolveSettings({ experiment: { name: 'e', arms } });
  const { source } = winRateChart(await analyseStudy({ outcomes }, {}, { settings }), 640);
  // The plot runs from 100% at 30 px down to 0% at 258 px.
  const rates = Array.from(
    source.matchAll(/"Desired win rate".*? d="M[\d.]+,([\d.]+)/g),
    ([, y]) => (258 - y) / 228,
  );
  expect(rates).toEqual([expect.closeTo(0.9), expect.closeTo(0.3)]);
});
