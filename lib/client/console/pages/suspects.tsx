import type { JSX } from 'preact';
import type { Suspects } from '../../../service/console/suspects.ts';
import { usePlace } from '../context.ts';
import { Card, Link } from '../parts/layout.tsx';
import { Loaded, useLoad } from '../parts/loading.tsx';
import { Table } from '../parts/table.tsx';

export function SuspectsCard(): JSX.Element {
  const { game } = usePlace();
  const load = useLoad(() => game.get<Suspects>('/suspects'));
  return (
    <Card title="Players who look like cheats">
      <Loaded load={load}>
        {({ items, complete }) => (
          <>
            <Table
              label="Suspects"
              rows={items}
              none="Nobody does."
              columns={[
                { name: 'Player', kind: 'name', cell: ({ id }) => <Link to={{ player: id }}>{id}</Link> },
                {
                  name: 'Why',
                  kind: 'text',
                  cell: ({ signs }) => signs.map(({ sign, reason }) => <div key={sign}>{reason}</div>),
                },
              ]}
            />
            {!complete && (
              <p class="note">Everyone's record of answers is watched, but only some players' speed.</p>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
