import assert from 'node:assert/strict';
import type { Engine, NextRequest, SettingsInput } from '../../lib/index.ts';
import { Population } from '../support/population.ts';
import { applyWave, createEngine, ratePeriod, resumeWaves } from './built.ts';
import { components, EXPERIMENT, SCIENCE, tasks, traits } from './inputs.ts';
import type { Feature } from './stage.ts';

const through = 'library';
const SKILLS = 20;

function engineWith({ levels }: Population, settings?: SettingsInput): Engine {
  const engine = createEngine(settings);
  engine.addLevels(
    levels.map((id, index) => ({ id, skills: settings?.skillChain && [`s${index % SKILLS}`] })),
  );
  return engine;
}

/** Players ask for a level and play it. They grow with the plays, at twenty each. */
function plays(name: string, settings?: SettingsInput, ask?: Partial<NextRequest>): Feature {
  return {
    name,
    through,
    size: 1000,
    unit: 'plays',
    prepare(size) {
      const population = new Population(Math.ceil(size / 20));
      const engine = engineWith(population, settings);
      return () => {
        for (let play = 0; play < size; play++) {
          const player = population.nextPlayer();
          engine.record(population.play(player, engine.next({ ...ask, player }).levels[0]?.id));
        }
      };
    },
  };
}

export const LIBRARY_FEATURES: Feature[] = [
  {
    name: '`addLevels`',
    through,
    size: 5000,
    unit: 'levels',
    prepare(size) {
      const population = new Population(1, size);
      return () => engineWith(population);
    },
  },
  {
    name: '`record`',
    through,
    size: 10_000,
    unit: 'outcomes',
    prepare(size, { population }) {
      const [engine, outcomes] = [engineWith(population), population.plays(size)];
      return () => outcomes.map(engine.record);
    },
  },
  {
    name: '`record` with components',
    through,
    size: 10_000,
    unit: 'outcomes',
    prepare(size, { population }) {
      const engine = engineWith(population);
      const outcomes = population.plays(size).map((play) => ({ ...play, components: components() }));
      return () => outcomes.map(engine.record);
    },
  },
  plays('`next`, then `record`'),
  plays('`next` with `choices`, then `record`', {}, { choices: true }),
  plays('`next` on a skill chain, then `record`', {
    preset: 'foldit',
    skillChain: Object.fromEntries(
      Array.from({ length: SKILLS }, (_, n) => [`s${n}`, n > 0 ? [`s${n - 1}`] : []]),
    ),
  }),
  plays('`next` in an experiment, with enrolment, then `record`', EXPERIMENT),
  {
    name: '`next`, then `record`, on tasks that retire',
    through,
    size: 1000,
    unit: 'tasks',
    prepare(size, { population }) {
      const engine = createEngine(SCIENCE);
      engine.addLevels(tasks(size));
      return () => {
        for (const play of population.plays(size)) {
          const [offer] = engine.next({ player: play.player }).levels;
          assert(offer);
          engine.record({ ...play, level: offer.id, result: 'done' });
        }
      };
    },
  },
  {
    name: '`predict`',
    through,
    size: 10_000,
    unit: 'pairs',
    prepare(size, { population }) {
      const [engine, outcomes] = [engineWith(population), population.plays(size)];
      for (const play of population.plays(1000)) engine.record(play);
      return () => outcomes.map(({ player, level }) => engine.predict(player, level));
    },
  },
  {
    name: '`player`, `level`, `players` and `levels`',
    through,
    size: 2000,
    unit: 'of each',
    prepare(size) {
      const population = new Population(size, size);
      const engine = engineWith(population);
      for (const play of population.plays(size)) engine.record(play);
      return () => [
        engine.players().map(({ id }) => engine.player(id)),
        engine.levels().map(({ id }) => engine.level(id)),
      ];
    },
  },
  {
    name: '`grade`',
    through,
    size: 5000,
    unit: 'grades',
    prepare(size, { population }) {
      const [engine, outcomes] = [engineWith(population), population.plays(size)];
      for (const play of outcomes) engine.record({ ...play, result: 'done' });
      return () => outcomes.map(({ player, id, result }) => engine.grade({ player, id, result }));
    },
  },
  {
    name: '`ratePeriod`',
    through,
    size: 100_000,
    unit: 'periods',
    prepare(size) {
      const periods = Array.from({ length: size }, () => [
        {
          opponent: { rating: 1000 + 1000 * Math.random(), deviation: 100 },
          score: Math.round(Math.random()),
        },
      ]);
      const newcomer = { rating: 1500, deviation: 350, volatility: 0.06 };
      return () => periods.reduce((rating, matches) => ratePeriod(rating, matches, 0.5), newcomer);
    },
  },
  {
    name: '`resumeWaves`, then `applyWave`',
    through,
    size: 5000,
    unit: 'waves',
    prepare(size) {
      const [rules, waves] = [createEngine().settings, Array.from({ length: size }, traits)];
      return () => waves.reduce((state, wave) => applyWave(rules, state, wave), resumeWaves(rules));
    },
  },
];
