import type { JSX } from 'preact';
import type { KeyView } from '../../../service/games/key-routes.ts';
import { usePlace } from '../context.ts';
import { Card, Code, Link } from '../parts/layout.tsx';
import { SERVICE_URL } from '../session.ts';

export type NewKey = KeyView & { key: string };

function browserSnippet(game: string, key: string): string {
  return `import { createClient } from 'levelmatch/client';

const client = createClient({
  url: '${SERVICE_URL}',
  game: '${game}',
  key: '${key}',
});

const { levels } = await client.next();
// Once it has been played, report how it went and get the next:
const next = await client.next({ level: levels[0].id, result: 'win' });`;
}

function serverSnippet(game: string, key: string): string {
  return `curl ${SERVICE_URL}/v1/games/${game}/next \\
  -H 'Authorization: Bearer ${key}' \\
  -d '{"player": "p1"}'`;
}

export function Connect({ created }: { created?: NewKey | undefined }): JSX.Element {
  const { game } = usePlace().session;
  const keyFor = (role: KeyView['role']): string =>
    created?.role === role ? created.key : `${role.toUpperCase()}_KEY`;
  return (
    <Card title="Connect your game">
      <h3>In a browser</h3>
      <p class="note">
        Each player becomes a guest. A page on localhost can connect now. Before you publish, add your site to
        the <Link to={{ page: 'settings' }}>allowed origins</Link>.
      </p>
      <Code>{browserSnippet(game, keyFor('public'))}</Code>
      <h3>From a back end</h3>
      <Code>{serverSnippet(game, keyFor('server'))}</Code>
    </Card>
  );
}
