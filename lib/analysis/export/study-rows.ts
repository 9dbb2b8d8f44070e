// A study's rows, out of DuckDB. Text is slow to sort and to take from there, so it travels as a place in a list.
import type { DuckDBDataChunk, DuckDBValue, DuckDBVector } from '@duckdb/node-api';
import { EARLIEST_PLAUSIBLE_TIME, RESULTS } from '../../core/outcome.ts';
import type { DroppedRows, Enrolment, StudyOutcome, StudySource } from '../report/source.ts';
import { type Database, literal } from './database.ts';

/** `playedAt`, in SQL. `least` passes over a null. */
const PLAYED_AT = `epoch_ms(CASE WHEN epoch_ms("time") < ${EARLIEST_PLAUSIBLE_TIME} THEN received_at
  ELSE least("time", received_at) END)::DOUBLE`;

const placeIn = (column: string, values: readonly string[]): string =>
  `list_position([${values.map(literal)}]::VARCHAR[], ${column}) - 1`;

const vector = <Value extends DuckDBValue = number>(
  chunk: DuckDBDataChunk,
  index: number,
): DuckDBVector<Value> => chunk.getColumnVector(index) as DuckDBVector<Value>;

/** Makes the table `raw_names`, which gives each `name` its `place` in the list that is returned. */
export async function listNames(database: Database): Promise<string[]> {
  await database.run(`CREATE TABLE raw_names AS SELECT name, (row_number() OVER (ORDER BY name) - 1)::INT AS place
    FROM (SELECT id AS name FROM raw_ids UNION SELECT unnest([player, arm, segment]) FROM enrolments) WHERE name IS NOT NULL`);
  const names: string[] = [];
  // As JSON, since each text that is taken on its own costs a call into DuckDB.
  const pages = `SELECT to_json(list(name ORDER BY place))::VARCHAR FROM raw_names GROUP BY place // 1024 ORDER BY min(place)`;
  for await (const rows of database.stream<[string]>(pages))
    for (const [page] of rows) names.push(...JSON.parse(page));
  return names;
}

export async function* readEnrolments(
  database: Database,
  names: readonly string[],
  experiment: string,
  withPast: boolean,
): AsyncGenerator<Enrolment[]> {
  const firstSeen = withPast
    ? `(SELECT min(${PLAYED_AT}) FROM outcomes o WHERE o.player = e.player)`
    : 'NULL::DOUBLE';
  const query = `SELECT p.place, a.place, s.place, epoch_ms(enrolled_at)::DOUBLE, ${firstSeen}
    FROM enrolments e JOIN raw_names p ON p.name = player
      LEFT JOIN raw_names a ON a.name = arm LEFT JOIN raw_names s ON s.name = segment
    WHERE experiment = ${literal(experiment)} ORDER BY p.place, enrolled_at`;
  for await (const rows of database.stream<[number, ...(number | null)[]]>(query)) {
    yield rows.map(([player, arm, segment, enrolledAt, firstSeenAt]) => ({
      player: names[player] as string,
      arm: names[arm ?? names.length],
      segment: names[segment ?? names.length],
      enrolledAt: enrolledAt ?? undefined,
      firstSeenAt: firstSeenAt ?? undefined,
    }));
  }
}

function refuse(fault: string): never {
  throw new Error(`a row of the table outcomes ${fault}`);
}

/** One at a time, since a batch of them would outlive a collection of garbage, and so cost far more. */
function* decode(
  chunk: DuckDBDataChunk,
  names: readonly string[],
  arms: readonly string[],
  outside: Uint32Array,
): Generator<StudyOutcome> {
  const [player, level, result, arm] = [
    vector(chunk, 0),
    vector(chunk, 1),
    vector(chunk, 2),
    vector(chunk, 3),
  ];
  const [time, seconds, forecast] = [vector(chunk, 4), vector(chunk, 5), vector(chunk, 6)];
  const [ratingBefore, ratingAfter, levelRating] = [vector(chunk, 7), vector(chunk, 8), vector(chunk, 9)];
  const isInside = vector<boolean>(chunk, 10);
  for (let row = 0, count = chunk.rowCount; row < count; row++) {
    if (!isInside.getItem(row)) {
      (outside[player.getItem(row) ?? refuse('has no player')] as number)++;
      continue;
    }
    yield {
      player: names[player.getItem(row) ?? names.length] ?? refuse('has no player'),
      level: names[level.getItem(row) ?? names.length] ?? refuse('has no level'),
      result:
        RESULTS[result.getItem(row) ?? RESULTS.length] ??
        refuse(`has a result that is none of ${RESULTS.join(', ')}`),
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

interface OutcomeChoice {
  experiment?: string;
  arms?: readonly string[];
  /** Whether the analysis may have to play the outcomes back, in the order of their arrival. */
  mayLackRatings: boolean;
}

/** It closes `database` at the end, since the analysis that follows needs the memory. */
async function* streamOutcomes(
  database: Database,
  names: readonly string[],
  { experiment, arms = [], mayLackRatings }: OutcomeChoice,
  outside: Uint32Array,
): AsyncGenerator<Iterable<StudyOutcome>> {
  const unrated = 'SELECT 1 FROM outcomes WHERE forecast + rating_after + level_rating IS NULL LIMIT 1';
  const needsReplay = mayLackRatings && (await database.all(unrated)).length > 0;
  // Keeping each player's outcomes together spares the analysis a cache miss at every row.
  const order = needsReplay
    ? 'received_at, sequence, p.place'
    : 'p.place, coalesce(sequence, epoch_ms(received_at))';
  const result = await database.connection.stream(`
    SELECT p.place, l.place, ${placeIn('result', RESULTS)}, ${placeIn('arm', arms)}, ${PLAYED_AT},
      seconds, forecast, rating_before, rating_after, level_rating,
      ${experiment === undefined ? 'true' : `experiment = ${literal(experiment)}`}
    FROM outcomes LEFT JOIN raw_names p ON p.name = player LEFT JOIN raw_names l ON l.name = "level"
    ORDER BY ${order}`);
  for await (const chunk of result) yield decode(chunk, names, arms, outside);
  database.close();
}

/** The outcomes of the experiment, or of the whole game, and then a count of each player's others. */
export function readOutcomes(
  database: Database,
  names: readonly string[],
  choice: OutcomeChoice,
): Pick<StudySource, 'outcomes' | 'dropped'> {
  const outside = new Uint32Array(names.length);
  function* dropped(): Generator<DroppedRows> {
    for (const [place, rows] of outside.entries())
      if (rows > 0) yield { reason: 'otherPlay', player: names[place], rows };
  }
  return { outcomes: streamOutcomes(database, names, choice, outside), dropped: [dropped()] };
}
