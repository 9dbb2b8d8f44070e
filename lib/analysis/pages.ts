/** Gives each page of one of the API's lists. `get` reads a route of one game, such as `/players?limit=10`. */
export async function* readPages<Item>(
  get: (route: string) => Promise<{ items: Item[]; cursor?: string }>,
  route: string,
  query: Record<string, string> = {},
): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  do {
    const page = await get(`${route}?${new URLSearchParams(cursor ? { ...query, cursor } : query)}`);
    yield page.items;
    cursor = page.cursor;
  } while (cursor);
}
