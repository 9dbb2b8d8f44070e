import type { JSX } from 'preact';
import { describeProgress, whole } from '../../../operator/wording.ts';
import type { PoolView } from '../../../service/console/pools.ts';
import { Badge, Link } from './layout.tsx';
import { numeric, Table } from './table.tsx';

export function PoolTable({ pools }: { pools: PoolView[] }): JSX.Element {
  return (
    <Table<PoolView>
      label="Pools"
      rows={pools}
      none="There are no levels yet."
      columns={[
        {
          name: 'Pool',
          kind: 'name',
          cell: ({ pool, served }) => (
            <>
              <Link to={{ page: 'levels', pool }}>{pool}</Link> {!served && <Badge>not drawn from</Badge>}
            </>
          ),
        },
        numeric('Levels', ({ levels }) => levels, whole),
        numeric('Active', ({ active }) => active, whole),
        numeric('Retired', ({ retired }) => retired, whole),
        numeric('Withdrawn', ({ withdrawn }) => withdrawn, whole),
        numeric('Results', ({ results }) => results, whole),
        { name: 'Progress', cell: describeProgress },
      ]}
    />
  );
}
