import { randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { type Clustering, clusterProfiles, type Stage } from '../analysis/cluster/cluster.ts';
import { NOISE } from '../analysis/cluster/dbscan.ts';
import { drawClusters, FIGURE_FILES } from '../analysis/cluster/figures.ts';
import {
  ProfileCollector,
  type Profiles,
  successRate,
  triesPerComponent,
  triesToTellApart,
} from '../analysis/cluster/profiles.ts';
import { readProfiles } from '../analysis/cluster/read-profiles.ts';
import type { SessionSizes } from '../analysis/cluster/sessions.ts';
import { readPages } from '../analysis/pages.ts';
import type { TableOptions } from '../analysis/table/types.ts';
import { writeCsv } from '../analysis/table/write-csv.ts';
import type { ComponentTree } from '../core/components/trees.ts';
import type { PlayerView } from '../core/engine/views.ts';
import type { Settings } from '../core/settings.ts';
import { type CallService, createServiceCaller, type ServiceOptions } from '../operator/service-caller.ts';
import { MAX_GROUPS_PER_REQUEST } from '../service/matching/group-routes.ts';
import { pack } from '../service/platform/batching.ts';
import { refuseToOverwrite } from './files.ts';
import { findGameInEnvironment } from './find-service.ts';
import { count, Reporter } from './reporter.ts';
import { loadSettings } from './settings.ts';

export interface ClusterCommandOptions extends TableOptions, SessionSizes, Partial<ServiceOptions> {
  out: string;
  settings?: string;
  styleRadius?: number;
  skillRadius?: number;
  publish?: boolean;
  json?: boolean;
}

const PARALLEL_REQUESTS = 4;
/** Even a few players whose rates are noise can link two clusters into one. */
const TOLERATED_THIN_SHARE = 0.1;
const GROUPS_FILE = 'groups.csv';

async function connect(options: ClusterCommandOptions): Promise<CallService> {
  const service = await findGameInEnvironment(options).catch((error) => {
    throw new Error(`to read from a service or publish to one, ${error.message}; otherwise give a file`);
  });
  return createServiceCaller(service);
}

async function fetchProfiles(call: CallService): Promise<Profiles> {
  const collector = new ProfileCollector();
  for await (const players of readPages<PlayerView>((page) => call('GET', page), '/players')) {
    for (const { id, components = {} } of players) {
      collector.addPlayer(id);
      for (const [name, counts] of Object.entries(components)) collector.add(id, name, counts);
    }
  }
  return collector.finish();
}

/** Returns how many players the service accepted. */
async function publish(call: CallService, { players }: Profiles, { groups }: Clustering): Promise<number> {
  const id = randomUUID();
  const members = groups.flatMap(({ name, players: rows }) =>
    rows.map((row) => ({ player: players[row], group: name })),
  );
  let accepted = 0;
  const send = async (batch: object[]): Promise<void> => {
    const body = JSON.stringify({ id, groups: batch });
    const reply = await call<{ accepted: number }>('POST', '/groups', body);
    accepted += reply.accepted;
  };
  await pMap(pack(members, MAX_GROUPS_PER_REQUEST), send, { concurrency: PARALLEL_REQUESTS });
  return accepted;
}

async function writeResults(out: string, profiles: Profiles, clustering: Clustering): Promise<void> {
  const groupOf = new Map(
    clustering.groups.flatMap(({ name, players }) => players.map((row) => [row, name])),
  );
  const labelOf = ({ labels }: Stage, row: number): number | undefined =>
    labels[row] === NOISE ? undefined : (labels[row] as number) + 1;
  const rows = clustering.sessions.flatMap((session, index) =>
    session.map((row) => [
      profiles.players[row],
      groupOf.get(row),
      index + 1,
      successRate(profiles, row),
      labelOf(clustering.style, row),
      labelOf(clustering.skill, row),
    ]),
  );
  await mkdir(out, { recursive: true });
  const header = ['player', 'group', 'session', 'successRate', 'styleCluster', 'skillCluster'];
  await writeCsv(join(out, GROUPS_FILE), header, [rows]);
  const figures = drawClusters(profiles, clustering);
  for (const name of FIGURE_FILES) {
    const figure = figures.get(name);
    // A figure from an earlier run would pass for one of this run.
    await (figure ? writeFile(join(out, name), figure.source) : rm(join(out, name), { force: true }));
  }
}

const namesIn = (trees: readonly ComponentTree[] = []): string[] =>
  trees.flatMap(({ name, children }) => [name, ...namesIn(children)]);

function fewTriesWarning(profiles: Profiles, { successRateDelta }: Settings): string | false {
  const needed = triesToTellApart(successRateDelta);
  const tries = triesPerComponent(profiles);
  const thin = tries.filter((mean) => mean < needed).length;
  return (
    thin > TOLERATED_THIN_SHARE * tries.length &&
    `too few tries to tell players apart: ${thin} of ${count(tries.length, 'player')} have under ${needed} for each component, so weak and strong ones may share a group. Gather more play, or raise successRateDelta from ${successRateDelta}`
  );
}

function warnings(profiles: Profiles, settings: Settings, clustering: Clustering, minSize: number): string[] {
  const declared = new Set(namesIn(settings.componentTrees));
  const strays = declared.size > 0 ? profiles.components.filter((name) => !declared.has(name)) : [];
  const last = clustering.sessions.at(-1)?.length ?? 0;
  return [
    strays.length > 0 && `in no tree, so they count for style but not for skill: ${strays.join(', ')}`,
    clustering.style.clusters === 0 && 'no cluster of styles was found, so all players count as one style',
    fewTriesWarning(profiles, settings),
    last < minSize &&
      `the last session has ${count(last, 'player')}: no sessions of these sizes add up to everyone`,
  ].filter((warning) => warning !== false);
}

function describe(name: string, { radius, suggestion, clusters, noise }: Stage): string {
  const source = suggestion ? 'suggested' : 'given';
  return `By ${name}, at the ${source} radius ${radius}: ${count(clusters, 'cluster')}, and ${count(noise, 'player')} as noise.`;
}

export async function cluster(file: string | undefined, options: ClusterCommandOptions): Promise<void> {
  const { out, minSize, maxSize } = options;
  if (maxSize < minSize) throw new Error(`--max-size is ${maxSize}, and must be at least --min-size`);
  const reporter = new Reporter(options);
  const call = file === undefined || options.publish || options.url ? await connect(options) : undefined;
  await refuseToOverwrite([file], [join(out, GROUPS_FILE)]);
  const settings = call && !options.settings ? await call<Settings>('GET', '') : await loadSettings(options);
  const profiles = await reporter.withProgress('Reading', async (onProgress) =>
    file === undefined
      ? fetchProfiles(call ?? (await connect(options)))
      : readProfiles(file, { ...reporter.reading(options), onProgress }),
  );

  const clustering = clusterProfiles(profiles, { ...settings, ...options });
  await writeResults(out, profiles, clustering);
  for (const warning of warnings(profiles, settings, clustering, minSize)) reporter.warn(warning);
  const published = call && options.publish ? await publish(call, profiles, clustering) : undefined;

  const { style, skill, groups, sessions } = clustering;
  const summarise = ({ radius, clusters, noise }: Stage): object => ({ radius, clusters, noise });
  const lines = [
    describe('style', style),
    describe('skill', skill),
    `Placed all ${count(profiles.players.length, 'player')} in ${count(groups.length, 'group')} and ${count(sessions.length, 'session')}; see ${join(out, GROUPS_FILE)}.`,
    ...(published === undefined ? [] : [`Published the groups of ${count(published, 'player')}.`]),
  ];
  reporter.finish(
    {
      players: profiles.players.length,
      style: summarise(style),
      skill: summarise(skill),
      groups: groups.map(({ name, players }) => ({ name, players: players.length })),
      sessions: sessions.length,
      published,
    },
    lines.join('\n'),
  );
}
