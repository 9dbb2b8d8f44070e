import {
  type Dialect,
  extra,
  ITEM_COLUMNS,
  logSortKey,
  type Steps,
  sharedSteps,
} from '../../service/export/views.ts';

/** These are worked out once, and not for each query. */
export const SMALL_STEPS = ['raw_games', 'raw_players', 'raw_settled', 'raw_grades', 'raw_entries'];

/**
 * DuckDB's steps from `raw_full` and `raw_changes`, in order. They never sort the log, and each join has its smaller
 * side on the right, which is the one that is held in memory.
 */
export function duckDbSteps(dialect: Dialect): Steps & Record<string, string> {
  const isRecord = (record: string): string =>
    `${dialect.recordField(record, 'sequence', 'integer')} IS NOT NULL`;
  return {
    raw_items: `
SELECT ${ITEM_COLUMNS} FROM raw_full
LEFT JOIN (SELECT pk AS changed_pk, sk AS changed_sk FROM raw_changes) k ON changed_pk = pk AND changed_sk = sk
WHERE changed_pk IS NULL
UNION ALL
SELECT ${ITEM_COLUMNS} FROM (
  SELECT *, row_number() OVER (PARTITION BY pk, sk ORDER BY "period" DESC) AS age FROM raw_changes
) n WHERE age = 1 AND NOT deleted`,
    ...sharedSteps(dialect),
    raw_last: `
SELECT owner, ${logSortKey('log_id')} AS sk, "record" FROM (SELECT owner, unnest("last", max_depth := 2) FROM raw_players) l`,
    // Those of `last` for which the log speaks: it has the record too, or has made it void.
    raw_settled: `
SELECT l.owner, l.sk FROM raw_items i JOIN raw_last l ON l.owner = i.pk AND l.sk = i.sk
WHERE ${isRecord('i."record"')} OR coalesce(i."void", false)`,
    raw_log: `
SELECT pk AS owner, "record" FROM raw_items
WHERE "type" = 'outcome' AND ${isRecord('"record"')} AND NOT coalesce("void", false)
UNION ALL
SELECT l.owner, l."record" FROM raw_last l LEFT JOIN raw_settled s ON s.owner = l.owner AND s.sk = l.sk
WHERE s.sk IS NULL`,
    raw_grades: `SELECT * FROM raw_log WHERE ${extra(dialect, '"record"', 'grades')} IS NOT NULL`,
    // Joining on the players drops all that is left behind a tombstone.
    raw_outcomes: `
SELECT p.game, p.player, p.state, o."record", g."record" AS grade, g.owner IS NOT NULL AS graded
FROM raw_log o
JOIN raw_players p ON p.owner = o.owner
LEFT JOIN raw_grades g
  ON g.owner = o.owner AND ${extra(dialect, 'g."record"', 'grades')} = ${dialect.recordField('o."record"', 'outcome.id', 'text')}
WHERE ${extra(dialect, 'o."record"', 'grades')} IS NULL`,
    raw_entries: `
SELECT p.game, p.player, i.kind, i.entry
FROM raw_items i JOIN raw_players p ON p.owner = i.pk WHERE i."type" = 'journalEntry'`,
  };
}
