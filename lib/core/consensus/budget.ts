const encoder = new TextEncoder();

/** The first rows that fit in about `bytes` of JSON, and never fewer than `least`. */
export function withinBytes<Row>(rows: readonly Row[], bytes: number, least: number): Row[] {
  const kept = [...rows];
  const sizeOf = (value: unknown): number => encoder.encode(JSON.stringify(value)).length;
  let size = sizeOf(kept);
  while (size > bytes && kept.length > least) size -= sizeOf(kept.pop()) + 1;
  return kept;
}
