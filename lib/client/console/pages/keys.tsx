import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { KeyView } from '../../../service/games/key-routes.ts';
import { useMay, usePlace } from '../context.ts';
import { Confirm, useAction } from '../parts/actions.tsx';
import { Choice, Field, type Fields, Form } from '../parts/forms.tsx';
import { Card, formatTime, NeedsKey } from '../parts/layout.tsx';
import { PagedTable } from '../parts/table.tsx';

import { Connect, type NewKey } from './connect.tsx';

const ROLES: Record<KeyView['role'], string> = {
  public: 'public: ships inside the game',
  server: "server: for the game's back end",
  read: 'read: only looks',
  expert: 'expert: looks, and decides tasks',
  operator: 'operator: runs this game',
};

export function KeysPage(): JSX.Element {
  const { game, caller } = usePlace();
  const action = useAction();
  const [created, setCreated] = useState<NewKey>();
  const create = ({ role, name }: Fields, form: HTMLFormElement): void =>
    action.run(async () => {
      setCreated(await game.post<NewKey>('/keys', { role, name: name?.trim() || undefined }));
      form.reset();
      return 'Copy the key now. It cannot be shown again.';
    });
  const revoke = ({ id }: KeyView): void =>
    action.run(async () => {
      await game.delete('/keys', { id });
      setCreated(undefined);
      return `Revoked ${id}.`;
    });
  const warningOf = ({ id, role }: KeyView): string => {
    if (id === caller.key) return 'You are signed in with this key, and will be signed out.';
    return role === 'public'
      ? 'Copies of the game that ship this key will stop working. This cannot be undone.'
      : 'Whatever uses this key will be refused. This cannot be undone.';
  };
  return (
    <>
      <Card title="Keys">
        {useMay('operate') ? (
          <>
            <PagedTable<KeyView>
              label="Keys"
              route="/keys"
              none="This game has no keys yet."
              keyOf={({ id }) => id}
              arrange={(keys) => keys.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))}
              columns={[
                { name: 'Name', kind: 'name', cell: ({ name }) => name ?? '–' },
                { name: 'Role', cell: ({ role }) => role },
                {
                  name: 'Action',
                  cell: (key) => (
                    <Confirm question={warningOf(key)} onConfirm={() => revoke(key)}>
                      Revoke
                    </Confirm>
                  ),
                },
                { name: 'Id', cell: ({ id }) => <code>{id}</code> },
                { name: 'Created', cell: ({ createdAt }) => formatTime(createdAt) },
              ]}
            />
            <Form onSubmit={create}>
              <Field label="Who or what will hold it">
                <input name="name" autocomplete="off" />
              </Field>
              <Choice label="Role" name="role" options={ROLES} />
              <button type="submit" class="primary">
                Create key
              </button>
            </Form>
            {action.result}
            {created && (
              <Field label={`The new ${created.role} key`}>
                <input readOnly value={created.key} onFocus={(event) => event.currentTarget.select()} />
              </Field>
            )}
          </>
        ) : (
          <NeedsKey kind="an operator key" />
        )}
      </Card>
      <Connect created={created} />
    </>
  );
}
