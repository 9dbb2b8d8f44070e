import type { JSX } from 'preact';
import { count } from '../../../analysis/count.ts';
import { findPlayer } from '../../../operator/find.ts';
import type { RemoteGame } from '../../../operator/remote-game.ts';
import { type Restriction, restrict } from '../../../operator/restrictions.ts';
import { voidOutcomes } from '../../../operator/void-outcomes.ts';
import {
  describeResult,
  describeVoid,
  percent,
  points,
  stateOfPlayer,
  whole,
  winRate,
} from '../../../operator/wording.ts';
import type { LoggedOutcome } from '../../../service/play/log-routes.ts';
import type { StoredPlayerView } from '../../../service/play/store/player-view.ts';
import { Chart } from '../charts/chart.tsx';
import { trajectoryChart } from '../charts/trajectory.ts';
import { useMay, usePlace } from '../context.ts';
import { Confirm, useAction } from '../parts/actions.tsx';
import { Card, formatTime, Legend, Link, NeedsKey, Tile } from '../parts/layout.tsx';
import { Loaded, useLoad } from '../parts/loading.tsx';
import { numeric, Table } from '../parts/table.tsx';

const MAX_OUTCOMES = 500;

interface History {
  player: StoredPlayerView;
  log: LoggedOutcome[];
  isWhole: boolean;
}

async function readHistory(game: RemoteGame, given: string): Promise<History> {
  const player = await findPlayer(game, given);
  const { items, more } = await game.list<LoggedOutcome>('/outcomes', { player: player.id }, MAX_OUTCOMES);
  // A grade goes with the answer that it grades.
  const flagged = new Set<string | undefined>(items.flatMap((outcome) => (outcome.void ? outcome.id : [])));
  return {
    player,
    log: items.map((outcome) => (flagged.has(outcome.grades) ? { ...outcome, void: true } : outcome)),
    isWhole: !more,
  };
}

function Sanctions({ id, excluded, banned }: StoredPlayerView): JSX.Element {
  const { game } = usePlace();
  const action = useAction();
  const apply = (restriction: Restriction, done: string) => (): void =>
    action.run(() => restrict(game, restriction, [id]).then(() => done));
  const voidAll = (): void =>
    action.run(
      async () =>
        `${describeVoid(await voidOutcomes(game, { players: [id] }, {}), {})} Rebuild on the Repair page to change the ratings.`,
    );
  if (!useMay('operate')) return <NeedsKey kind="an operator key" />;
  return (
    <>
      <div class="row">
        {!banned && (
          <Confirm
            question={
              excluded
                ? 'What they do from now on will count again.'
                : 'They play on and are not told, but move no level, and their answers count for nothing.'
            }
            onConfirm={excluded ? apply('include', 'Included again.') : apply('exclude', 'Excluded.')}
          >
            {excluded ? 'Include' : 'Exclude'}
          </Confirm>
        )}
        <Confirm
          question={
            banned
              ? 'They will be able to play, and what they do will count.'
              : 'Their play will be refused. Their log is kept, and you can lift the ban.'
          }
          onConfirm={banned ? apply('unban', 'The ban is lifted.') : apply('ban', 'Banned.')}
        >
          {banned ? 'Lift the ban' : 'Ban'}
        </Confirm>
        <Confirm
          question="The next rebuild will leave out all that they have done so far. You can undo this on the Repair page."
          onConfirm={voidAll}
        >
          Void their outcomes
        </Confirm>
      </div>
      {action.result}
    </>
  );
}

function Trajectory({ player, log, isWhole }: History): JSX.Element {
  const counted = log.filter((outcome) => !outcome.void);
  const voided = log.length - counted.length;
  const note = `From ${isWhole ? '' : 'their latest '}${count(counted.length, 'outcome')}${voided > 0 ? `, leaving out ${whole(voided)} void` : ''}. The path is as it was logged at the time.`;
  return (
    <Card title="Trajectory" note={note}>
      {counted.length > 0 && (
        <>
          <Legend
            lines={{ players: 'Rating and deviation', tooEasy: 'Rating now' }}
            items={{
              fits: 'Level won',
              tooHard: 'Level lost',
              muted: 'Not rated: a task, a skip or the tutorial',
            }}
          />
          <Chart options={trajectoryChart(counted, player.rating)} />
        </>
      )}
    </Card>
  );
}

function Player(history: History): JSX.Element {
  const { player, log } = history;
  return (
    <>
      <Card title={player.id}>
        <dl class="tiles">
          <Tile name="State" value={stateOfPlayer(player)} alarm={player.excluded} />
          <Tile name="Rating" value={points(player.rating)} detail={`± ${points(player.deviation)}`} />
          <Tile
            name="Won"
            value={winRate(player)}
            detail={`${whole(player.wins)} won, ${whole(player.losses)} lost`}
          />
          <Tile name="Tasks done" value={whole(player.done)} detail={count(player.skips, 'skip')} />
        </dl>
        <Sanctions {...player} />
      </Card>
      <Trajectory {...history} />
      <Card title="Latest outcomes">
        <Table<LoggedOutcome>
          label="Latest outcomes"
          rows={log.toReversed()}
          none="They have none yet."
          columns={[
            { name: 'Level', kind: 'name', cell: ({ level }) => <Link to={{ level }}>{level}</Link> },
            { name: 'Result', cell: describeResult },
            { name: 'Answer', cell: ({ answer }) => answer },
            numeric('Forecast', ({ rated, forecast }) => (rated ? forecast : undefined), percent),
            numeric(
              'Seconds',
              ({ seconds }) => seconds,
              (seconds) => seconds.toFixed(1),
            ),
            { name: 'Picked for', cell: ({ reason }) => reason },
            { name: 'Arm', cell: ({ arm }) => arm },
            { name: 'When', cell: ({ receivedAt }) => formatTime(receivedAt) },
          ]}
        />
      </Card>
    </>
  );
}

export function PlayerPage(): JSX.Element {
  const {
    game,
    address: { player: given = '' },
  } = usePlace();
  const load = useLoad(() => readHistory(game, given), given);
  if (load.failure?.kind === 'not-found')
    return (
      <Card
        title={given}
        note="No player has exactly this id. Someone who has only just played may still be in the queue."
      />
    );
  return <Loaded load={load}>{(history) => <Player {...history} />}</Loaded>;
}
