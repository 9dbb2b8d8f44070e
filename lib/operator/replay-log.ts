import { compileRules } from '../core/compile-rules.ts';
import {
  type LevelRatings,
  type Logged,
  levelRatings,
  type PlayerRatings,
  playerRatings,
  Rebuild,
} from '../core/engine/rebuild.ts';
import { createPlayer } from '../core/player.ts';
import type { Terms } from '../core/rating/model.ts';
import type { Settings } from '../core/settings.ts';
import type { Run, Snapshot } from '../service/repair/store.ts';
import { type RemoteGame, voidTest } from './remote-game.ts';

export interface Replayed {
  players: ({ id: string } & Snapshot<PlayerRatings>)[];
  levels: ({ id: string } & Snapshot<LevelRatings>)[];
  terms: Terms;
  replayed: number;
  void: number;
}

interface Queued extends Logged {
  /** When it was received, or when the player's outcome before it was, if that is later. */
  at: number;
  ref: string | undefined;
}

function byArrival(a: Queued, b: Queued): number {
  return (
    a.at - b.at || Number(a.outcome.player > b.outcome.player) - Number(a.outcome.player < b.outcome.player)
  );
}

/** Rates the log up to the cut-off, in memory. */
export async function replayLog(
  game: RemoteGame,
  settings: Settings,
  run: Pick<Run, 'cutOff' | 'voidsBefore' | 'generation'>,
): Promise<Replayed> {
  const { cutOff } = run;
  const queue: Queued[] = [];
  const covered = { players: new Map<string, number>(), levels: new Map<string, number>() };
  let voided = 0;
  await game.readLogs(await game.players(), (log, { id }) => {
    let count = 0;
    let at = 0;
    const isVoid = voidTest(log, run);
    for (const entry of log) {
      const { record, position, ref } = entry;
      const { outcome, receivedAt, sequence, moves, excluded, counts, verdict, guest } = record;
      // Stopping at the first that is late, missing or not yet in its level lets one number say what is covered.
      if (receivedAt > cutOff || sequence !== count + 1 || !position) break;
      count++;
      covered.levels.set(outcome.level, (covered.levels.get(outcome.level) ?? 0) + 1);
      if (isVoid(entry)) {
        voided++;
      } else {
        at = Math.max(at, receivedAt);
        // The id is dropped and the player's is shared, since the whole log is held at once.
        queue.push({
          outcome: { ...outcome, id: '', player: id },
          receivedAt,
          moves,
          excluded,
          counts,
          verdict,
          guest,
          ref,
          at,
        });
      }
    }
    if (count > 0) covered.players.set(id, count);
  });

  const rebuild = new Rebuild(
    compileRules(settings, 0),
    await game.levels(run.voidsBefore ?? run.generation),
  );
  // The sort is stable, which keeps each player's sequence.
  for (const logged of queue.sort(byArrival)) rebuild.record(logged, logged.ref);
  rebuild.finish(cutOff);

  return {
    players: Array.from(covered.players, ([id, count]) => {
      const ratings = playerRatings(rebuild.players.get(id) ?? createPlayer(rebuild.rules, id));
      return { id, ratings, count, through: count };
    }),
    // What a level holds is no run of positions, so catching up looks at all of them.
    levels: Array.from(rebuild.levels, ([id, level]) => ({
      id,
      ratings: levelRatings(level),
      count: covered.levels.get(id) ?? 0,
      through: 0,
    })),
    terms: rebuild.rules.terms,
    replayed: queue.length,
    void: voided,
  };
}
