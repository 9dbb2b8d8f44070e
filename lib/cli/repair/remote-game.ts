import pMap from 'p-map';
import { readPages } from '../../analysis/pages.ts';
import { pack } from '../../service/platform/batching.ts';
import {
  isVoidIn,
  type ListedLevel,
  type ListedPlayer,
  type LogPage,
  type LogRead,
  MAX_PER_STEP,
  MAX_RECORDS_PER_READ,
} from '../../service/repair/protocol.ts';
import { waitUntilRated } from '../import/status.ts';
import type { CallService } from '../service-caller.ts';

export type LogEntry = LogPage['items'][number];

const PARALLEL_REQUESTS = 4;
/** Under the API's limit on a body. */
export const MAX_BATCH_BYTES = 800_000;

export const bytesOf = (item: unknown): number => Buffer.byteLength(JSON.stringify(item)) + 1;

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

/** Reads and writes a whole game through the API, a bounded piece at a time. */
export class RemoteGame {
  readonly #call: CallService;

  constructor(call: CallService) {
    this.#call = call;
  }

  get<Reply>(route: string): Promise<Reply> {
    return this.#call('GET', route);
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

  /** With `generation`, each says how far that generation covers them. */
  players(generation?: number): Promise<ListedPlayer[]> {
    return this.#list('/repair/players', generation ? { generation: String(generation) } : {});
  }

  /** With `voidsBefore` they come ready for a replay, which takes several reads for each, and so smaller pages. */
  levels(voidsBefore?: number): Promise<ListedLevel[]> {
    return this.#list(
      '/repair/levels',
      voidsBefore === undefined ? {} : { voidsBefore: String(voidsBefore), limit: String(MAX_PER_STEP) },
    );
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

  async #list<Item>(route: string, query: Record<string, string>): Promise<Item[]> {
    const all: Item[] = [];
    for await (const items of readPages<Item>((page) => this.get(page), route, query)) all.push(...items);
    return all;
  }
}
