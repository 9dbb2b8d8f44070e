import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { range } from 'd3-array';
import type { LevelEdit, Outcome, SettingsInput } from '../../lib/index.ts';
import { anyOf, Population } from '../support/population.ts';
import { createEngine } from './built.ts';
import { type Feature, type Stage, times } from './stage.ts';

const LABELS = ['coral', 'sand', 'rock'];
const SETTINGS: SettingsInput = { pools: { science: { consensus: { labels: LABELS } } } };
const GOLD = 20;
const ANSWERS_PER_TASK = 5;

const truthOf = (level: string): string => LABELS[Number(level) % LABELS.length] as string;

/** The gold comes first. */
function catalogue(tasks: number): LevelEdit[] {
  return range(GOLD + tasks).map((index) => ({
    id: String(index),
    pool: 'science',
    gold: index < GOLD ? truthOf(String(index)) : undefined,
  }));
}

function answer(player: string, level: string): Outcome {
  const label = Math.random() < 0.8 ? truthOf(level) : anyOf(LABELS);
  return { id: randomUUID(), player, level, result: 'done', answer: label };
}

function answersTo(tasks: number, population: Population): Outcome[] {
  return range(tasks * ANSWERS_PER_TASK).map((index) =>
    answer(population.nextPlayer(), String(GOLD + Math.floor(index / ANSWERS_PER_TASK))),
  );
}

async function openScience(stage: Stage, tasks: number): Promise<void> {
  await stage.call('PUT', '', SETTINGS);
  await stage.postAll('/levels', 'levels', catalogue(tasks), 50);
}

/** Work on a game whose tasks have all been answered. */
function onAnswered(name: string, work: (stage: Stage, tasks: number) => Promise<unknown>): Feature {
  return {
    name,
    through: 'HTTP',
    size: 10,
    unit: 'tasks',
    async prepare(tasks, stage) {
      await openScience(stage, tasks);
      await stage.postAll('/outcomes', 'outcomes', answersTo(tasks, stage.population));
      return () => work(stage, tasks);
    },
  };
}

export const SCIENCE_FEATURES: Feature[] = [
  {
    name: '`next`, then `record` of an answer, with consensus',
    through: 'library',
    size: 1000,
    unit: 'plays',
    prepare(size, { population }) {
      const engine = createEngine(SETTINGS);
      engine.addLevels(catalogue(size));
      return () => {
        for (let play = 0; play < size; play++) {
          const player = population.nextPlayer();
          engine.record(answer(player, String(engine.next({ player }).levels[0]?.id)));
        }
      };
    },
  },
  {
    name: '`POST /next`, then an answer, with consensus',
    through: 'HTTP',
    size: 20,
    unit: 'plays',
    async prepare(size, stage) {
      await openScience(stage, 1000);
      return () =>
        times(size, async () => {
          const player = stage.population.nextPlayer();
          const { levels } = await stage.call<{ levels: [{ id: string }] }>('POST', '/next', { player });
          await stage.call('POST', '/outcomes', { outcomes: [answer(player, levels[0].id)] });
        });
    },
  },
  {
    name: '`POST /outcomes` with answers, until their tasks are graded',
    through: 'HTTP',
    size: 50,
    unit: 'answers',
    async prepare(size, stage) {
      const tasks = Math.ceil(size / ANSWERS_PER_TASK);
      await openScience(stage, tasks);
      return () => stage.postAll('/outcomes', 'outcomes', answersTo(tasks, stage.population));
    },
  },
  onAnswered('`GET /answers` of each task', (stage, tasks) =>
    times(tasks, async (index) => {
      const { items } = await stage.call<{ items: unknown[] }>('GET', `/answers?level=${GOLD + index}`);
      assert(items.length > 0);
    }),
  ),
  onAnswered('`POST /decisions`', (stage, tasks) =>
    stage.postAll(
      '/decisions',
      'decisions',
      range(GOLD, GOLD + tasks).map((index) => ({ level: String(index), answer: truthOf(String(index)) })),
      20,
    ),
  ),
  onAnswered('`GET /levels?pool=&state=`, `/pools` and `/suspects`', (stage) =>
    Promise.all(
      ['/levels?pool=science&state=agreed', '/pools', '/suspects'].map((route) => stage.call('GET', route)),
    ),
  ),
  {
    name: '`consensus`',
    through: 'command',
    size: 20_000,
    unit: 'answers',
    async prepare(size, stage) {
      const rows = answersTo(Math.ceil(size / ANSWERS_PER_TASK), new Population(Math.ceil(size / 50))).map(
        (given) => `${given.player},${given.level},${given.answer}`,
      );
      const log = await stage.file('answers.csv', ['player,level,answer', ...rows].join('\n'));
      return () => stage.command('consensus', log, '--out', stage.out);
    },
  },
];
