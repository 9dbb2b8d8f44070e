import { createServer } from 'node:http';
import { join } from 'node:path';
import { close, listen } from '../../lib/local/http.ts';
import { bundleAsset, bundlePage } from '../build/page.ts';

/** Gives the body, or nothing for a 404. */
type Load = (query: URLSearchParams) => Promise<string | undefined> | string;

export interface PageServer {
  /** Not the API's origin, as with a real game. */
  origin: string;
  /** `route` is a method and a path, such as `GET /puzzle`. */
  serve(route: string, type: string, load: Load): void;
  /** Serves the page in `demo/FOLDER` with these constants bundled in, and gives its address. */
  addPage(path: string, folder: string, constants: Record<string, unknown>): string;
  stop(): Promise<void>;
}

const DEMO_FOLDER = join(import.meta.dirname, '..', '..', 'demo');

/** Bundles a page whenever it is asked for, so starting costs nothing and an edit shows on reload. */
export async function startPageServer(port: number): Promise<PageServer> {
  const routes = new Map<string, { type: string; load: Load }>();
  const serve: PageServer['serve'] = (route, type, load) => void routes.set(route, { type, load });
  serve('GET /offline-worker.js', 'text/javascript', () =>
    bundleAsset(join(DEMO_FOLDER, 'shared', 'offline-worker.ts')),
  );

  const server = createServer(async ({ method, url = '' }, response) => {
    const send = (status: number, type: string, body: string): void => {
      response
        .writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' })
        .end(body);
    };
    const [path, query] = url.split('?');
    const route = routes.get(`${method} ${path}`);
    try {
      const body = await route?.load(new URLSearchParams(query));
      if (route && body !== undefined) send(200, route.type, body);
      else
        send(404, 'text/plain', 'Nothing is here. If the demos are still starting, try again in a moment.');
    } catch (error) {
      send(500, 'text/plain', String(error));
    }
  });
  const origin = await listen(server, port);

  return {
    origin,
    serve,
    addPage(path, folder, constants) {
      serve(`GET ${path}`, 'text/html', () => bundlePage(join(DEMO_FOLDER, folder), constants));
      return origin + path;
    },
    stop: () => close(server),
  };
}
