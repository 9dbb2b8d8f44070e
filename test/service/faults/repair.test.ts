import glicko2 from 'glicko2-lite';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { RemoteGame } from '../../../lib/operator/remote-game.ts';
import { voidOutcomes } from '../../../lib/operator/void-outcomes.ts';
import { Table } from '../../../lib/service/platform/table.ts';
import { TombstoneStore } from '../../../lib/service/play/store/tombstones.ts';
import { dawdle, insist, operate, rebuild } from './operator.ts';
import { play } from './play.ts';
import { World } from './world.ts';

vi.mock('../../../lib/operator/sleep.ts', () => ({ sleep: async () => {} }));
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }));

// Every other lone record takes the quiet game's way, so that both ways to a level meet erasures and rebuilds.
vi.mock('../../../lib/service/play/quiet-game.ts', () => ({
  watchForQuiet: () => () => (records, direct, queued) =>
    records.length === 1 && records[0].sequence % 2 === 0 ? direct(records[0]).catch(queued) : queued(),
}));

const SCHEDULES = Number(process.env.LEVELMATCH_SCHEDULES ?? 12);

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** A new game, with a clock that ticks once for each request so that a seed fixes the cut-off too. */
async function createWorld(seed) {
  const world = new World(seed);
  vi.useFakeTimers({ toFake: ['Date'], now: 1_000_000 });
  const request = world.request.bind(world);
  world.request = (...call) => {
    vi.setSystemTime(Date.now() + 1);
    return request(...call);
  };
  await world.run(world.request('PUT', '', { preset: 'paradox' }));
  return world;
}

function draw(world, player, length) {
  const pick = (options) => options[Math.floor(world.random() * options.length)];
  return Array.from({ length }, (_, index) => ({
    id: String(index),
    player,
    level: pick(['x', 'y', 'x', 'y', `${player}${index}`]),
    result: pick(['win', 'win', 'loss', 'loss', 'skip']),
  }));
}

function read({ table }) {
  const open = (type) => table.ofType(type).filter(({ state }) => state);
  const entities = [...open('player'), ...open('level')];
  expect(entities.filter(({ owed }) => owed)).toEqual([]);
  return {
    player: open('player').map(({ state }) => JSON.parse(state.S)),
    level: open('level').map(({ state }) => JSON.parse(state.S).level),
    log: table
      .ofType('outcome')
      .map((item) => ({ ...JSON.parse(item.record?.S ?? '{}'), position: Number(item.position?.N) })),
  };
}

function expectTallies(world, outcomes, ignored = {}) {
  expect(Object.values(world.queues).flat()).toEqual([]);
  const stored = read(world);
  for (const type of ['player', 'level']) {
    for (const { id, tally } of stored[type]) {
      const count = (result) =>
        outcomes.filter((outcome) => outcome[type] === id && outcome.result === result).length;
      expect({ skips: 0, done: 0, ...tally, ...ignored }, `${type} ${id}`).toEqual({
        wins: count('win'),
        losses: count('loss'),
        skips: count('skip'),
        done: 0,
      });
    }
  }
}

/** Compares with the outcomes replayed in order of arrival by a separate Glicko-2 library. */
function expectRatings(world, counts) {
  const { log, ...stored } = read(world);
  const latest = {};
  const ordered = log.filter(({ outcome }) => counts(outcome) && outcome.result !== 'skip');
  for (const record of log.filter(({ outcome }) => counts(outcome)).sort((a, b) => a.sequence - b.sequence)) {
    const { player } = record.outcome;
    latest[player] = Math.max(latest[player] ?? 0, record.receivedAt);
    record.at = latest[player];
  }
  ordered.sort(
    (a, b) => a.at - b.at || a.outcome.player.localeCompare(b.outcome.player) || a.sequence - b.sequence,
  );
  const ratings = {};
  const ratingOf = (id) => ratings[id] ?? { rating: 1500, rd: 350, vol: 0.06 };
  const rate = (self, { rating, rd }, score) =>
    glicko2(self.rating, self.rd, self.vol, [[rating, rd, score]], { tau: 0.5 });
  for (const { player, level, result } of ordered.map(({ outcome }) => outcome)) {
    const [one, other, score] = [ratingOf(player), ratingOf(level), Number(result === 'win')];
    Object.assign(ratings, { [player]: rate(one, other, score), [level]: rate(other, one, 1 - score) });
  }
  for (const { id, estimate } of [...stored.player, ...stored.level]) {
    expect(estimate.rating, id).toBeCloseTo(ratingOf(id).rating, 1);
  }
}

async function generations(seed) {
  const world = await createWorld(seed);
  const junk = draw(world, 'junk', 4);
  await world.run(play(world, junk));
  const clean = ['a', 'b', 'c'].map((player) => draw(world, player, 12));
  const undo = seed % 2 === 0;
  const repair = async () => {
    await operate(world, (game) => voidOutcomes(game, { players: ['junk'] }, {}));
    await rebuild(world);
    if (undo) await rebuild(world, true);
  };
  // In bursts, so that play lasts as long as the repair.
  const playSlowly = async (outcomes) => {
    for (let start = 0; start < outcomes.length; start += 2) {
      await play(world, outcomes.slice(start, start + 2));
      await dawdle(world, 40);
    }
  };
  world.faulty = true;
  await world.run(Promise.all([repair(), ...clean.map(playSlowly)]));
  await world.finish();

  expectTallies(world, [...clean.flat(), ...(undo ? junk : [])]);
  const { log } = read(world);
  expect(new Set(log.map(({ outcome, sequence }) => `${outcome.player} ${sequence}`)).size).toBe(40);
  expect(new Set(log.map(({ outcome, position }) => `${outcome.level} ${position}`)).size).toBe(40);
  await world.run(rebuild(world));
  expectRatings(world, ({ player }) => player !== 'junk');
}

async function erasure(seed) {
  const world = await createWorld(seed);
  const kept = draw(world, 'a', 7);
  // Only the leaver finishes with `done`, and once a level, so a level shows if one counted twice.
  const erased = ['x', 'y', 'z', 'w'].map((level) => ({
    id: level,
    player: 'leaver',
    level,
    result: 'done',
  }));
  const erase = () => dawdle(world, 60).then(() => insist(world, 'DELETE', '/players?id=leaver'));
  const sent = [];
  const marks = [];
  world.tamper.request = (input) => {
    for (const { MessageBody } of input.Entries ?? []) sent.push([input.QueueUrl, MessageBody]);
    if (input.UpdateExpression && JSON.stringify(input).includes('leaver')) marks.push(input);
    return input;
  };
  world.faulty = true;
  await world.run(
    Promise.all([
      play(world, kept),
      play(world, erased, { mayBeErased: true }),
      erase(),
      seed % 3 === 0 && rebuild(world),
    ]),
  );
  // The latest that a write can land is just before the final sweep. A redrive can come at any time.
  if (seed % 2 === 0) for (const mark of marks.slice(-1)) world.table.update(mark);
  await world.finish();
  for (const [queue, body] of sent.filter(([, body]) => body.includes('leaver'))) world.enqueue(queue, body);
  const later = draw(world, 'b', 4);
  await world.run(Promise.all([play(world, later), play(world, erased, { mayBeErased: true })]));

  const items = [...world.table.items.values()];
  const tombstone = items.find((item) => item.erased);
  expect(items.filter(({ pk }) => pk.S === tombstone.pk.S)).toEqual([tombstone]);
  expect(JSON.stringify(items)).not.toContain('leaver');
  expect(read(world).level.filter(({ tally }) => tally.done > 1)).toEqual([]);
  expectTallies(world, [...kept, ...later], { done: 0 });
  await world.run(rebuild(world));
  expectTallies(world, [...kept, ...later]);
}

async function runSchedules(schedule, count) {
  for (let seed = 1; seed <= count; seed++) {
    await schedule(seed).catch((error) => {
      throw Object.assign(error, { message: `Schedule ${seed}: ${error.message}` });
    });
  }
}

it('counts each outcome once across interrupted rebuilds and undos', { timeout: 0 }, () =>
  runSchedules(generations, SCHEDULES / 3),
);

it('keeps a player erased, whatever was in flight', { timeout: 0 }, () => runSchedules(erasure, SCHEDULES));

describe('some schedule goes wrong', () => {
  const goesWrong = (schedule) =>
    expect(runSchedules(schedule, 40)).rejects.toHaveProperty('name', 'AssertionError');

  it('when levels do not look for tombstones', { timeout: 0 }, () => {
    vi.spyOn(TombstoneStore.prototype, 'isErased').mockResolvedValue(false);
    return goesWrong(erasure);
  });

  it('when an erasure leaves the epoch as it was', { timeout: 0 }, () => {
    const { update } = Table.prototype;
    vi.spyOn(Table.prototype, 'update').mockImplementation(async function (key, ...rest) {
      return key.pk.startsWith('erasures#') ? {} : update.call(this, key, ...rest);
    });
    return goesWrong(erasure);
  });

  it('without the final sweep', { timeout: 0 }, () => {
    const { finish } = World.prototype;
    vi.spyOn(World.prototype, 'finish').mockImplementation(async function () {
      this.delayed = { push() {}, splice: () => [] };
      return finish.call(this);
    });
    return goesWrong(erasure);
  });

  it('when catching up leaves out what came after the cut-off', { timeout: 0 }, () => {
    const { postAll } = RemoteGame.prototype;
    vi.spyOn(RemoteGame.prototype, 'postAll').mockImplementation(function (route, items, wrap) {
      return postAll.call(
        this,
        route,
        items.map((item) => (item.entries ? { ...item, entries: [] } : item)),
        wrap,
      );
    });
    return goesWrong(generations);
  });
});

describe('with time for one page in each invocation', () => {
  async function crowdedWorld(logLength) {
    const world = await createWorld(1);
    await world.run(
      Promise.all(Array.from({ length: 60 }, (_, index) => play(world, draw(world, `p${index}`, 1)))),
    );
    await world.run(rebuild(world));
    const { pk } = world.table.ofType('player').find(({ state }) => state.S.includes('"p0"'));
    for (let index = 0; index < logLength; index++) {
      world.table.put({ Item: { pk, sk: { S: `outcome#${index}` }, type: { S: 'outcome' } } });
    }
    world.remainingMs = 0;
    return { world, pk };
  }

  it('erases a long log', { timeout: 0 }, async () => {
    const { world, pk } = await crowdedWorld(1600);
    // The request's own sweep runs out of time too.
    vi.spyOn(TombstoneStore.prototype, 'sweep').mockResolvedValueOnce(false);
    await world.run(insist(world, 'DELETE', '/players?id=p0'));
    expect([...world.table.items.values()].filter((item) => item.pk.S === pk.S)).toHaveLength(1);
  });

  it('deletes a whole game', { timeout: 0 }, async () => {
    const { world } = await crowdedWorld(1600);
    await world.run(insist(world, 'DELETE', '/players?id=p1'));
    await world.run(insist(world, 'DELETE', ''));
    await world.finish();
    const left = [...world.table.items.values()].filter(
      ({ type }) => !['budget', 'migration'].includes(type.S),
    );
    expect(left).toMatchObject([{ type: { S: 'settings' } }]);
  });
});

it("removes a guest's item when the queue finishes their erasure", async () => {
  const world = new World(1);
  const call = async (...request) => (await world.run(world.request(...request))).body;
  await call('PUT', '', {});
  const { key } = await call('POST', '/keys', { role: 'public' });
  const { player } = await call('POST', '/guests', {}, key);
  const { put } = world.table;
  vi.spyOn(world.table, 'put')
    .mockImplementationOnce(() => {
      throw new Error('throttled');
    })
    .mockImplementation(put);
  expect(await call('DELETE', `/players?id=${player}`)).toMatchObject({ status: 503 });
  await world.finish();
  expect(world.table.ofType('guest')).toEqual([]);
});
