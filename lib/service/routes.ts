import { consoleRoutes } from './console/routes.ts';

import { erasureRoutes } from './erasure/routes.ts';
import { keyRoutes } from './games/key-routes.ts';
import { gameRoutes } from './games/routes.ts';
import { guestRoutes } from './guests/routes.ts';
import type { Route } from './http/route.ts';
import { groupRoutes } from './matching/group-routes.ts';
import { queueRoutes } from './matching/queue-routes.ts';
import { resultRoutes } from './matching/result-routes.ts';
import { rosterRoutes } from './matching/round-routes.ts';
import { ticketRoutes } from './matching/ticket-routes.ts';

import { migrationRoute } from './migration/routes.ts';
import { levelRoutes } from './play/level-routes.ts';
import { journalRoutes, logRoute } from './play/log-routes.ts';
import { nextRoute } from './play/next.ts';
import { reportRoute } from './play/outcomes.ts';
import { playerRoutes } from './play/player-routes.ts';
import { deadLetterRoutes } from './repair/dead-letter-routes.ts';
import { restrictionRoutes } from './repair/player-routes.ts';
import { repairRoutes } from './repair/routes.ts';
import { gradeRoute } from './science/grade-routes.ts';
import { scienceRoutes } from './science/routes.ts';
import { waveRoutes } from './waves/routes.ts';

/** The CDK construct reads this too, so routes reach AWS only through the services that they are handed. */
export const ROUTES: readonly Route[] = [
  ...gameRoutes,
  ...keyRoutes,
  ...levelRoutes,
  reportRoute,
  logRoute,
  nextRoute,
  gradeRoute,
  ...scienceRoutes,

  ...playerRoutes,
  ...erasureRoutes,
  ...guestRoutes,
  ...waveRoutes,
  ...rosterRoutes,
  ...resultRoutes,
  ...ticketRoutes,
  ...queueRoutes,
  ...groupRoutes,
  ...journalRoutes,
  ...repairRoutes,
  ...restrictionRoutes,
  ...deadLetterRoutes,
  ...consoleRoutes,
  migrationRoute,
];
