import type { JSX } from 'preact';
import { PRESET_NAMES } from '../../../core/presets.ts';
import { tidyId } from '../../../operator/pasted.ts';
import type { ListedGame } from '../../../service/games/routes.ts';
import { go, hrefOf } from '../address.ts';
import { usePlace } from '../context.ts';
import { useAction } from '../parts/actions.tsx';
import { Choice, Field, type Fields, Form, VERBATIM } from '../parts/forms.tsx';
import { Card } from '../parts/layout.tsx';
import { numeric, PagedTable } from '../parts/table.tsx';
import { connect } from '../session.ts';

export function GamesPage(): JSX.Element {
  const { session } = usePlace();
  const action = useAction();
  const create = ({ name = '', preset }: Fields): void =>
    action.run(async () => {
      const game = tidyId(name);
      await connect({ ...session, game }).create({ preset });
      go({ game });
      return `Created ${game}.`;
    });
  return (
    <>
      <Card title="Games">
        <PagedTable<ListedGame>
          label="Games"
          route="/v1/games"
          none="There is no game yet."
          columns={[
            { name: 'Game', kind: 'name', cell: ({ name }) => <a href={hrefOf({ game: name })}>{name}</a> },
            { name: 'Preset', cell: ({ preset }) => preset },
            { name: 'Experiment', cell: ({ experiment }) => experiment },
            numeric('Version', ({ version }) => version, String),
          ]}
        />
      </Card>
      <Card
        title="Create a game"
        note="A name has a-z, 0-9, - and _. The default preset suits most games, and the others are the papers' methods."
      >
        <Form onSubmit={create}>
          <Field label="Name">
            <input {...VERBATIM} name="name" required />
          </Field>
          <Choice label="Preset" name="preset" options={PRESET_NAMES} />
          <button type="submit" class="primary">
            Create game
          </button>
        </Form>
        {action.result}
      </Card>
    </>
  );
}
