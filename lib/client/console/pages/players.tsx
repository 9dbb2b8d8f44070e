import type { JSX } from 'preact';
import { points, stateOfPlayer, whole } from '../../../operator/wording.ts';
import type { StoredPlayerView } from '../../../service/play/store/player-view.ts';
import { go } from '../address.ts';
import { usePlace } from '../context.ts';
import { Choice, Field, Form, VERBATIM } from '../parts/forms.tsx';
import { Card, Link } from '../parts/layout.tsx';
import { numeric, PagedTable } from '../parts/table.tsx';
import { SuspectsCard } from './suspects.tsx';

const playsOf = ({ wins, losses, done }: StoredPlayerView): number => wins + losses + done;

export function PlayersPage(): JSX.Element {
  const {
    session: { game },
    address: { state = '' },
  } = usePlace();
  return (
    <>
      <SuspectsCard />
      <Card title="Players">
        <Form onSubmit={({ player }) => go({ game, player })}>
          <Choice
            label="State"
            options={{ '': 'any', excluded: 'excluded', banned: 'banned' }}
            value={state}
            onChange={(chosen) => go({ game, page: 'players', state: chosen })}
          />
          <Field label="Player id">
            <input {...VERBATIM} type="search" name="player" required />
          </Field>
          <button type="submit">Open this id</button>
        </Form>
        <PagedTable<StoredPlayerView>
          label="Players"
          route="/players"
          query={{ state }}
          arrange={(players) => players.toSorted((a, b) => playsOf(b) - playsOf(a))}
          none="There are no such players."
          columns={[
            {
              name: 'Player',
              kind: 'name',
              sortBy: ({ id }) => id,
              cell: ({ id }) => <Link to={{ player: id }}>{id}</Link>,
            },
            numeric('Rating', ({ rating }) => rating, points),
            numeric('Won', ({ wins }) => wins, whole),
            numeric('Lost', ({ losses }) => losses, whole),
            numeric('Done', ({ done }) => done, whole),
            numeric('Skipped', ({ skips }) => skips, whole),
            { name: 'State', sortBy: stateOfPlayer, cell: stateOfPlayer },
          ]}
        />
      </Card>
    </>
  );
}
