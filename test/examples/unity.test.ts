import { execFile, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { newPublicGame } from '../support/guests.ts';
import { useService } from '../support/service.ts';

const run = promisify(execFile);
/** From Debian's libnewtonsoft-json5.0-cil. */
const JSON_LIBRARY = '/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll';
const hasMono = existsSync(JSON_LIBRARY) && spawnSync('mcs', ['--version']).status === 0;

describe.skipIf(!hasMono)('the Unity client, under Mono', () => {
  const service = useService();
  let folder;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'levelmatch-unity-'));
    copyFileSync(JSON_LIBRARY, join(folder, 'Newtonsoft.Json.dll'));
    const sources = ['examples/Levelmatch.cs', 'test/examples/Driver.cs'];
    await run('mcs', [
      '-warnaserror',
      `-r:${JSON_LIBRARY}`,
      `-out:${join(folder, 'Driver.exe')}`,
      ...sources,
    ]);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  async function setUp(settings, suffix = '') {
    const setup = await newPublicGame(service, settings);
    const save = join(folder, setup.game.name) + suffix;
    async function launch(...commands) {
      const args = [join(folder, 'Driver.exe'), service.runtime.url, setup.game.name, setup.key, save];
      return JSON.parse((await run('mono', [...args, ...commands])).stdout);
    }
    return { ...setup, save, launch };
  }

  it('plays, renews its token, and recovers on another device', async () => {
    const { launch, save, logOf } = await setUp();
    const { player, code, rating } = await launch('play');
    expect(Number(rating)).toBeGreaterThan(1500);
    writeFileSync(save, readFileSync(save, 'utf8').replace(/"token":"[^"]+"/, '"token":"no.longer.good"'));
    expect(await launch('play')).toMatchObject({ player, events: [] });
    rmSync(save);
    expect(await launch(`recover ${code}`, 'play')).toMatchObject({ player, events: [] });
    expect(await logOf(player)).toHaveLength(3);
  });

  it('keeps its outbox through restarts and lost replies, and drops only what is rejected', async () => {
    const { launch, logOf } = await setUp();
    const ids = ['2027-01-01T00:00:00+01:00', ...Array.from({ length: 110 }, (_, index) => `o${index}`)];
    const reports = ['report bad unknown', ...ids.map((id) => `report ${id} a`)];
    expect(await launch('next', 'offline', ...reports, 'next')).toMatchObject({
      pending: 112,
      events: ['failed 0'],
    });
    expect(await launch('lossy', 'next')).toMatchObject({ pending: 112 });
    const { player, ...last } = await launch('tick');
    expect(last).toMatchObject({ pending: 0, events: ['rejected bad'] });
    expect(await logOf(player)).toEqual(ids);
  });

  it('keeps what is over the daily cap, and waits as it is told', async () => {
    const { launch } = await setUp({ guestOutcomesPerDay: 1 });
    const result = await launch('play', 'report over a', 'next', 'tick', 'tick');
    expect(result).toMatchObject({ pending: 1, events: ['failed 429'], requests: 4 });
  });

  it('no longer counts what fitted under the daily cap, and stays the same guest when banned', async () => {
    const { launch } = await setUp({ guestOutcomesPerDay: 2 });
    const { player, pending } = await launch('report 1 a', 'report 2 a', 'report 3 a', 'next');
    expect(pending).toBe(1);
    expect(await launch('banned', 'next')).toMatchObject({
      player,
      pending: 0,
      events: ['rejected 3', 'failed 403'],
    });
  });

  it('can consent to an experiment', async () => {
    const { launch } = await setUp({
      experiment: { name: 'e', requireConsent: true, arms: [{ name: 'only' }] },
    });
    expect((await launch('consent')).next.experiment).toEqual({ name: 'e', arm: 'only' });
  });

  it('forgets a guest that was erased', async () => {
    const { game, launch } = await setUp();
    const { player } = await launch('next');
    await game.call('DELETE', `/players?id=${player}`);
    expect(await launch('report late a', 'next')).toMatchObject({
      player: null,
      events: ['rejected late', 'failed 410'],
    });
  });

  describe.each([
    ['a plain IHost', ''],
    ['a FileStore', '/'],
  ])('with two copies on %s', (_, suffix) => {
    it("keeps both copies' unsent outcomes, in order", async () => {
      const { launch, logOf } = await setUp({}, suffix);
      await launch('report 1 a', 'switch', 'report 2 a', 'switch', 'report 3 a');
      expect(await logOf((await launch('tick')).player)).toEqual(['1', '2', '3']);
    });

    it('does not bring back what the other has sent', async () => {
      const { launch } = await setUp({}, suffix);
      await launch('report 1 a', 'switch', 'next', 'switch', 'report 2 a');
      expect(await launch()).toMatchObject({ pending: 1 });
    });

    it('plays as one guest when both start without one', async () => {
      const { launch, logOf } = await setUp({}, suffix);
      await launch('overtake', 'play');
      expect(await logOf((await launch()).player)).toHaveLength(2);
    });
  });

  it('loses nothing when two processes save at once', async () => {
    const { launch } = await setUp({}, '/');
    const reports = (copy) => Array.from({ length: 60 }, (_, index) => `report ${copy}${index} a`);
    const [x, y] = [join(folder, 'x'), join(folder, 'y')];
    await Promise.all([launch(`wait ${x} ${y}`, ...reports('x')), launch(`wait ${y} ${x}`, ...reports('y'))]);
    expect(await launch()).toMatchObject({ pending: 120 });
  });

  it('saves later what it could not save at first', async () => {
    const { launch } = await setUp();
    await launch('full', 'report 1 a', 'full', 'switch', 'report 2 a', 'switch', 'report 3 a');
    expect(await launch()).toMatchObject({ pending: 3 });
  });

  it('sends an outbox that the first release saved', async () => {
    const { launch, save, door, logOf } = await setUp();
    const guest = await door.post('/guests', {});
    const outcome = (id) => ({ id, level: 'a', result: 'win', time: Date.now() });
    writeFileSync(save, JSON.stringify({ guest, waiting: [outcome('1'), outcome('2')], accepted: [] }));
    await launch('tick');
    expect(await logOf(guest.player)).toEqual(['1', '2']);
  });

  it('gives an answer the result "done", and tells of each verdict once', async () => {
    const { launch, save } = await setUp();
    const verdicts = JSON.stringify([{ id: 'g', result: 'win', gold: true }]);
    const { events } = await launch('next', `verdicts ${verdicts}`, 'next', 'next', 'answer 1 spiral');
    expect(events).toEqual(['judged g win']);
    expect(JSON.parse(readFileSync(save, 'utf8')).waiting).toMatchObject([
      { answer: 'spiral', result: 'done' },
    ]);
  });

  it.each(['UNITY_STANDALONE', 'UNITY_WEBGL'])('has a Unity part that parses for %s', async (platform) => {
    await expect(
      run('mcs', ['--parse', `-define:UNITY_5_3_OR_NEWER;${platform}`, 'examples/Levelmatch.cs']),
    ).resolves.toMatchObject({ stderr: '' });
  });
});
