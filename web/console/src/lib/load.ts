import { useLayoutEffect, useState } from 'preact/hooks';
import { Signal, useSignal } from './signal';

export interface Loaded<T> {
  data?: T;
  /** `data` or, while that is loading, what came before it. For views that must not flicker. */
  latest?: T;
  error?: string;
  reload(): void;
}

/** When to load again: never, after each of the console's own writes, or all the time. */
export type Refresh = 'never' | 'on-write' | 'live';

const POLL_MILLISECONDS = 1000;
const LONGEST_REST_MILLISECONDS = 10_000;
// The emulator has one thread, of which a live view may take about a twentieth.
const REST_PER_WORK = 20;
const LATE_AFTER_MILLISECONDS = 4000;

/** Counts the console's own writes. */
export const writes = new Signal(0);

/** The live views whose last answer is late, or was an error. */
export const laggards = new Signal<ReadonlyMap<symbol, 'late' | 'failed'>>(new Map());

export function noteWrite(): void {
  writes.value++;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Calls `run`, which says whether it succeeded, until the returned function is called. */
function poll(run: () => Promise<boolean>): () => void {
  const self = Symbol();
  let stopped = false;
  let lastWork = 0;
  let restTimer: number | undefined;
  let lateTimer: number | undefined;
  const mark = (state?: 'late' | 'failed') => {
    if (laggards.value.get(self) === state) return;
    const others = [...laggards.value].filter(([other]) => other !== self);
    laggards.value = new Map(state ? [...others, [self, state]] : others);
  };
  const expectAnswer = () => {
    clearTimeout(lateTimer);
    lateTimer = setTimeout(() => mark('late'), LATE_AFTER_MILLISECONDS);
  };
  const step = async () => {
    const started = performance.now();
    const succeeded = await run();
    if (stopped) return;
    mark(succeeded ? undefined : 'failed');
    expectAnswer();
    // One slow answer says little, so it takes two in a row to lengthen the rest.
    const work = performance.now() - started;
    rest(Math.min(REST_PER_WORK * Math.min(work, lastWork), LONGEST_REST_MILLISECONDS));
    lastWork = work;
  };
  const rest = (milliseconds: number) => {
    const wake = () => (document.hidden ? rest(0) : step());
    restTimer = setTimeout(wake, Math.max(POLL_MILLISECONDS, milliseconds));
  };
  expectAnswer();
  step();
  return () => {
    stopped = true;
    clearTimeout(restTimer);
    clearTimeout(lateTimer);
    mark();
  };
}

/** Runs `load` whenever `inputs` change. `data` is never what was loaded for other inputs. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], refresh: Refresh): Loaded<T> {
  const id = JSON.stringify(inputs);
  const [state, setState] = useState<{ id?: string; data?: T; error?: string }>({});
  const [reloads, setReloads] = useState(0);
  const written = useSignal(writes);

  useLayoutEffect(() => {
    let wanted = true;
    const run = async () => {
      try {
        const data = await load();
        if (wanted) setState({ id, data });
        return true;
      } catch (error) {
        const kept = (old: typeof state) => (old.id === id ? old.data : undefined);
        if (wanted) setState((old) => ({ id, data: kept(old), error: messageOf(error) }));
        return false;
      }
    };
    const stop = refresh === 'live' ? poll(run) : undefined;
    if (!stop) run();
    return () => {
      wanted = false;
      stop?.();
    };
  }, [id, reloads, refresh === 'never' ? 0 : written]);

  const reload = () => setReloads((count) => count + 1);
  return { ...(state.id === id ? state : {}), latest: state.data, reload };
}
