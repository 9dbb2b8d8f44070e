import { describe, expect, it } from 'vitest';
import { run } from '../../cli/run.ts';
import { useService } from '../../support/service.ts';

const levels = (from, length, data) =>
  Array.from({ length }, (_, index) => ({ id: `l${from + index}`, data }));
const outcome = { id: '1', player: 'p', level: 'l0', result: 'win' };

function countBudgetWrites(writes) {
  return ({ function: name, input }, proceed) => {
    if (input.Key?.pk.S.startsWith('budget#')) writes.push(name);
    return proceed();
  };
}

describe('with a budget of a fifth of a cent', () => {
  const writes = [];
  const service = useService({ monthlyBudget: 0.002, intercept: countBudgetWrites(writes) });

  it('stops intake with a 429, and leaves status, repair and erasure open', async () => {
    const admin = await service.newGame({}, levels(0, 1));
    const server = admin.withKey((await admin.post('/keys', { role: 'server' })).key);
    await server.post('/outcomes', { outcomes: [outcome] });
    await admin.drained();
    expect(new Set(writes)).toEqual(new Set(['api', 'rate-players', 'rate-levels']));

    // Each request writes 800 KB, at $0.625 for a million KB, so four of them are past the budget.
    let reply;
    let requests = 0;
    do
      reply = await server.call('POST', '/levels', {
        levels: levels(++requests * 50, 50, 'x'.repeat(16_380)),
      });
    while (reply.status === 200 && requests < 5);
    expect(reply).toMatchObject({ status: 429, body: { detail: expect.stringContaining('budget') } });
    expect(reply.headers.get('retry-after')).toBe('900');

    for (const caller of [server, admin]) {
      expect((await caller.call('POST', '/outcomes', { outcomes: [outcome] })).status).toBe(429);
      expect((await caller.call('POST', '/next', { player: 'p' })).status).toBe(429);
    }
    expect((await server.call('GET', '/players')).status).toBe(429);
    expect(await server.get('/status')).toEqual({
      pending: 0,
      deadLetters: 0,
      spending: { game: admin.name, spent: expect.any(Number), guests: 0 },
    });
    const { budget } = await admin.get('/status');
    expect(budget.dollars).toBe(0.002);
    expect(budget.spent).toBeGreaterThanOrEqual(0.002);
    expect(await admin.get('/players', { id: 'p' })).toMatchObject({ wins: 1 });
    await admin.post('/dead-letters', {});
    expect((await admin.call('DELETE', '/players?id=p')).status).toBeLessThan(300);

    const { url, adminKey } = service.runtime;
    const { code, stderr } = await run('check', '--url', url, '--key', adminKey);
    expect([code, stderr]).toEqual([1, [expect.stringContaining('budget is spent')]]);
  });
});

describe('with a budget that nobody has touched', () => {
  const writes = [];
  const service = useService({ monthlyBudget: 1, intercept: countBudgetWrites(writes) });

  it('does not let strangers spend it', async () => {
    const stranger = (await service.newGame()).withKey('wrong');
    writes.length = 0;
    for (let count = 0; count < 100; count++) expect((await stranger.call('GET', '')).status).toBe(401);
    expect(writes).toEqual([]);
  });
});

describe('by default', () => {
  const writes = [];
  const service = useService({ intercept: countBudgetWrites(writes) });

  it('the embedded runtime neither meters nor throttles', async () => {
    const game = await service.newGame();
    const replies = await Promise.all(Array.from({ length: 300 }, () => game.call('GET', '')));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
    expect(writes).toEqual([]);
  });
});
