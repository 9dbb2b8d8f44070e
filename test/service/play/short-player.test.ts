import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { compileRules } from '../../../lib/core/compile-rules.ts';
import { applyToPlayer } from '../../../lib/core/engine/steps.ts';
import { createLevel } from '../../../lib/core/level.ts';
import { createPlayer } from '../../../lib/core/player.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { Table } from '../../../lib/service/platform/table.ts';
import { logId } from '../../../lib/service/play/store/log-ids.ts';
import { PlayerStore } from '../../../lib/service/play/store/players.ts';
import { itemBytes } from '../../support/units.ts';

const UID = 'twelve-chars';
const NOW = 1_800_000_000_000;

/** Plays 71 levels, writing `perWrite` outcomes at a time, and reads each write back. Gives the largest item. */
async function play(preset, perWrite) {
  let item;
  let largest = 0;
  const send = async ({ input }) => {
    item = input.Item ?? item;
    largest = Math.max(largest, itemBytes(item));
    return { Responses: { table: [item] } };
  };
  const players = new PlayerStore(new Table({ send }, 'table'));
  const rules = compileRules(resolveSettings({ preset }), 1);
  let state = createPlayer(rules, randomUUID());
  const last = [];
  for (let turn = 0; turn < 71; turn++) {
    const level = createLevel(rules, `level-${turn}`.padEnd(36, '-'), turn);
    const [time, result] = [NOW + turn * 40_000, turn % 3 ? 'win' : 'loss'];
    const outcome = {
      id: randomUUID(),
      player: state.id,
      level: level.id,
      result,
      time,
      seconds: 31,
      reason: 'repeating',
    };
    const step = applyToPlayer(rules, state, level, outcome, { receivedAt: time, key: '0123456789abcdef' });
    state = step.player;
    if (last.push([logId(UID, outcome), step.record]) < perWrite) continue;
    const entity = { writes: turn + 1, state, last: last.splice(0) };
    await players.write(UID, entity);
    expect(await players.get(UID, state.id)).toEqual(entity);
  }
  return largest;
}

it.each(['default', 'paradox'])(
  'keeps a live player with long ids within one write unit under %s',
  async (preset) => {
    expect(await play(preset, 1)).toBeLessThanOrEqual(1024);
  },
);

it('gives back every record of a write that holds several', async () => {
  expect(await play('default', 5)).toBeGreaterThan(1024);
});
