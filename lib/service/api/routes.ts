import type { Route } from './route.ts';
import { deadLetterRoutes } from './routes/dead-letters.ts';
import { gameRoutes } from './routes/games.ts';
import { gradeRoute } from './routes/grades.ts';
import { groupRoutes } from './routes/groups.ts';
import { guestRoutes } from './routes/guests.ts';
import { journalRoutes } from './routes/journals.ts';
import { keyRoutes } from './routes/keys.ts';
import { levelRoutes } from './routes/levels.ts';
import { logRoute } from './routes/log.ts';
import { nextRoute } from './routes/next.ts';
import { reportRoute } from './routes/outcomes.ts';
import { overviewRoutes } from './routes/overview.ts';
import { playerRoutes } from './routes/players.ts';
import { repairRoutes } from './routes/repairs.ts';
import { roundRoutes } from './routes/rounds.ts';
import { statusRoute } from './routes/status.ts';
import { waveRoutes } from './routes/waves.ts';

/** The CDK construct reads this too, so routes reach AWS only through the services that they are handed. */
export const ROUTES: readonly Route[] = [
  ...gameRoutes,
  ...keyRoutes,
  ...levelRoutes,
  reportRoute,
  logRoute,
  nextRoute,
  gradeRoute,
  ...playerRoutes,
  ...guestRoutes,
  ...waveRoutes,
  ...roundRoutes,
  ...groupRoutes,
  ...journalRoutes,
  ...repairRoutes,
  ...deadLetterRoutes,
  ...overviewRoutes,
  statusRoute,
];
