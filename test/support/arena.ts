import { onTestFinished, vi } from 'vitest';
import { createMeteredService } from '../../bench/support/metered-service.ts';

/** One game's real handlers on a table in memory, with a clock that the test moves. Each call waits for the queue. */
export async function newArena(settings = {}) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const service = createMeteredService();
  const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
  /** A refusal is given like any other reply. */
  async function call(method, route, body, key) {
    pass(0.001);
    const reply = await service.call(method, route, body, key).catch(({ message }) => JSON.parse(message));
    await service.drain();
    return reply;
  }
  const keyOf = async (role) => (await call('POST', '/keys', { role })).key;
  /** The first look has the ticket judged again, and the second shows what came of that. */
  async function ticket(player, key) {
    await call('GET', `/tickets?player=${player}`, undefined, key);
    return call('GET', `/tickets?player=${player}`, undefined, key);
  }
  await call('PUT', '', settings);
  return {
    service,
    call,
    pass,
    keyOf,
    ticket,
    newGuest: async () => call('POST', '/guests', {}, await keyOf('public')),
    open: (...rounds) =>
      call('POST', '/rounds', { rounds: rounds.map((round) => ({ platform: 'pc', capacity: 2, ...round })) }),
    async ask(player, more, key) {
      const { type, status } = await call('POST', '/tickets', { player, platform: 'pc', ...more }, key);
      return type ? { type, status } : call('GET', `/tickets?player=${player}`, undefined, key);
    },
    withdraw: (player, key) => call('DELETE', `/tickets?player=${player}`, undefined, key),
    join: (round, player) => call('POST', '/rounds/joins', { round, player }),
    roster: async (id) => (await call('GET', `/rounds?id=${id}`)).players.sort(),
    rosters: async () =>
      (await call('GET', '/rounds')).items
        .map(({ players }) => players.sort())
        .filter(({ length }) => length > 0),
    proposals: async () => (await call('GET', '/rounds/proposals?platform=pc')).proposals,
  };
}
