import { resolveSettings, type Settings } from '../../core/settings.ts';
import type { StudySource } from '../report/source.ts';
import { type Database, literal } from './database.ts';
import { listNames, readEnrolments, readOutcomes } from './study-rows.ts';

export const STUDY_COLUMNS = [
  'player',
  'level',
  'result',
  'time',
  'received_at',
  'sequence',
  'seconds',
  'experiment',
  'arm',
  'forecast',
  'rating_before',
  'rating_after',
  'level_rating',
];

export interface StudyChoice {
  /** By default the one that last enrolled a player. False takes the whole game, without arms. */
  experiment?: string | false | undefined;
  /** Whether to look up what enrolled players did before, which takes another pass. */
  needsFirstSeen?: boolean;
  /** Tables may have been edited, where DynamoDB's own files always hold the ratings. */
  mayLackRatings?: boolean;
}

export interface ExportedStudy {
  source: StudySource;
  experiment: string | undefined;
  /** The game's other experiments. */
  others: string[];
  /** The last that were in force during the experiment. */
  settings: Settings;
}

/** Nothing if the weights changed on the way, or are no longer known: then no ratio is the right one. */
function plannedWeights(
  versions: readonly Settings[],
  arms: readonly string[],
): Map<string, number> | undefined {
  const plans = versions.map(({ experiment }) =>
    (experiment?.arms ?? []).map(({ name, weight }) => [name, weight] as const),
  );
  const weights = new Map(plans[0]);
  const isSteady = new Set(plans.map((plan) => plan.map(String).sort().join(' '))).size === 1;
  return isSteady && arms.every((arm) => weights.get(arm)) ? weights : undefined;
}

/** What a report needs from the one game in `database`, which is closed once the outcomes have been read. */
export async function readStudy(database: Database, choice: StudyChoice): Promise<ExportedStudy> {
  const column = async (query: string): Promise<string[]> => (await database.all<[string]>(query)).flat();
  const held = await column('SELECT experiment FROM enrolments GROUP BY 1 ORDER BY max(enrolled_at) DESC, 1');
  const experiment = choice.experiment === false ? undefined : (choice.experiment ?? held[0]);
  if (experiment !== undefined && !held.includes(experiment)) {
    throw new Error(
      `nobody was enrolled in "${experiment}"; the experiments are: ${held.join(', ') || 'none'}`,
    );
  }
  const history: Settings[] = (await column('SELECT settings FROM settings ORDER BY version')).map((json) =>
    JSON.parse(json),
  );
  const during = history.filter((version) => version.experiment?.name === experiment);
  const settings = resolveSettings((experiment && during.at(-1)) || history.at(-1));
  const { mayLackRatings = true } = choice;
  const names = await listNames(database);
  const excluded = await column('SELECT to_json(id)::VARCHAR FROM players WHERE excluded');
  const excludedPlayers = new Set<string>(excluded.map((json) => JSON.parse(json)));
  if (experiment === undefined)
    return {
      source: { ...readOutcomes(database, names, { mayLackRatings }), excludedPlayers },
      experiment,
      others: [],
      settings,
    };

  const arms = await column(`SELECT DISTINCT arm FROM enrolments WHERE experiment = ${literal(experiment)}`);
  const weights = plannedWeights(during, arms);
  const source = {
    enrolments: readEnrolments(database, names, experiment, choice.needsFirstSeen ?? false),
    ...readOutcomes(database, names, { experiment, arms, mayLackRatings }),
    excludedPlayers,
    weights,
    hasNoPlan: weights === undefined,
  };
  return { source, experiment, others: held.filter((name) => name !== experiment), settings };
}
