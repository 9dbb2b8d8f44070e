import { CONFIDENCE_BINS, type LevelGroup, type ScienceSource } from '../report/science/results.ts';
import { type Database, literal } from './database.ts';

/** What `readScience` reads of `answers`, besides a study's columns. */
export const SCIENCE_COLUMNS = ['answer', 'counted', 'verdict'];

const KIND = `CASE WHEN t."level" IS NULL THEN 'other' WHEN t.gold IS NOT NULL THEN 'gold' WHEN t.state <> 'open' THEN t.state
  WHEN NOT t.active THEN 'withdrawn' WHEN t.answers = 0 THEN 'unstarted' ELSE 'open' END`;

const GROUPS = `
SELECT l.pool, ${KIND} AS kind,
  least(floor(coalesce(t.confidence, 0) * ${CONFIDENCE_BINS}), ${CONFIDENCE_BINS - 1}) AS bin,
  coalesce(a.given, 0)::DOUBLE AS answersEach, count(*)::DOUBLE AS levels,
  ${['confidence', 'uncounted', 'judged', '"right"'].map((name) => `coalesce(sum(${name}), 0)::DOUBLE AS ${name}`).join(', ')}
FROM levels l
LEFT JOIN tasks t ON t."level" = l.id
LEFT JOIN (
  SELECT "level", count(*) AS given, count_if(NOT counted) AS uncounted,
    count_if(counted AND verdict IS NOT NULL) AS judged, count_if(counted AND verdict = 'win') AS "right"
  FROM raw_given GROUP BY 1
) a ON a."level" = l.id
WHERE t."level" IS NOT NULL OR a."level" IS NOT NULL
GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`;

/** What a report needs of the tasks and answers of the one game in `database`. Nothing, if there are no answers. */
export async function readScience(
  database: Database,
  experiment?: string,
): Promise<ScienceSource | undefined> {
  await database.fill(
    'CREATE TABLE raw_given AS SELECT player, "level", experiment, counted, verdict FROM answers',
  );
  const [[volunteers] = [0]] = await database.all<[number]>(
    'SELECT count(DISTINCT player)::DOUBLE FROM raw_given',
  );
  if (volunteers === 0) return undefined;
  const groups = (
    await database.connection.runAndReadAll(GROUPS)
  ).getRowObjectsJS() as unknown as LevelGroup[];
  const answersOf = new Map<string, number>();
  if (experiment !== undefined) {
    const query = `SELECT to_json(player)::VARCHAR, count(*)::DOUBLE FROM raw_given
      WHERE experiment = ${literal(experiment)} GROUP BY player`;
    for await (const rows of database.stream<[string, number]>(query))
      for (const [player, given] of rows) answersOf.set(JSON.parse(player), given);
  }
  return { groups, volunteers, answersOf };
}
