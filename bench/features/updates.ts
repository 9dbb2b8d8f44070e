// Matches rated a second in memory. Each looks up a player and a level by id, and updates both.
import glicko2 from 'glicko2-lite';
import * as openskill from 'openskill';
import { rate, UNRATED } from '../baseline/textbook.ts';
import { type Play, Population } from '../support/population.ts';
import { PRESETS, type Preset, printTable, type Suite } from '../support/results.ts';
import { compileRules, createEngine, createLevel, createPlayer, resolveSettings } from './built.ts';

const MATCHES = 100_000;
const ROUNDS = 3;

type Rater = () => (play: Play) => unknown;

function keeping<State>(first: State, match: (player: State, level: State, score: number) => State[]): Rater {
  return () => {
    const [players, levels] = [new Map<string, State>(), new Map<string, State>()];
    return ({ player, level, result }) => {
      const after = match(players.get(player) ?? first, levels.get(level) ?? first, result === 'win' ? 1 : 0);
      players.set(player, after[0] as State);
      levels.set(level, after[1] as State);
    };
  };
}

const PEERS: Record<string, Rater> = {
  '`glicko2-lite`': keeping({ rating: 1500, rd: 350, vol: 0.06 }, (player, level, score) => [
    glicko2(player.rating, player.rd, player.vol, [[level.rating, level.rd, score]]),
    glicko2(level.rating, level.rd, level.vol, [[player.rating, player.rd, 1 - score]]),
  ]),
  '`openskill`': keeping(openskill.rating(), (player, level, score) =>
    openskill.rate([[player], [level]], { rank: [1 - score, score] }).flat(),
  ),
};

const textbook = keeping(UNRATED, (player, level, score) => [
  rate(player, level, score),
  rate(level, player, 1 - score),
]);

/** The model's sums and no more, which is all that the peers do. */
function modelAlone(preset: Preset): Rater {
  const rules = compileRules(resolveSettings({ preset }), 1);
  const { model, terms } = rules;
  const attempt = { level: 'level', skills: [], time: Date.now() };
  const first = {
    player: createPlayer(rules, '').estimate,
    level: createLevel(rules, '', 0).estimate,
  };
  return () => {
    const [players, levels] = [new Map<string, typeof first.player>(), new Map<string, typeof first.level>()];
    return (outcome) => {
      const before = players.get(outcome.player) ?? first.player;
      const against = levels.get(outcome.level) ?? first.level;
      const credit = outcome.result === 'win' ? 1 : 0;
      attempt.level = outcome.level;
      const { estimate, forecast, evidence } = model.ratePlayer(terms, before, against, attempt, credit);
      players.set(outcome.player, estimate);
      levels.set(
        outcome.level,
        model.rateLevel(terms, against, { before, against, forecast, evidence, outcome }, credit),
      );
    };
  };
}

/** The best of a few rounds, by CPU time. */
function perSecond(rater: Rater, plays: readonly Play[]): number {
  const rates = Array.from({ length: ROUNDS }, () => {
    const record = rater();
    const before = process.cpuUsage();
    for (const play of plays) record(play);
    const { user, system } = process.cpuUsage(before);
    return (1e6 * plays.length) / (user + system);
  });
  return Math.max(...rates);
}

export const run: Suite = async (scale) => {
  // Parsed from JSON, as a caller's ids would be: a string that is still in pieces is slow to hash.
  const plays: Play[] = JSON.parse(JSON.stringify(new Population().plays(Math.ceil(MATCHES * scale))));
  const peers = Object.entries(PEERS).map(([name, rater]) => [name, perSecond(rater, plays)] as const);
  const models = PRESETS.map((preset) => perSecond(modelAlone(preset), plays));
  const engines = PRESETS.map((preset) => perSecond(() => createEngine({ preset }).record, plays));
  printTable(
    'The library',
    ['Rater', 'Matches per CPU second'],
    [
      ...peers.map((row) => [...row]),
      ['Textbook Glicko-2', perSecond(textbook, plays)],
      ...models.map((rate, index) => [`The model alone, \`${PRESETS[index]}\``, rate]),
      ...engines.map((rate, index) => [`\`engine.record\`, \`${PRESETS[index]}\``, rate]),
    ],
  );
  const glicko = Number(peers[0]?.[1]);
  return [
    {
      measure: 'The default model alone, against `glicko2-lite`',
      bound: 'at least',
      limit: 1.2,
      unit: '×',
      values: [Number(models[PRESETS.indexOf('default')]) / glicko],
    },
  ];
};
