import './no-eval.ts';
import { h, render } from 'preact';
import { App } from './app.tsx';

const show = (): void => render(h(App, null), document.body);

// The back button can bring a whole page back, with a key that has since been signed out. So a page that is left
// forgets everything, and starts again from the tab's storage if it returns.
addEventListener('pagehide', () => render(null, document.body));
addEventListener('pageshow', ({ persisted }) => persisted && show());
show();
