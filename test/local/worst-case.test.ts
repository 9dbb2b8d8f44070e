import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect, it, onTestFinished } from 'vitest';
import { Instance } from '../../lib/local/lambda/instance.ts';
import { run } from '../cli/run.ts';
import { useService } from '../support/service.ts';

let ratingMayGoOn;
const service = useService({
  worstCase: 1,
  async intercept({ function: name }, proceed) {
    if (name === 'rate-players') await ratingMayGoOn;
    return proceed();
  },
});

it('shows a write to a strong read at once, and to an eventual one late', async () => {
  const { aws, drained } = service.runtime;
  const [table, Key] = [new DynamoDB(aws), { pk: { S: 'a' }, sk: { S: 'b' } }];
  const finds = async (ConsistentRead) =>
    'Item' in (await table.getItem({ TableName: aws.table, Key, ConsistentRead }));
  await table.putItem({ TableName: aws.table, Item: Key });
  expect([await finds(false), await finds(true)]).toEqual([false, true]);
  await drained();
  expect(await finds(false)).toBe(true);
});

it('offers a level straight after the first ones were added', async () => {
  const game = await service.newGame({}, [{ id: 'a' }]);
  expect((await game.post('/next', { player: 'p' })).levels).toMatchObject([{ id: 'a' }]);
});

it('has void wait for outcomes that the counts do not show yet', async () => {
  const game = await service.newGame({}, [{ id: 'a' }]);
  await game.drained();
  ratingMayGoOn = sleep(700);
  await game.post('/outcomes', { outcomes: [{ id: '1', player: 'p', level: 'a', result: 'win' }] });
  const { url, adminKey } = service.runtime;
  const { stdout } = await run('void', '--url', url, '--key', adminKey, '--game', game.name, '--player', 'p');
  expect(stdout).toContain('Voided 1.');
});

it('freezes an instance between invocations, with its timers and its clock', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'levelmatch-frozen-'));
  writeFileSync(
    join(folder, 'index.mjs'),
    `let firing;
    export async function handler() {
      const firedAt = await firing;
      firing = new Promise((resolve) => setTimeout(() => resolve(Date.now()), 1));
      return { firedAt, uncounted: Date.now() - performance.now() };
    }`,
  );
  const instance = new Instance(join(folder, 'index.mjs'), {}, () => {}, true);
  onTestFinished(() => instance.stop().then(() => rmSync(folder, { recursive: true })));
  const invoke = async () => JSON.parse(await instance.invoke('{}', {}, 10_000));
  const first = await invoke();
  await sleep(200);
  const thawedAt = Date.now();
  const second = await invoke();
  expect(second.firedAt).toBeGreaterThanOrEqual(thawedAt);
  expect(second.uncounted - first.uncounted).toBeGreaterThan(20);
});
