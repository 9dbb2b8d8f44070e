import { afterEach, expect, it, vi } from 'vitest';
import { ApiKeyStore } from '../../../lib/service/games/store/api-keys.ts';
import { Table } from '../../../lib/service/platform/table.ts';
import { MemoryTable } from '../../support/memory-table.ts';
import { World } from '../faults/world.ts';

afterEach(() => vi.useRealTimers());

it('forgets a revoked key although only the wall clock has moved', async () => {
  const memory = new MemoryTable();
  const [frozen, other] = [0, 1].map(() => new ApiKeyStore(new Table(memory, 'table')));
  await other.add('uid', { id: 'k', role: 'server', hash: '00', createdAt: 0 });
  vi.useFakeTimers({ toFake: ['Date', 'performance', 'setTimeout'] });
  await frozen.get('uid', 'k');
  await other.revoke('uid', 'k');
  expect(await frozen.get('uid', 'k')).toMatchObject({ id: 'k' });
  vi.setSystemTime(Date.now() + 2001);
  expect(await frozen.get('uid', 'k')).toBeUndefined();
});

// The world fails any schedule in which a call outlives its invocation.
it('leaves no write behind when one of many fails', async () => {
  const world = new World(1);
  const levels = (active) => ({ levels: Array.from({ length: 80 }, (_, n) => ({ id: `l${n}`, active })) });
  await world.run(world.request('PUT', '', {}));
  await world.run(world.request('POST', '/levels', levels(true)));
  world.tamper.request = (input) => {
    if (input.Item?.state?.S.includes('"l3"')) throw new Error('throttled');
    return input;
  };
  expect(await world.run(world.request('POST', '/levels', levels(false)))).toMatchObject({ status: 503 });
});
