import { useRef, useState } from 'preact/hooks';
import { messageOf } from './load';
import { Signal, useSignal } from './signal';

export interface Action {
  busy: boolean;
  error?: string;
  /** Does nothing while it is busy. `work` may return a notice that says what it did. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** What came of the user's last action. There is only one, so that no old message lingers. */
export const lastOutcome = new Signal<{ of?: object; done?: string; error?: string }>({});

/** The state of something that the user sets off. */
export function useAction(): Action {
  const self = useRef({ running: false }).current;
  const [busy, setBusy] = useState(false);
  const outcome = useSignal(lastOutcome);
  const run = async (work: () => Promise<unknown>) => {
    if (self.running) return;
    self.running = true;
    setBusy(true);
    lastOutcome.value = {};
    try {
      const done = await work();
      if (typeof done === 'string') lastOutcome.value = { done };
    } catch (error) {
      lastOutcome.value = { of: self, error: messageOf(error) };
    }
    self.running = false;
    setBusy(false);
  };
  return { busy, error: outcome.of === self ? outcome.error : undefined, run };
}
