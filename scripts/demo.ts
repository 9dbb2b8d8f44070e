// `npm start`: runs the service in memory, plays two generated games through its HTTP API, and then serves games to play.
import pMap from 'p-map';
import type { Home } from '../demo/shared/connection.ts';
import { PortInUseError, type Runtime, startRuntime } from '../lib/local/runtime.ts';
import { stopRequested } from '../lib/local/signals.ts';
import { createRequest, playSession, type Request, spread } from './demo/game.ts';
import { createGame, hostPuzzle, hostWaves } from './demo/host.ts';
import { type PageServer, startPageServer } from './demo/pages.ts';
import { describeRatings, describeSession, describeWinRate } from './demo/report.ts';
import { demonstrateScience } from './demo/science.ts';
import { hostSeabed } from './demo/seabed.ts';

const API_PORT = 8787;
const PAGES_PORT = 8788;
const RETIRE_AFTER = 40;
const TURNS = 20;
const TURNS_SHOWN = 8;
const PLAYERS_AT_ONCE = 8;

const levels = spread('level', 50, 900, 1900);
const players = spread('player', 40, 1200, 1900);

/** A port that stays the same from run to run if it can, so that a browser's tab goes on working. */
function onUsualPort<Server>(port: number, start: (port: number) => Promise<Server>): Promise<Server> {
  return start(port).catch((error: unknown) => {
    if (error instanceof PortInUseError) return start(0);
    throw error;
  });
}

async function readRatings(request: Request, path: string): Promise<Map<string, number>> {
  const { items } = await request<{ items: { id: string; rating: number }[] }>('GET', path);
  return new Map(items.map(({ id, rating }) => [id, rating]));
}

async function demonstrate(runtime: Runtime, pages: PageServer): Promise<void> {
  const { adminKey, drained } = runtime;
  const { gameUrl, createKey, consoleUrl } = await createGame(runtime, 'demo', {});
  const key = await createKey('server');
  const request = createRequest(gameUrl, key);
  await request('POST', '/levels', { levels: levels.map(({ id }) => ({ id, retireAfter: RETIRE_AFTER })) });
  console.log(`levelmatch is running.

The game "demo" has ${levels.length} generated levels. ${players.length} simulated players will each play ${TURNS}.
All start at rating 1500: the service sees who wins, never the true skill or difficulty.`);

  // Weak and strong players arrive mixed: 7 shares no factor with their number.
  const arrivals = players.flatMap((_, index) => players[(index * 7) % players.length] ?? []);
  const sessions = await pMap(arrivals, (player) => playSession(request, player, levels, TURNS), {
    concurrency: PLAYERS_AT_ONCE,
  });
  await drained();

  const plays = sessions.flat();
  const lastSession = sessions.at(-1) ?? [];
  console.log(`
The first levels of the last to arrive, ${lastSession[0]?.player}:
${describeSession(lastSession.slice(0, TURNS_SHOWN))}

Players:
${describeRatings(players, await readRatings(request, '/players'))}

Levels:
${describeRatings(levels, await readRatings(request, '/levels'))}

Served ${plays.length} levels, ${new Set(plays.map(({ level }) => level)).size} of them distinct.
Win rate of the first half to arrive:  ${describeWinRate(plays.slice(0, plays.length / 2))}
Win rate of the second half to arrive: ${describeWinRate(plays.slice(plays.length / 2))}`);

  const home: Home = {
    ratingsConsole: consoleUrl,
    scienceConsole: await demonstrateScience(runtime),
    curl: `curl ${gameUrl}/next -H 'Authorization: Bearer ${key}' -H 'Content-Type: application/json' -d '{"player":"you"}'`,
  };
  await Promise.all([hostPuzzle, hostSeabed, hostWaves].map((host) => host(runtime, pages)));
  console.log(`
Admin key: ${adminKey}
Still serving, in memory only. Press Ctrl+C to stop; \`npx levelmatch serve\` keeps its data.

To play three games against it, and to look inside with the console, open

  ${pages.addPage('/', 'home', { HOME: home })}
`);
}

let runtime: Runtime | undefined;
let pages: PageServer | undefined;
try {
  const { PORT } = process.env;
  runtime = await (PORT
    ? startRuntime({ port: Number(PORT) })
    : onUsualPort(API_PORT, (port) => startRuntime({ port })));
  pages = await onUsualPort(PORT ? 0 : PAGES_PORT, startPageServer);
  await demonstrate(runtime, pages);
  await stopRequested();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  await pages?.stop();
  await runtime?.stop();
}
