// See docs/internals/decisions/3-quiet-game-shortcut.md.

const IDLE_MS = 10_000;

/** Takes the direct way with a batch's lone record if the game is quiet. Otherwise, or if that fails, the queue. */
export type Shortcut = <Item>(
  records: readonly Item[],
  direct: (only: Item) => Promise<void>,
  queued: () => Promise<void>,
) => Promise<void>;

/** Call the result as each batch begins. A first batch is not quiet, since a new instance may be a sign of a rush. */
export function watchForQuiet(): () => Shortcut {
  let previous = Number.POSITIVE_INFINITY;
  return () => {
    const quiet = Date.now() - previous >= IDLE_MS;
    previous = Date.now();
    return ([only, ...others], direct, queued) =>
      quiet && only && others.length === 0 ? direct(only).catch(queued) : queued();
  };
}
