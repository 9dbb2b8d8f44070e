import { sum } from 'd3-array';
import type { JSX } from 'preact';
import { count } from '../../../analysis/count.ts';
import { percent, whole } from '../../../operator/wording.ts';
import type { Overview } from '../../../service/console/schema.ts';
import type { Status } from '../../../service/console/status.ts';
import { go } from '../address.ts';
import { calibrationChart } from '../charts/calibration.ts';
import { Chart } from '../charts/chart.tsx';
import { describeMisfits, histogramChart, picksChart } from '../charts/ratings.ts';
import { usePlace } from '../context.ts';
import { Choice } from '../parts/forms.tsx';
import { Card, Legend, Link, scope, Tile } from '../parts/layout.tsx';
import { LEVEL_COLUMNS } from '../parts/level-columns.tsx';
import { Loaded, useLoad } from '../parts/loading.tsx';
import { PoolTable } from '../parts/pool-table.tsx';
import { Table } from '../parts/table.tsx';

import { Connect } from './connect.tsx';

const FLAGGED_SHOWN = 8;

/** Read on its own, so that the page stands if the queues cannot be counted. */
function StatusTiles(): JSX.Element {
  const { game } = usePlace();
  const { data, failure } = useLoad(() => game.get<Status>('/status'));
  const detail = failure ? 'could not be read' : 'messages, all games';
  return (
    <>
      <Tile name="Queued" value={data ? whole(data.pending) : '–'} detail={detail} />
      <Tile
        name="Dead letters"
        value={data ? whole(data.deadLetters) : '–'}
        detail={detail}
        alarm={Boolean(data?.deadLetters)}
      />
      {data?.spending && (
        <Tile name="Spent" value={`$${data.spending.spent.toFixed(2)}`} detail="this month" />
      )}
    </>
  );
}

function Tiles({ players, pools, pool, picks, calibration }: Overview): JSX.Element {
  const outcomes = sum(calibration.items, (bin) => bin.outcomes);
  const overall = (rate: 'observed' | 'forecast'): string =>
    percent(sum(calibration.items, (bin) => bin[rate] * bin.outcomes) / outcomes);
  const fitted = picks.items.filter(({ fit }) => fit === 'fits').length;
  return (
    <dl class="tiles">
      <Tile
        name="Players"
        value={whole(players.items.length) + (players.complete ? '' : '+')}
        detail={players.complete ? 'in all' : 'figures use a sample'}
      />
      <Tile
        name="Levels"
        value={whole(sum(pools, ({ levels }) => levels))}
        detail={`${whole(sum(pools, ({ active }) => active))} active`}
      />
      <Tile
        name="Win rate"
        value={overall('observed')}
        detail={
          outcomes > 0
            ? `${overall('forecast')} forecast${calibration.complete ? '' : ', in a sample'}`
            : 'nothing rated yet'
        }
      />
      <Tile name="Next level fits" value={percent(fitted / picks.items.length)} detail={`in ${pool}`} />
      <StatusTiles />
    </dl>
  );
}

function FirstSteps({ hasLevels }: { hasLevels: boolean }): JSX.Element {
  return (
    <Card title="Nobody has played yet">
      <ol>
        <li>
          For science tasks, <Link to={{ page: 'settings' }}>add pools</Link> first. A game with one list of
          levels needs none.
        </li>
        <li>
          <Link to={{ page: 'levels' }}>Add levels</Link>
          {hasLevels && ': done'}.
        </li>
        <li>
          <Link to={{ page: 'keys' }}>Make a public key</Link>, and put it in the snippet below.
        </li>
      </ol>
    </Card>
  );
}

function describePicks({ judged, pool, picks }: Overview): string {
  if (!judged) return `The pool ${pool} does not match players to rated levels, so there is no fit to judge.`;
  const locked = picks.locked > 0 ? ` The pool is not open yet to ${count(picks.locked, 'player')}.` : '';
  if (picks.items.length === 0) return `Nobody would be matched to a rated level of ${pool} now.${locked}`;
  return `The next level in ${pool} of ${scope(picks.items.length, 'player', picks.complete)}. ${describeMisfits(picks.items)} A dot's stem starts at its player's own desired rate.${locked}`;
}

function Matching(overview: Overview): JSX.Element {
  const { session } = usePlace();
  const { players, levels, pool, pools, picks } = overview;
  const inPlay = levels.items.filter((level) => level.pool === pool && level.active && !level.retired);
  const rated = inPlay.filter((level) => level.rated);
  const isWhole = inPlay.length >= (pools.find((one) => one.pool === pool)?.active ?? 0);
  const served = pools.filter((one) => one.served).map((one) => one.pool);
  return (
    <Card title="Ratings and fit">
      {served.length > 1 && (
        <div class="row">
          <Choice
            label="Pool"
            options={served}
            value={pool}
            onChange={(chosen) => go({ game: session.game, pool: chosen })}
          />
        </div>
      )}
      <p class="note">
        From {scope(players.items.length, 'player', players.complete)}, and the {whole(rated.length)} that are
        rated among {scope(inPlay.length, 'active level', isWhole)} of {pool}.
      </p>
      <Legend items={{ players: 'Players', levels: 'Levels' }} />
      <Chart options={histogramChart(overview, rated)} />
      <h3>Who has a fitting level</h3>
      <p class="note">{describePicks(overview)}</p>
      {picks.items.length > 0 && (
        <>
          <Legend
            lines={{ players: 'Desired win rate' }}
            items={{
              fits: 'Next level fits',
              tooHard: 'Too hard',
              tooEasy: 'Too easy',
              muted: 'No level left',
            }}
          />
          <Chart options={picksChart(overview)} />
        </>
      )}
    </Card>
  );
}

function Forecasts({ items, complete }: Overview['calibration']): JSX.Element {
  const outcomes = sum(items, (bin) => bin.outcomes);
  const note = `From ${scope(outcomes, 'rated outcome', complete)}, without void ones or excluded players'. True forecasts lie on the diagonal, and bars are 95% intervals.`;
  return (
    <Card title="Forecast against observed" note={outcomes > 0 ? note : 'No outcome has been rated yet.'}>
      {outcomes > 0 && <Chart options={calibrationChart(items)} />}
    </Card>
  );
}

function Flagged({ items, complete }: Overview['levels']): JSX.Element | null {
  const flagged = items.filter(({ flags }) => flags.length > 0);
  const note = (
    <>
      {whole(flagged.length)} of {scope(items.length, 'level', complete)}.{' '}
      <Link to={{ page: 'levels' }}>See all</Link>
    </>
  );
  if (flagged.length === 0) return null;
  return (
    <Card title="Levels to look at" note={note}>
      <Table label="Flagged levels" rows={flagged.slice(0, FLAGGED_SHOWN)} columns={LEVEL_COLUMNS} />
    </Card>
  );
}

export function OverviewPage(): JSX.Element {
  const { game, address } = usePlace();
  const load = useLoad(() => game.get<Overview>('/overview', { pool: address.pool }), address.pool);
  return (
    <Loaded load={load}>
      {(overview) => (
        <>
          <Tiles {...overview} />
          {overview.players.items.length === 0 && (
            <>
              <FirstSteps hasLevels={overview.levels.items.length > 0} />
              <Connect />
            </>
          )}
          <Flagged {...overview.levels} />
          <Card title="Pools">
            <PoolTable pools={overview.pools} />
          </Card>
          {overview.players.items.length > 0 && (
            <div class="columns">
              <Matching {...overview} />
              <Forecasts {...overview.calibration} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
