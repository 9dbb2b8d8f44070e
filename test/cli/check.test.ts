import { expect, it } from 'vitest';
import { AwsError } from '../../lib/local/runtime.ts';
import { callerFor, useService } from '../support/service.ts';
import { run } from './run.ts';

let broken;
/** What `rate-players` has sent on for `rate-levels`. */
const evidence = [];
const games = new Set();
const service = useService({
  throttled: true,
  monthlyBudget: 20,
  intercept({ function: name, input }, proceed) {
    if (input.Item?.pk.S.startsWith('game#')) games.add(input.Item.pk.S.slice('game#'.length));
    if (name === 'rate-players')
      evidence.push(...(input.Entries ?? []).map(({ MessageBody }) => JSON.parse(MessageBody)));
    if (name === broken) throw new AwsError('AccessDeniedException', 'by the test');
    return proceed();
  },
});
const check = (...args) =>
  run('check', '--url', service.runtime.url, '--key', service.runtime.adminKey, ...args);

async function expectNoGameLeft() {
  expect(games.size).toBeGreaterThan(0);
  for (const name of games) {
    expect((await callerFor(service.runtime, name, service.runtime.adminKey).call('GET', '')).status).toBe(
      404,
    );
  }
}

it('passes a working service, under the limits of a deployed one', async () => {
  expect(await check()).toMatchObject({ code: 0, stdout: expect.stringMatching(/count it once.*works\.$/s) });
  // A lone record could have taken the quiet game's shortcut.
  expect(evidence[0].records).toHaveLength(2);
  await expectNoGameLeft();
});

it('names a wrong key', async () => {
  expect(await check('--key', 'wrong')).toMatchObject({
    code: 1,
    stderr: [expect.stringContaining('could not create a game: the key was refused')],
  });
});

it.each([
  ['rate-levels', 'rate the level'],
  ['rate-players', 'rate the player'],
])('names %s if it does not work, and still cleans up', async (consumer, step) => {
  broken = consumer;
  const { code, stdout } = await check('--timeout', '0.5', '--json');
  const { ok, steps } = JSON.parse(stdout);
  expect([code, ok]).toEqual([1, false]);
  expect(steps.filter(({ error }) => error)).toMatchObject([
    { name: step, error: expect.stringContaining(consumer) },
  ]);
  await expectNoGameLeft();
});
