import { type CallService, createServiceCaller, type ServiceOptions } from '../operator/service-caller.ts';
import type { DeadLetterPage } from '../service/repair/dead-letter-routes.ts';
import { count } from './reporter.ts';

export interface RedriveOptions extends ServiceOptions {
  replay?: boolean;
  discard?: boolean;
  id?: string[];
  reason?: string;
  all?: boolean;
  unattributed?: boolean;
  json?: boolean;
}

type Letter = DeadLetterPage['letters'][number];

const VERBS = { list: 'Found', replay: 'Replayed', discard: 'Discarded' };
const MAX_BODY_PRINTED = 200;

/** Goes through the queues once. `unreached` counts the letters, of any game, that never came up. */
async function pass(call: CallService, request: object): Promise<{ letters: Letter[]; unreached: number }> {
  const pages: DeadLetterPage[] = [];
  try {
    do {
      const body = JSON.stringify({ ...request, cursor: pages.at(-1)?.cursor });
      pages.push(await call<DeadLetterPage>('POST', '/dead-letters', body));
    } while (pages.at(-1)?.cursor !== undefined);
  } finally {
    for (const { held } of pages) {
      if (held.length > 0) await call('POST', '/dead-letters/release', JSON.stringify({ held }));
    }
  }
  const examined = pages.reduce((sum, page) => sum + page.examined, 0);
  return {
    letters: pages.flatMap((page) => page.letters),
    unreached: Math.max(0, (pages[0]?.total ?? 0) - examined),
  };
}

function describe({ id, sentAt, queue, game, reason, body }: Letter): string {
  const lines = [
    `${id}  ${sentAt}  ${queue}  ${game ?? '(no game)'}`,
    `  ${reason}`,
    `  ${body.length > MAX_BODY_PRINTED ? `${body.slice(0, MAX_BODY_PRINTED)}…` : body}`,
  ];
  // A letter is anyone's text, and its control characters must not reach the terminal.
  return lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n');
}

export async function redrive(options: RedriveOptions): Promise<void> {
  const { replay, discard, id: ids, reason, all, unattributed } = options;
  if (discard && !(ids || reason || all))
    throw new Error('--discard cannot be undone: add --id, --reason or --all');
  const action = (replay && 'replay') || (discard && 'discard') || 'list';
  const { letters, unreached } = await pass(createServiceCaller(options), {
    action,
    ids,
    reason,
    unattributed,
  });

  if (options.json) {
    console.log(JSON.stringify({ action, letters, unreached }));
  } else {
    for (const letter of letters) console.log(describe(letter));
    console.log(`${VERBS[action]} ${count(letters.length, 'dead letter')}.`);
    if (unreached > 0) {
      console.log(`About ${count(unreached, 'letter')} could not be reached. Run this again in six minutes.`);
    }
  }
  const found = new Set(letters.map((letter) => letter.id));
  const missing = ids?.filter((id) => !found.has(id)) ?? [];
  if (missing.length > 0)
    throw new Error(`found no such dead letter in ${options.game}: ${missing.join(', ')}`);
}
