import type { JSX } from 'preact';
import { diffSettings } from '../../../core/settings-changes.ts';
import { authorOf } from '../../../operator/wording.ts';
import type { GameView, VersionView } from '../../../service/games/routes.ts';
import { useMay, usePlace } from '../context.ts';
import { Confirm, useAction } from '../parts/actions.tsx';
import { Changes } from '../parts/changes.tsx';
import { Badge, Card, formatTime } from '../parts/layout.tsx';
import { Loaded, useLoad } from '../parts/loading.tsx';
import { PagedTable } from '../parts/table.tsx';

function RollbackPreview({ current, version }: { current: GameView; version: number }): JSX.Element {
  const { game } = usePlace();
  const load = useLoad(() => game.get<GameView>('', { version }), version);
  return (
    <>
      <p>Going back to version {version} changes this:</p>
      <Loaded load={load}>
        {(earlier) => <Changes changes={diffSettings(current, { ...earlier, version: current.version })} />}
      </Loaded>
    </>
  );
}

export function History({ current }: { current: GameView }): JSX.Element {
  const { game } = usePlace();
  const action = useAction();
  const mayOperate = useMay('operate');
  const rollBack = (version: number): void =>
    action.run(async () => {
      const reply = await game.changeSettings('POST', '/rollback', { version }, { version: current.version });
      return `The settings of version ${version} are in force again, as version ${reply.version}.`;
    });
  const standing = ({ version }: VersionView): JSX.Element | false =>
    version === current.version ? (
      <Badge tone="fits">in force</Badge>
    ) : (
      mayOperate && (
        <Confirm
          question={<RollbackPreview current={current} version={version} />}
          onConfirm={() => rollBack(version)}
        >
          Roll back
        </Confirm>
      )
    );
  return (
    <Card title="History">
      {action.result}
      <PagedTable<VersionView>
        label="History"
        route="/versions"
        keyOf={({ version }) => version}
        columns={[
          {
            name: 'Version',
            cell: (version) => (
              <>
                <div>{version.version}</div>
                {standing(version)}
              </>
            ),
          },
          {
            name: 'Change',
            kind: 'text',
            cell: (version) => (
              <>
                <div class="note">
                  {authorOf(version)}, {formatTime(version.createdAt)}
                  {version.note && `: ${version.note}`}
                </div>
                <Changes
                  changes={version.changes}
                  none={version.version === 1 ? 'The default settings.' : 'No setting changed.'}
                />
              </>
            ),
          },
        ]}
      />
    </Card>
  );
}
