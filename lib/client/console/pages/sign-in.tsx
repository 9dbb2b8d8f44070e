import type { JSX } from 'preact';
import { tidyId, tidyKey } from '../../../operator/pasted.ts';
import { Field, Form, VERBATIM } from '../parts/forms.tsx';
import { Problem } from '../parts/loading.tsx';
import type { Session } from '../session.ts';

export function SignIn({
  game,
  failure,
  onSignIn,
}: {
  game: string;
  failure: Error | undefined;
  onSignIn(session: Session): void;
}): JSX.Element {
  return (
    <main>
      <Form
        class="card sign-in"
        onSubmit={({ game = '', key = '' }) =>
          onSignIn({ game: tidyId(game).toLowerCase(), key: tidyKey(key) })
        }
      >
        <h1>levelmatch</h1>
        <Field label="Game">
          <input {...VERBATIM} id="game" name="game" defaultValue={game} autocomplete="username" />
        </Field>
        <Field label="Key">
          <input id="key" name="key" type="password" required autocomplete="current-password" />
        </Field>
        <p class="note">
          A read key is enough to look. With the admin key, leave the game empty to list games or create one.
          The key stays in this tab until you close it.
        </p>
        <Problem failure={failure} />
        <button type="submit" class="primary">
          Sign in
        </button>
      </Form>
    </main>
  );
}
