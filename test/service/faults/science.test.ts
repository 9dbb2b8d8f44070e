import { afterEach, expect, it, vi } from 'vitest';

import { dawdle, insist, rebuild } from './operator.ts';
import { play } from './play.ts';
import { World } from './world.ts';

const sabotage = vi.hoisted(() => ({ batches: 0, forgetsGrades: false }));

vi.mock('../../../lib/operator/sleep.ts', () => ({ sleep: async () => {} }));
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }));
// Every other batch is taken for one of a quiet game, so that both ways to a level meet every fault.
vi.mock('../../../lib/service/play/quiet-game.ts', () => ({
  watchForQuiet: () => () => {
    const quiet = sabotage.batches++ % 2 === 0;
    return (records, direct, queued) =>
      quiet && records.length === 1 ? direct(records[0]).catch(queued) : queued();
  },
}));
vi.mock('../../../lib/service/science/grading.ts', async (original) => {
  const grading = await original();
  const sendGrades = (...given) =>
    grading
      .sendGrades(...given)
      .catch((error) => (sabotage.forgetsGrades ? undefined : Promise.reject(error)));
  return { ...grading, sendGrades };
});

const SCHEDULES = Number(process.env.LEVELMATCH_SCHEDULES ?? 20);
const PLAYERS = ['a', 'b', 'c', 'd', 'e'];
/** All agree on the first task. The second is split, and an expert decides it at some point. */
const answerOf = (player, level) => (level === 'split' && player < 'c' ? 'no' : 'yes');

afterEach(() => {
  sabotage.forgetsGrades = false;
});

async function runSchedule(seed) {
  const world = new World(seed);
  sabotage.batches = 0;
  const pools = { default: { consensus: { labels: ['yes', 'no'], minAnswers: 5, confidence: 0.8 } } };
  await world.run(world.request('PUT', '', { pools }));
  await world.run(
    world.request('POST', '/levels', {
      levels: [{ id: 'clear' }, { id: 'split' }, { id: 'gold', gold: 'yes' }],
    }),
  );

  world.faulty = true;
  const answer = (player) =>
    ['split', 'gold', 'split', 'clear'].map((level, index) => ({
      id: String(index),
      player,
      level,
      result: 'done',
      answer: answerOf(player, level),
    }));
  const decide = async () => {
    await dawdle(world, 30);
    await insist(world, 'POST', '/decisions', { decisions: [{ level: 'split', answer: 'yes' }] });
    if (seed % 3 === 0) await rebuild(world);
  };
  await world.run(Promise.all([decide(), ...PLAYERS.map((player) => play(world, answer(player)))]));
  await world.finish();

  expect(Object.values(world.queues).flat()).toEqual([]);
  const read = async (route) => (await world.run(world.request('GET', route))).body;
  expect(await read('/levels?id=clear')).toMatchObject({
    done: 5,
    wins: 5,
    losses: 0,
    consensus: { state: 'agreed', answer: 'yes', answers: 5 },
  });
  expect(await read('/levels?id=split')).toMatchObject({
    done: 10,
    results: 5,
    wins: 3,
    losses: 2,
    consensus: { state: 'decided', answer: 'yes' },
  });
  expect(await read('/levels?id=gold')).toMatchObject({ wins: 5, retired: false });
  for (const level of ['clear', 'split'])
    expect((await read(`/answers?level=${level}`)).items.map(({ player }) => player).sort()).toEqual(PLAYERS);
  for (const player of PLAYERS)
    expect(await read(`/players?id=${player}`)).toMatchObject(
      player < 'c' ? { wins: 2, losses: 1 } : { wins: 3, losses: 0 },
    );
}

it('counts each volunteer once and grades each answer once, under every kind of fault', {
  timeout: 0,
}, async () => {
  for (let seed = 1; seed <= SCHEDULES; seed++) {
    await runSchedule(seed).catch((cause) => {
      throw new Error(`Schedule ${seed} went wrong`, { cause });
    });
  }
});

it('goes wrong in some schedule if an answer is acknowledged before its grades are sent', {
  timeout: 0,
}, async () => {
  sabotage.forgetsGrades = true;
  const runAll = async () => {
    for (let seed = 1; seed <= 400; seed++) await runSchedule(seed);
  };
  await expect(runAll()).rejects.toHaveProperty('name', 'AssertionError');
});
