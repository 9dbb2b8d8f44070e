import type { JSX } from 'preact';
import { whole } from '../../../operator/wording.ts';
import type { QueueView } from '../../../service/matching/queue-routes.ts';
import { usePlace } from '../context.ts';
import { Badge, Card, Tile, type Tone } from '../parts/layout.tsx';
import { Loaded, useLoad } from '../parts/loading.tsx';
import { numeric, Table } from '../parts/table.tsx';

type Round = QueueView['rounds'][number];

const STATES: Record<Round['state'], [Tone, string]> = {
  empty: ['muted', 'empty'],
  short: ['tooEasy', 'too few to start'],
  open: ['players', 'has seats'],
  full: ['fits', 'full'],
};

function Queue({
  platform,
  waiting,
  longestWaitSeconds,
  moreWaiting,
  rounds,
  moreRounds,
}: QueueView): JSX.Element {
  return (
    <Card title={platform}>
      <dl class="tiles">
        <Tile
          name="Waiting"
          value={whole(waiting) + (moreWaiting ? '+' : '')}
          detail="players with no seat"
        />
        <Tile name="Longest wait" value={`${whole(longestWaitSeconds)} s`} />
        <Tile
          name="Rounds"
          value={whole(rounds.length) + (moreRounds ? '+' : '')}
          detail="that have not ended"
        />
      </dl>
      <Table<Round>
        label={`Rounds on ${platform}`}
        rows={rounds}
        none="No server has registered a round here."
        columns={[
          { name: 'Round', kind: 'name', sortBy: ({ id }) => id, cell: ({ id }) => id },
          {
            name: 'State',
            sortBy: ({ state }) => state,
            cell: ({ state }) => <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>,
          },
          {
            name: 'Seats',
            kind: 'number',
            sortBy: ({ taken }) => taken,
            cell: ({ taken, capacity }) => `${taken} of ${capacity}`,
          },
          numeric('Unconfirmed', ({ unconfirmed }) => unconfirmed, whole),
          numeric('Least', ({ minSize }) => minSize, whole),
          { name: 'Mode', cell: ({ mode }) => mode },
          { name: 'Level', cell: ({ level }) => level },
          { name: 'Arm', cell: ({ arm }) => arm },
        ]}
      />
    </Card>
  );
}

export function RoundsPage(): JSX.Element {
  const { game } = usePlace();
  const load = useLoad(() => game.get<{ queues: QueueView[] }>('/queues'));
  const none = (
    <Card
      title="No rounds are open, and nobody is waiting"
      note="A multiplayer game's queues and rounds show here, for each platform."
    />
  );
  return (
    <Loaded load={load}>
      {({ queues }) =>
        queues.length > 0 ? queues.map((queue) => <Queue key={queue.platform} {...queue} />) : none
      }
    </Loaded>
  );
}
