import * as z from 'zod';
import { slugSchema } from '../../core/input.ts';
import { GameStore } from '../games/store/games.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import { type DeadLetter, DeadLetters } from '../platform/dead-letters.ts';

/** A pass over the queues ends before the letters of its first page show again. */
const PASS_SECONDS = 300;
const MAX_BODY_SHOWN = 2000;
const NO_REASON = 'its consumer crashed or timed out on every attempt';

const queueSchema = z.enum(['outcomes', 'evidence']);
const holdsSchema = z.array(z.strictObject({ queue: queueSchema, receipt: z.string().min(1).max(2048) }));

const passSchema = z.strictObject({
  action: z.enum(['list', 'replay', 'discard']).default('list'),
  ids: z.array(z.string()).max(1000).optional().describe('Only these letters.'),
  reason: z.string().min(1).optional().describe('Only letters whose reason contains this text.'),
  unattributed: z
    .boolean()
    .default(false)
    .describe('Also replay or discard letters that name no existing game. `ids` always reaches them.'),
  cursor: z.int().min(0).optional().describe('From the previous page.'),
});

const letterSchema = z.object({
  id: z.string(),
  queue: queueSchema,
  game: z.string().nullable().describe('Null if it names no existing game.'),
  reason: z.string(),
  sentAt: z.iso.datetime(),
  bytes: z.int(),
  body: z.string().describe(`Its first ${MAX_BODY_SHOWN} characters.`),
});

const pageSchema = z.object({
  letters: z.array(letterSchema).describe('Those that were listed, replayed or discarded.'),
  total: z.int().describe('The letters of all games, before this page. Approximate on AWS.'),
  examined: z.int().describe('How many of them this page looked at.'),
  held: holdsSchema.describe('Hidden so that the next page can get past them. Release them after the last.'),
  cursor: z.int().optional().describe('Absent on the last page.'),
});
export type DeadLetterPage = z.output<typeof pageSchema>;
type LetterView = z.output<typeof letterSchema>;

const envelopeSchema = z.object({ game: slugSchema, type: z.unknown().optional() });

function envelopeOf({ body }: DeadLetter): z.output<typeof envelopeSchema> | undefined {
  try {
    return envelopeSchema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

/** Work that the service has promised to finish, such as an erasure. It is discarded only by its id. */
function isPromisedWork(letter: DeadLetter): boolean {
  return letter.queue === 'evidence' && (envelopeOf(letter)?.type ?? 'evidence') !== 'evidence';
}

/** The letters that a request is about, each with how it is shown. */
async function pick(
  {
    services,
    gameName,
    body: { action, ids, reason, unattributed },
  }: Call<unknown, z.output<typeof passSchema>>,
  letters: readonly DeadLetter[],
): Promise<Map<DeadLetter, LetterView>> {
  const exists = memoize(
    async (name) => name === gameName || Boolean(await GameStore.of(services.table).get(name)),
  );
  const takesUnattributed = action === 'list' || unattributed || ids !== undefined;
  const views = await settleAll(
    letters.map(async (letter): Promise<[DeadLetter, LetterView]> => {
      const { id, queue, body, sentAt } = letter;
      const name = envelopeOf(letter)?.game;
      const view = {
        id,
        queue,
        game: name !== undefined && (await exists(name)) ? name : null,
        reason: letter.reason ?? NO_REASON,
        sentAt: new Date(sentAt).toISOString(),
        bytes: Buffer.byteLength(body),
        body: body.slice(0, MAX_BODY_SHOWN).toWellFormed(),
      };
      return [letter, view];
    }),
  );
  const isWanted = (view: LetterView): boolean =>
    (view.game === null ? takesUnattributed : view.game === gameName) &&
    (ids?.includes(view.id) ?? true) &&
    view.reason.includes(reason ?? '');
  const isSpared = (letter: DeadLetter): boolean => action === 'discard' && !ids && isPromisedWork(letter);
  return new Map(views.filter(([letter, view]) => isWanted(view) && !isSpared(letter)));
}

export const deadLetterRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/dead-letters',
    summary:
      "List, replay or discard a page of a game's dead letters, and of those that name no existing game.",
    roles: [],
    body: passSchema,
    reply: pageSchema,
    async handle(call) {
      const redrive = new DeadLetters(call.services);
      const { action, cursor: start = Date.now() } = call.body;
      const total = await redrive.count();
      const page = await redrive.hold(PASS_SECONDS + 30);
      // A replayed letter may fail again and come back while the pass goes on. It must not go round for ever.
      const examined = page.letters.filter(({ sentAt }) => sentAt <= start);
      const more = page.more && Date.now() < start + PASS_SECONDS * 1000;

      let picked: Map<DeadLetter, LetterView>;
      try {
        picked = await pick(call, examined);
        if (action !== 'list') await redrive[action]([...picked.keys()]);
      } catch (error) {
        await redrive.release(page.letters);
        throw error;
      }
      const held = page.letters
        .filter((letter) => action === 'list' || !picked.has(letter))
        .map(({ queue, receipt }) => ({ queue, receipt }));
      const reply = { letters: [...picked.values()], total, examined: examined.length };
      if (more) return { ...reply, held, cursor: start };
      await redrive.release(held);
      return { ...reply, held: [] };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/dead-letters/release',
    summary: 'Show again the dead letters that a page held. Otherwise that takes five and a half minutes.',
    roles: [],
    body: z.strictObject({ held: holdsSchema.max(500) }),
    status: 204,
    handle: ({ services, body }) => new DeadLetters(services).release(body.held),
  }),
];
