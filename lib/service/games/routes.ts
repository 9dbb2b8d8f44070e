import * as z from 'zod';
import { slugSchema, textSchema } from '../../core/input.ts';
import { sameJson } from '../../core/json.ts';
import { resolveSettings, type Settings, settingsInputSchema, settingsSchema } from '../../core/settings.ts';
import { diffSettings, patchSettings } from '../../core/settings-changes.ts';
import { Problem } from '../http/problem.ts';
import {
  type Call,
  countCursor,
  defineRoute,
  latestGame,
  pageOf,
  pageQuerySchema,
  type Route,
  readCountCursor,
} from '../http/route.ts';
import { Migration } from '../migration/migration.ts';
import { checkChange } from './checks.ts';
import { type Game, GameStore } from './store/games.ts';

const MAX_NOTE_BYTES = 500;
const MAX_VERSIONS_PER_PAGE = 100;

const gameSchema = settingsSchema
  .extend({ version: z.int().describe('Rises with every change.') })
  .meta({ id: 'Game' });
export type GameView = z.output<typeof gameSchema>;

const versionSchema = z.object({
  version: z.int(),
  createdAt: z.iso.datetime(),
  by: z.string().optional().describe('The id of the key that made it, or `admin`.'),
  byName: z.string().optional().describe("That key's name."),
  note: z.string().optional(),
  changes: z
    .array(z.object({ path: z.string(), from: z.unknown().optional(), to: z.unknown().optional() }))
    .describe("Against the version before, or for a game's first against the default preset."),
});
export type VersionView = z.output<typeof versionSchema>;

const listedGameSchema = z.object({
  name: z.string(),
  version: z.int(),
  preset: settingsSchema.shape.preset,
  experiment: z.string().optional().describe('The name of the one that is running.'),
});
export type ListedGame = z.output<typeof listedGameSchema>;

function viewGame({ rules }: Game): GameView {
  return { ...rules.settings, version: rules.version };
}

const givesSettings = {
  reply: gameSchema,
  replyHeaders: ({ version }: GameView) => ({ etag: `"${version}"` }),
};

const changesSettings = {
  ...givesSettings,
  roles: ['operator'],
  query: z.strictObject({ note: textSchema(MAX_NOTE_BYTES).optional().describe('Why, for the history.') }),
} as const;

/** A version may be given bare, as people type it, or as the ETag that carries it. */
function isMatch(ifMatch: string | undefined, game: Game | undefined): boolean {
  if (ifMatch === undefined) return true;
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1'));
  return game !== undefined && (tags.includes('*') || tags.includes(String(game.rules.version)));
}

async function change(
  call: Call<{ note?: string | undefined }>,
  settingsFrom: (current: Game | undefined) => Settings,
): Promise<GameView> {
  const {
    services: { table },
    gameName,
    caller,
    headers,
    query,
  } = call;
  const authorship = { by: caller.key, byName: caller.name, note: query.note };
  const game = await GameStore.of(table).put(gameName, authorship, async (current) => {
    // An operator's key dies with its game, and must not make the next of that name.
    if (caller.role !== 'admin' && current?.uid !== call.game.uid)
      throw new Problem('no-such-game', 'This game has been deleted.');
    if (current && headers['if-none-match'] === '*')
      throw new Problem('stale-settings', `There is already a game named ${gameName}.`);
    const settings = settingsFrom(current);
    // A change that has been made is no conflict, so it is safe to send again when its reply was lost.
    if (!isMatch(headers['if-match'], current) && !sameJson(settings, current?.rules.settings))
      throw new Problem(
        'stale-settings',
        `If-Match: ${current ? `the settings are now at version ${current.rules.version}` : 'there is no such game'}, so nothing was changed`,
      );
    if (current) await checkChange(table, current, settings);
    else await Migration.of(table).finishIfEmpty();
    return settings;
  });
  return viewGame(game);
}

async function settingsAt(call: Call, version: number): Promise<Settings> {
  const [found] = await GameStore.of(call.services.table).versions(call.game, version, 1);
  if (found?.version !== version) throw new Problem('not-found', 'version: this game has no such version');
  return found.settings;
}

export const gameRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/v1/games',
    summary: 'List the games, by name.',
    roles: [],
    query: pageQuerySchema.extend({ cursor: slugSchema.optional() }),
    reply: pageOf(listedGameSchema),
    async handle({ services: { table }, query }) {
      await Migration.of(table).require();
      const { items, cursor } = await GameStore.of(table).list(query);
      const listed = items.map(({ name, rules: { version, settings } }) => ({
        name,
        version,
        preset: settings.preset,
        experiment: settings.experiment?.name,
      }));
      return { items: listed, cursor };
    },
  }),
  defineRoute({
    method: 'PUT',
    path: '',
    summary:
      'Create a game, or replace its settings. What is left out comes from the preset. It honours `If-Match` and `If-None-Match: *`.',
    ...changesSettings,
    body: settingsInputSchema.extend({
      version: z.int().optional().describe('Ignored, so that a GET can be sent back.'),
    }),
    handle(call) {
      const { version: _, ...input } = call.body;
      return change(call, () => resolveSettings(input));
    },
  }),
  defineRoute({
    method: 'PATCH',
    path: '',
    summary: 'Change some of the settings, with a JSON merge patch. It honours `If-Match`.',
    ...changesSettings,
    body: z.record(z.string(), z.unknown()),
    handle(call) {
      const { version: _, ...patch } = call.body;
      return change(call, (current) => {
        if (!current)
          throw new Problem('no-such-game', `There is no game named ${call.gameName}. PUT it first.`);
        return patchSettings(current.rules.settings, patch);
      });
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/rollback',
    summary: "Put an earlier version's settings in force again, as a new version. It honours `If-Match`.",
    ...changesSettings,
    body: z.strictObject({ version: z.int().min(1) }),
    async handle(call) {
      const { version } = call.body;
      const settings = await settingsAt(call, version);
      const note = call.query.note ?? `Rolled back to version ${version}`;
      return change({ ...call, query: { note } }, () => settings);
    },
  }),
  defineRoute({
    method: 'GET',
    path: '',
    summary: "Read a game's settings, or an earlier version of them.",
    roles: ['server', 'read'],
    ...givesSettings,
    query: z.object({ version: z.coerce.number().int().min(1).optional() }),
    async handle(call) {
      const { version } = call.query;
      return version ? { ...(await settingsAt(call, version)), version } : viewGame(await latestGame(call));
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/versions',
    summary: 'List the versions of the settings, newest first, with who changed what.',
    roles: ['server', 'read'],
    query: pageQuerySchema,
    reply: pageOf(versionSchema),
    async handle(call) {
      const game = await latestGame(call);
      const newest = Math.min(readCountCursor(call.query.cursor), game.rules.version);
      const limit = Math.min(call.query.limit, MAX_VERSIONS_PER_PAGE);
      const versions = await GameStore.of(call.services.table).versions(game, newest, limit + 1);
      const items = versions.slice(0, limit).map(({ settings, createdAt, ...rest }, index) => ({
        ...rest,
        createdAt: new Date(createdAt).toISOString(),
        changes: diffSettings(versions[index + 1]?.settings ?? resolveSettings({}), settings),
      }));
      const next = versions[limit];
      return { items, cursor: next && countCursor(next.version) };
    },
  }),
];
