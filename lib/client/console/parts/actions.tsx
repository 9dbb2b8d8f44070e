import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { usePlace } from '../context.ts';
import type { Failure } from '../session.ts';
import { Problem } from './loading.tsx';

/** Makes a change, and gives a sentence about it. It may `tell` how far it has got. */
type Work = (tell: (progress: string) => void) => Promise<string>;

export interface Action {
  busy: boolean;
  run(work: Work): void;
  /** How it went. Put it beside the button, where it is seen. */
  result: JSX.Element;
}

export function useAction(): Action {
  const { refresh, onFailure } = usePlace();
  const [{ busy, message, failure }, setState] = useState<{
    busy: boolean;
    message?: string;
    failure?: Failure;
  }>({ busy: false });
  // Buttons stay enabled, since a disabled one would drop the keyboard's focus.
  const isRunning = useRef(false);
  async function run(work: Work): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    const tell = (progress: string): void => setState({ busy: true, message: `${progress}…` });
    tell('Working');
    // A repair takes many requests, and stops if the tab is closed.
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    try {
      setState({ busy: false, message: await work(tell) });
    } catch (error) {
      setState({ busy: false, failure: error as Failure });
      onFailure(error as Failure);
    }
    removeEventListener('beforeunload', warn);
    isRunning.current = false;
    // After a failure too, since part of the work may have been done.
    refresh();
  }
  const result = (
    <>
      <Problem failure={failure} />
      <p class="outcome" role="status" aria-busy={busy}>
        {message}
      </p>
    </>
  );
  return { busy, run, result };
}

/** A button that asks once more before it acts. */
export function Confirm({
  question,
  onConfirm,
  children,
}: {
  question: ComponentChildren;
  onConfirm(): void;
  children: string;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (isOpen) dialog.current?.showModal();
  }, [isOpen]);
  const confirm = (): void => {
    dialog.current?.close();
    onConfirm();
  };
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {children}
      </button>
      {isOpen && (
        <dialog ref={dialog} aria-label={children} onClose={() => setOpen(false)}>
          <h2>{children}</h2>
          <div class="question">{question}</div>
          <div class="row">
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button type="button" class="primary" onClick={confirm}>
              Confirm
            </button>
          </div>
        </dialog>
      )}
    </>
  );
}
