import { generateLevels } from '../../demo/puzzle/levels.ts';
import type { Connection } from '../../demo/shared/connection.ts';
import type { Runtime } from '../../lib/local/runtime.ts';
import { createRequest, type Request } from './game.ts';
import type { PageServer } from './pages.ts';

export interface HostedGame {
  gameUrl: string;
  admin: Request;
  createKey(role: string): Promise<string>;
  consoleUrl: string;
}

export async function createGame(
  { url, adminKey }: Runtime,
  game: string,
  settings: object,
): Promise<HostedGame> {
  const gameUrl = `${url}/v1/games/${game}`;
  const admin = createRequest(gameUrl, adminKey);
  await admin('PUT', '', settings);
  const createKey = async (role: string): Promise<string> =>
    (await admin<{ key: string }>('POST', '/keys', { role })).key;
  const consoleUrl = `${url}/console#${new URLSearchParams({ game, key: await createKey('read') })}`;
  return { gameUrl, admin, createKey, consoleUrl };
}

/** Creates a game that guests play from the page in `demo/GAME`. */
export async function hostPage(
  runtime: Runtime,
  pages: PageServer,
  game: string,
  settings: object = {},
): Promise<HostedGame & { pageUrl: string }> {
  const hosted = await createGame(runtime, game, { ...settings, allowedOrigins: [pages.origin] });
  const connection: Connection = {
    url: runtime.url,
    game,
    publicKey: await hosted.createKey('public'),
    consoleUrl: hosted.consoleUrl,
  };
  return { ...hosted, pageUrl: pages.addPage(`/${game}`, game, { CONNECTION: connection }) };
}

export async function hostPuzzle(runtime: Runtime, pages: PageServer): ReturnType<typeof hostPage> {
  // A visitor has never seen the game, so they start among its easier levels.
  const puzzle = await hostPage(runtime, pages, 'puzzle', { playerStart: { rating: 1300 } });
  await puzzle.admin('POST', '/levels', { levels: generateLevels() });
  return puzzle;
}

export function hostWaves(runtime: Runtime, pages: PageServer): ReturnType<typeof hostPage> {
  return hostPage(runtime, pages, 'waves', { waves: { smooth: true, learningRate: 0.3 } });
}
