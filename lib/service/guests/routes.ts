import * as z from 'zod';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem, type ProblemKind } from '../http/problem.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import { ERASED_REASON, PlayerStore } from '../play/store/players.ts';
import { chargeRenewal } from './allowance.ts';
import { verifyAccount } from './open-id.ts';
import { mintCode, newGuestId, readCode } from './recovery-codes.ts';
import { SigningKeyStore } from './signing-keys.ts';
import { GuestStore, type LinkResult } from './store.ts';
import { signToken, TOKEN_SECONDS } from './tokens.ts';

/** A guest keeps its first recovery code, and those of this many sign-ins. */
const MAX_SIGN_INS = 9;

const codeSchema = z.string().min(1).max(200);
const idTokenSchema = z.string().min(1).max(16_384).describe('An OpenID Connect ID token.');

const sessionSchema = z.object({
  player: z.string(),
  token: z.string().describe('Acts for this player alone, in this game alone.'),
  expiresIn: z.int().describe('Seconds until the token must be renewed.'),
  recoveryCode: z.string().describe('Renews the token, here or on another device. Keep it secret.'),
});
type Session = z.output<typeof sessionSchema>;

const LINK_REFUSALS: Record<Exclude<LinkResult, 'linked'>, [ProblemKind, detail: string]> = {
  taken: ['account-taken', 'idToken: this account is linked to another guest. Sign in with it instead.'],
  full: ['too-many-accounts', 'idToken: this guest has as many accounts as it can hold'],
  gone: ['erased', ERASED_REASON],
};

async function openSession(
  { services, game, caller }: Call,
  player: string,
  recoveryCode: string,
): Promise<Session> {
  const token = await signToken(services, game, { player, key: caller.key });
  return { player, token, expiresIn: TOKEN_SECONDS, recoveryCode };
}

/** The player that a recovery code proves. */
async function redeem(call: Call, code: string): Promise<string> {
  const { player, hash } = readCode(code);
  const [guest] = await settleAll([
    GuestStore.of(call.services.table).get(call.game.uid, player),
    PlayerStore.of(call.services.table).unlessErased(call.game.uid, player),
  ]);
  if (!guest?.codes.includes(hash))
    throw new Problem('unknown-recovery-code', 'recoveryCode: no guest of this game has it');
  return player;
}

/** Only hashes of codes are stored, so a device that signs in gets a code of its own to renew with. */
async function signIn(call: Call, idToken: string): Promise<Session> {
  const guests = GuestStore.of(call.services.table);
  const { uid } = call.game;
  const player = await guests.linkedTo(uid, await verifyAccount(call.game, idToken));
  if (!player)
    throw new Problem('account-not-linked', 'idToken: this account is not linked to a guest of this game');
  await PlayerStore.of(call.services.table).unlessErased(call.game.uid, player);
  const { code, hash } = mintCode(player);
  await retry('signing in', async () => {
    const guest = await guests.get(uid, player);
    if (!guest) throw new Problem('erased', ERASED_REASON);
    const codes = [...guest.codes.slice(0, 1), ...[...guest.codes.slice(1), hash].slice(-MAX_SIGN_INS)];
    return (await guests.write(uid, player, { ...guest, codes })) || undefined;
  });
  return openSession(call, player, code);
}

export const guestRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/guests',
    summary: 'Create a guest: a new player, with a token that acts for it alone.',
    roles: ['public'],
    whenBudgetSpent: 'closed',
    body: z.strictObject({}),
    status: 201,
    reply: sessionSchema,
    handle: (call) =>
      retry('creating a guest', async () => {
        const player = newGuestId();
        const { code, hash } = mintCode(player);
        const guest = { writes: 0, createdAt: Date.now(), codes: [hash], links: [] };
        const written = await GuestStore.of(call.services.table).write(call.game.uid, player, guest);
        return written ? openSession(call, player, code) : undefined;
      }),
  }),
  defineRoute({
    method: 'POST',
    path: '/guests/tokens',
    summary: 'Get a new token for a guest, with its recovery code or an account that is linked to it.',
    roles: ['public'],
    whenBudgetSpent: 'open',
    body: z.union(
      [z.strictObject({ recoveryCode: codeSchema }), z.strictObject({ idToken: idTokenSchema })],
      {
        error: 'body: must have either recoveryCode or idToken',
      },
    ),
    reply: sessionSchema,
    async handle(call) {
      const { body } = call;
      const session = await ('idToken' in body
        ? signIn(call, body.idToken)
        : openSession(call, await redeem(call, body.recoveryCode), body.recoveryCode));
      await chargeRenewal(call, session.player);
      return session;
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/guests/links',
    summary: 'Link an account to a guest, who keeps their id and history and can then sign in with it.',
    roles: ['guest'],
    body: z.strictObject({
      idToken: idTokenSchema,
      recoveryCode: codeSchema.describe('Required, so that a stolen token cannot be made to last.'),
    }),
    reply: z.object({ player: z.string() }),
    async handle(call) {
      const { services, game, caller, body } = call;
      const player = await redeem(call, body.recoveryCode);
      assertMayActFor(caller, player);
      const result = await GuestStore.of(services.table).link(
        game.uid,
        player,
        await verifyAccount(game, body.idToken),
      );
      if (result !== 'linked') throw new Problem(...LINK_REFUSALS[result]);
      return { player };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/signing-keys',
    summary: "Rotate the key that signs guests' tokens. Earlier tokens stay valid until they expire.",
    roles: ['operator'],
    body: z.strictObject({
      revoke: z
        .boolean()
        .default(false)
        .describe('Refuse earlier tokens at once. Clients renew by themselves.'),
    }),
    status: 201,
    reply: z.object({ id: z.string() }),
    async handle({ services, game, body }) {
      // Twice a token's life, since other instances sign with the old key for a moment longer.
      const keepMs = body.revoke ? 0 : 2 * TOKEN_SECONDS * 1000;
      const { id } = await SigningKeyStore.of(services.table).rotate(game.uid, keepMs);
      return { id };
    },
  }),
];
