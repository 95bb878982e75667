import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that belongs to no one component. */
export class Signal<T> {
  readonly #listeners = new Set<() => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  /** Returns what ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useSignal<T>(signal: Signal<T>): T {
  const [, setSeen] = useState(signal.value);
  useLayoutEffect(() => {
    const follow = () => setSeen(signal.value);
    follow();
    return signal.subscribe(follow);
  }, [signal]);
  return signal.value;
}
