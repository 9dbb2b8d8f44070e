import { setTimeout as sleep } from 'node:timers/promises';

/** Calls one game's routes with one key. */
export function callerFor(runtime, game, key) {
  const call = async (method, path, body, headers = {}) => {
    const response = await fetch(
      path.startsWith('/v1/') ? runtime.url + path : `${runtime.url}/v1/games/${game}${path}`,
      {
        method,
        headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
        body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
      },
    );
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  };
  /** Resolves to the body, and throws unless the call succeeded. */
  const succeed = async (method, path, body) => {
    const reply = await call(method, path, body);
    if (reply.status >= 300)
      throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  const get = (path, query = {}) => succeed('GET', `${path}?${new URLSearchParams(query)}`);
  return {
    name: game,
    call,
    get,
    post: (path, body) => succeed('POST', path, body),
    put: (settings) => succeed('PUT', '', settings),
    patch: (patch) => succeed('PATCH', '', patch),
    withKey: (other) => callerFor(runtime, game, other),
    async all(path, query = {}) {
      const items = [];
      let cursor;
      do {
        const page = await get(path, cursor ? { ...query, cursor } : query);
        items.push(...page.items);
        cursor = page.cursor;
      } while (cursor);
      return items;
    },
    async drained() {
      if (runtime.lags) await runtime.drained();
      while ((await get('/status')).pending > 0) await sleep(3);
    },
  };
}
