import pMap from 'p-map';
import { byteLength } from '../core/input.ts';
import type { GameView } from '../service/games/routes.ts';
import { pack } from '../service/platform/batching.ts';
import {
  isVoidIn,
  type ListedLevel,
  type ListedPlayer,
  type LogPage,
  type LogRead,
  MAX_PER_STEP,
  MAX_RECORDS_PER_READ,
} from '../service/repair/protocol.ts';
import type { CallService } from './service-caller.ts';
import { waitUntilRated } from './status.ts';

export type LogEntry = LogPage['items'][number];

export const PARALLEL_REQUESTS = 4;
/** Under the API's limit on a body. */
export const MAX_BATCH_BYTES = 800_000;
const MAX_PAGE = 1000;

export const bytesOf = (item: unknown): number => byteLength(JSON.stringify(item)) + 1;

/** A grade goes with the outcome that it grades, even if it came after that was flagged. */
export function voidTest(
  log: readonly LogEntry[],
  run: { voidsBefore?: number | undefined } = {},
): (entry: LogEntry) => boolean {
  const flagged = new Set<string | undefined>(
    log.flatMap((entry) => (isVoidIn(run, entry) ? entry.record.outcome.id : [])),
  );
  return (entry) => isVoidIn(run, entry) || flagged.has(entry.record.outcome.grades);
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface Edit {
  version?: number | undefined;
  note?: string | undefined;
}

function withQuery(route: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${route}?${new URLSearchParams(given)}` : route;
}

/** Reads and writes a whole game through the API, a bounded piece at a time. */
export class RemoteGame {
  readonly #call: CallService;

  constructor(call: CallService) {
    this.#call = call;
  }

  get<Reply>(route: string, query: Query = {}): Promise<Reply> {
    return this.#call('GET', withQuery(route, query));
  }

  /** With `version`, it is refused if the settings have changed since. */
  changeSettings(
    method: 'PUT' | 'PATCH' | 'POST',
    route: string,
    body: unknown,
    { version, note }: Edit,
  ): Promise<GameView> {
    const headers: Record<string, string> = version === undefined ? {} : { 'if-match': `"${version}"` };
    return this.#call(method, withQuery(route, { note }), JSON.stringify(body), headers);
  }

  /** Refuses to replace a game that exists. */
  create(settings: unknown): Promise<GameView> {
    return this.#call('PUT', '', JSON.stringify(settings), { 'if-none-match': '*' });
  }

  delete(route: string, query: Query = {}): Promise<void> {
    return this.#call('DELETE', withQuery(route, query));
  }

  /** Follows a list's pages until it has `most` items. */
  async list<Item>(
    route: string,
    query: Query = {},
    most = Infinity,
  ): Promise<{ items: Item[]; more: boolean }> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const limit = most === Infinity ? query.limit : Math.min(MAX_PAGE, most - items.length);
      const page = await this.get<{ items: Item[]; cursor?: string }>(route, { ...query, limit, cursor });
      items.push(...page.items);
      cursor = page.cursor;
    } while (cursor && items.length < most);
    return { items, more: cursor !== undefined };
  }

  post<Reply>(route: string, body: unknown): Promise<Reply> {
    return this.#call('POST', route, JSON.stringify(body));
  }

  /** In no order. */
  async postAll<Item>(
    route: string,
    items: readonly Item[],
    wrap: (batch: Item[]) => unknown,
  ): Promise<void> {
    const batches = pack(items, MAX_PER_STEP, MAX_BATCH_BYTES, bytesOf);
    await pMap(batches, (batch) => this.post(route, wrap(batch)), { concurrency: PARALLEL_REQUESTS });
  }

  /** Gives queued outcomes time to reach the log. A busy service is never idle, so it may give up: then false. */
  async waitForQueues(seconds: number): Promise<boolean> {
    return (await waitUntilRated(this.#call, { limitMs: seconds * 1000 })).drained;
  }

  /** With `generation`, each says how far that generation covers them, and with `guests`, whether they are one. */
  async players(query: { generation?: number; guests?: boolean } = {}): Promise<ListedPlayer[]> {
    return (await this.list<ListedPlayer>('/repair/players', query)).items;
  }

  /** With `voidsBefore` they come ready for a replay, which takes several reads for each, and so smaller pages. */
  async levels(voidsBefore?: number): Promise<ListedLevel[]> {
    const query = voidsBefore === undefined ? {} : { voidsBefore, limit: MAX_PER_STEP };
    return (await this.list<ListedLevel>('/repair/levels', query)).items;
  }

  /** Hands `visit` each player's whole log, by sequence number. */
  async readLogs<Listed extends Pick<ListedPlayer, 'id' | 'sequence'>>(
    players: readonly Listed[],
    visit: (log: LogEntry[], player: Listed) => void,
  ): Promise<void> {
    // A page that is exactly full would need another to show that it was the last.
    const limitOf = ({ sequence }: Listed): number => Math.min(sequence + 2, MAX_RECORDS_PER_READ);
    const readGroup = async (group: Listed[]): Promise<void> => {
      let open = group.map((player) => ({
        player,
        log: [] as LogEntry[],
        read: { player: player.id, limit: limitOf(player) } as LogRead,
      }));
      while (open.length > 0) {
        const reads = open.map(({ read }) => read);
        const { pages } = await this.post<{ pages: LogPage[] }>('/repair/logs', { reads });
        open = open.filter(({ player, log, read }, index) => {
          log.push(...(pages[index]?.items ?? []));
          read.cursor = pages[index]?.cursor;
          if (!read.cursor)
            visit(
              log.sort((a, b) => a.record.sequence - b.record.sequence),
              player,
            );
          return read.cursor;
        });
      }
    };
    await pMap(pack(players, MAX_PER_STEP, MAX_RECORDS_PER_READ, limitOf), readGroup, {
      concurrency: PARALLEL_REQUESTS,
    });
  }
}
