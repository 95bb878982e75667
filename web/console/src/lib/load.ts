import { useLayoutEffect, useState } from 'preact/hooks';

export interface Loaded<T> {
  data?: T;
  /** `data` or, while that is loading, what came before it. For views that must not flicker. */
  latest?: T;
  error?: string;
  reload(): void;
}

const POLL_MILLISECONDS = 1000;
// The emulator has one thread, of which a live page may take about a twentieth.
const REST_PER_WORK = 20;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs `load` whenever `inputs` change and, if `live`, again and again while the page is visible.
 * `data` is never what was loaded for other inputs.
 */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], live = false): Loaded<T> {
  const id = JSON.stringify(inputs);
  const [state, setState] = useState<{ id?: string; data?: T; error?: string }>({});
  const [reloads, setReloads] = useState(0);

  useLayoutEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    const run = async () => {
      const started = performance.now();
      try {
        const data = await load();
        if (wanted) setState({ id, data });
      } catch (error) {
        const kept = (old: typeof state) => (live && old.id === id ? old.data : undefined);
        if (wanted) setState((old) => ({ id, data: kept(old), error: messageOf(error) }));
      }
      if (wanted && live) rest(REST_PER_WORK * (performance.now() - started));
    };
    const rest = (milliseconds: number) => {
      const wake = () => (document.hidden ? rest(0) : run());
      timer = setTimeout(wake, Math.max(POLL_MILLISECONDS, milliseconds));
    };
    run();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [id, reloads]);

  const reload = () => setReloads((count) => count + 1);
  return { ...(state.id === id ? state : {}), latest: state.data, reload };
}

export interface Action {
  busy: boolean;
  error?: string;
  done?: string;
  /** `work` may return a message that says what it did. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** The state of something that the user sets off. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  const run = async (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      const done = await work();
      setState({ busy: false, done: typeof done === 'string' ? done : undefined });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  };
  return { ...state, run };
}
