import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClassicLevel } from 'classic-level';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRuntime } from '../../lib/local/runtime.ts';
import { Storage } from '../../lib/local/storage.ts';
import { callerFor } from '../support/caller.ts';
import { temporaryFolder } from './fixture.ts';

/** A slow disk that notes each batch. A power cut keeps those up to the last sync that has ended, `synced`. */
function watchDisk() {
  const disk = { batches: [], synced: 0 };
  const { batch } = ClassicLevel.prototype;
  const spy = vi.spyOn(ClassicLevel.prototype, 'batch').mockImplementation(async function (changes, options) {
    await sleep(2);
    await batch.call(this, changes);
    disk.batches.push(changes);
    if (options?.sync) disk.synced = disk.batches.length;
  });
  onTestFinished(() => spy.mockRestore());
  return disk;
}

async function start(data) {
  const runtime = await startRuntime({ data });
  onTestFinished(() => runtime.stop());
  return { ...runtime, game: callerFor(runtime, 'game', runtime.adminKey) };
}

test('a power cut loses nothing that was acknowledged, and counts nothing twice', {
  timeout: 120_000,
}, async () => {
  const disk = watchDisk();
  const data = temporaryFolder();
  const first = await start(data);
  await first.game.put({ desiredWinRate: 0.8 });
  await first.game.post('/levels', { levels: [{ id: 'a' }] });
  const { key } = await first.game.post('/keys', { role: 'public' });
  const { player, recoveryCode } = await first.game.withKey(key).post('/guests', {});

  const acknowledged = [];
  const cuts = [];
  const play = async (who) => {
    for (let count = 0; count < 8; count++) {
      const id = `${who} ${count}`;
      await first.game.post('/outcomes', { outcomes: [{ id, player: who, level: 'a', result: 'win' }] });
      acknowledged.push(id);
      if (acknowledged.length % 12 === 0) cuts.push({ kept: disk.synced, promised: [...acknowledged] });
    }
  };
  await Promise.all([player, 'p', 'q'].map(play));
  await first.stop();

  for (const { kept, promised } of cuts) {
    const survivor = temporaryFolder();
    copyFileSync(join(data, 'admin-key'), join(survivor, 'admin-key'));
    const database = new ClassicLevel(join(survivor, 'database'));
    await database.batch(disk.batches.slice(0, kept).flat());
    await database.close();

    const { game, drained, stop } = await start(survivor);
    await drained();
    expect(await game.get('')).toMatchObject({ desiredWinRate: 0.8 });
    expect(await game.withKey(key).post('/guests/tokens', { recoveryCode })).toMatchObject({ player });
    const players = await game.all('/players');
    const logs = await Promise.all(players.map(({ id }) => game.all('/outcomes', { player: id })));
    expect(logs.flat().map(({ id }) => id)).toEqual(expect.arrayContaining(promised));
    expect(players.map(({ wins }) => wins)).toEqual(logs.map((log) => log.length));
    expect(await game.get('/levels', { id: 'a' })).toMatchObject({ wins: logs.flat().length });
    await stop();
  }
  expect(cuts).toHaveLength(2);
});

test('changes that are staged during a sync share the next one', async () => {
  const disk = watchDisk();
  const storage = await Storage.open(temporaryFolder());
  const shelf = storage.shelf('numbers');
  for (let number = 0; number < 100; number++) {
    shelf.put(String(number), number);
    await null;
  }
  await storage.close();
  expect(disk.batches.flat()).toHaveLength(100);
  expect(disk.synced).toBe(2);
});
