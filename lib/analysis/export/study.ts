import type { DuckDBDataChunk, DuckDBValue, DuckDBVector } from '@duckdb/node-api';
import { RESULTS, type Result, resolveSettings, type Settings } from '../../core/engine/index.ts';
import type { Enrolment, StudyOutcome, StudySource } from '../report/source.ts';
import { type Database, literal } from './database.ts';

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
}

export interface ExportedStudy {
  source: StudySource;
  experiment: string | undefined;
  /** The game's other experiments. */
  others: string[];
  /** The last that were in force during the experiment. */
  settings: Settings;
}

/** Without the client's time, the time of arrival is the best there is. */
const PLAYED_AT = 'epoch_ms(coalesce("time", received_at))::DOUBLE';

type Text = string | null;
type Real = number | null;

async function* enrolments(
  database: Database,
  experiment: string,
  withPast: boolean,
): AsyncGenerator<Enrolment[]> {
  const firstSeen = withPast
    ? `(SELECT min(${PLAYED_AT}) FROM outcomes o WHERE o.player = e.player)`
    : 'NULL::DOUBLE';
  const query = `SELECT player, arm, epoch_ms(enrolled_at)::DOUBLE, segment, ${firstSeen}
    FROM enrolments e WHERE experiment = ${literal(experiment)} ORDER BY enrolled_at, player`;
  for await (const rows of database.stream<[string, string, Real, Text, Real]>(query)) {
    yield rows.map(([player, arm, enrolledAt, segment, firstSeenAt]) => ({
      player,
      arm,
      enrolledAt: enrolledAt ?? undefined,
      segment: segment ?? undefined,
      firstSeenAt: firstSeenAt ?? undefined,
    }));
  }
}

/** Makes the table `raw_names`, which gives each id its place in the list that is returned. */
async function listNames(database: Database): Promise<string[]> {
  await database.run(`CREATE TABLE raw_names AS
    SELECT id, (row_number() OVER (ORDER BY id) - 1)::INT AS place FROM (SELECT id FROM players UNION SELECT id FROM levels)`);
  const names: string[] = [];
  for await (const rows of database.stream<[string]>('SELECT id FROM raw_names ORDER BY place'))
    for (const [id] of rows) names.push(id);
  return names;
}

/** One at a time, since a batch of them would outlive a collection of garbage, and so cost far more. */
function* decode(
  chunk: DuckDBDataChunk,
  names: readonly string[],
  arms: readonly string[],
): Generator<StudyOutcome> {
  const column = <Value = number>(index: number): DuckDBVector<Value & DuckDBValue> =>
    chunk.getColumnVector(index) as DuckDBVector<Value & DuckDBValue>;
  const [player, level, result, arm] = [column(0), column(1), column(2), column(3)];
  const [time, seconds, forecast] = [column(4), column(5), column(6)];
  const [ratingBefore, ratingAfter, levelRating] = [column(7), column(8), column(9)];
  for (let row = 0, count = chunk.rowCount; row < count; row++) {
    yield {
      player: (names[player.getItem(row) ?? names.length] ?? column<string>(10).getItem(row)) as string,
      level: (names[level.getItem(row) ?? names.length] ?? column<string>(11).getItem(row)) as string,
      result: RESULTS[result.getItem(row) as number] as Result,
      arm: arms[arm.getItem(row) ?? arms.length],
      time: time.getItem(row) ?? undefined,
      seconds: seconds.getItem(row) ?? undefined,
      forecast: forecast.getItem(row) ?? undefined,
      ratingBefore: ratingBefore.getItem(row) ?? undefined,
      ratingAfter: ratingAfter.getItem(row) ?? undefined,
      levelRating: levelRating.getItem(row) ?? undefined,
    };
  }
}

/**
 * Text is slow to sort and to take from DuckDB, so it travels as a place in a list wherever one has it.
 * Each player's outcomes come together, which spares the analysis a cache miss at every row.
 */
async function* outcomes(
  database: Database,
  arms: string[],
  experiment?: string,
): AsyncGenerator<Iterable<StudyOutcome>> {
  const names = await listNames(database);
  const placeIn = (column: string, values: readonly string[]): string =>
    `list_position([${values.map(literal)}]::VARCHAR[], ${column}) - 1`;
  const result = await database.connection.stream(`
    SELECT p.place, l.place, ${placeIn('result', RESULTS)}, ${placeIn('arm', arms)}, ${PLAYED_AT},
      seconds, forecast, rating_before, rating_after, level_rating,
      if(p.place IS NULL, player, NULL), if(l.place IS NULL, "level", NULL)
    FROM outcomes LEFT JOIN raw_names p ON p.id = player LEFT JOIN raw_names l ON l.id = "level"
    ${experiment === undefined ? '' : `WHERE experiment = ${literal(experiment)}`}
    ORDER BY p.place, received_at, sequence`);
  for await (const chunk of result) yield decode(chunk, names, arms);
  // The analysis that follows needs the memory.
  database.close();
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
  if (experiment === undefined)
    return { source: { outcomes: outcomes(database, []) }, experiment, others: [], settings };

  const arms = await column(`SELECT DISTINCT arm FROM enrolments WHERE experiment = ${literal(experiment)}`);
  const weights = plannedWeights(during, arms);
  const source = {
    enrolments: enrolments(database, experiment, choice.needsFirstSeen ?? false),
    outcomes: outcomes(database, arms, experiment),
    weights,
    hasNoPlan: weights === undefined,
  };
  return { source, experiment, others: held.filter((name) => name !== experiment), settings };
}
