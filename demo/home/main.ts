import type { Home } from '../shared/connection.ts';
import { byId, setText } from '../shared/dom.ts';

declare const HOME: Home;

byId<HTMLAnchorElement>('ratings').href = HOME.ratingsConsole;
byId<HTMLAnchorElement>('science').href = HOME.scienceConsole;
setText('curl', HOME.curl);
