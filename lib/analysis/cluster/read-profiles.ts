import {
  componentCountsSchema,
  componentNameSchema,
  componentsSchema,
} from '../../core/components/profile.ts';
import { idSchema, parseInput } from '../../core/input.ts';
import { badCell, isMissing, missingCell } from '../table/cells.ts';
import { labelReader } from '../table/labels.ts';
import type { Notation } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import type { Cells, ReadOptions, TableSpec } from '../table/types.ts';
import { ProfileCollector, type Profiles } from './profiles.ts';

type Column = 'player' | 'component' | 'tries' | 'successes' | 'components' | 'id';

const PROFILES: TableSpec<Column> = {
  columns: {
    player: ['player id'],
    component: [],
    tries: ['attempts'],
    successes: [],
    components: [],
    id: [],
  },
  required: ['player'],
  ids: ['player', 'id'],
  numbers: ['tries', 'successes'],
  large: ['tries', 'successes'],
  list: 'outcomes',
};

function readCount(column: Column, cells: Cells<Column>, { numbers }: Notation): number {
  const count = numbers.read(column, cells[column]);
  if (count === undefined) throw missingCell(column);
  if (!Number.isSafeInteger(count) || count < 0)
    throw badCell(column, cells[column], 'a count (see --decimal if it has a thousands mark)');
  return count;
}

/** Reads rows of one component each, or a log whose outcomes have `components`. A player's rows add up. */
export async function readProfiles(file: string, options: ReadOptions): Promise<Profiles> {
  const collector = new ProfileCollector();
  const readPlayer = labelReader('player', idSchema, options.warn);
  const readComponent = labelReader('component', componentNameSchema, options.warn);
  const outcomeIds = new Set<string>();

  const rows = readTable(file, PROFILES, options, (cells, notation) => {
    const player = readPlayer(cells.player);
    if (player === undefined) throw missingCell('player');
    if (!isMissing(cells.components)) {
      const components = parseInput(componentsSchema, notation.json('components', cells.components));
      const key = JSON.stringify([player, cells.id]);
      if (outcomeIds.has(key)) return;
      if (cells.id !== undefined && cells.id !== null) outcomeIds.add(key);
      for (const [name, counts] of Object.entries(components)) collector.add(player, name, counts);
    } else if (!isMissing(cells.component ?? cells.tries ?? cells.successes)) {
      const component = readComponent(cells.component);
      if (component === undefined) throw missingCell('component');
      const counts = {
        tries: readCount('tries', cells, notation),
        successes: readCount('successes', cells, notation),
      };
      if (counts.successes > counts.tries) parseInput(componentCountsSchema, counts);
      collector.add(player, component, counts);
    }
    collector.addPlayer(player);
  });
  // The parser yields nothing, so one step reads the whole file.
  await rows.next();
  return collector.finish();
}
