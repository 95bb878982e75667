import type { Fault, Finding } from './database.js';
import { current } from './run.js';

export { Database, type Fault, type Finding } from './database.js';
export { binary, type Environment, type Server, type StartOptions, start } from './server.js';

// These act on the database that the environment names: in Jest and Vitest, the worker's own.

/** Returns to the data at the start: `--tables` and `--seed`, otherwise nothing. */
export const reset = async (): Promise<void> => current().reset();

/** Remembers the present data. */
export const checkpoint = async (name: string): Promise<void> => current().checkpoint(name);

/** Returns to a checkpoint. */
export const restore = async (name: string): Promise<void> => current().restore(name);

export const addFault = async (rule: Fault): Promise<void> => current().addFault(rule);

export const clearFaults = async (): Promise<void> => current().clearFaults();

/** Moves time on for good, and for every worker. */
export const advanceClock = async (seconds: number): Promise<void> =>
  current().advanceClock(seconds);

/** What the advisor has found so far, in every worker's requests. */
export const findings = async (): Promise<Finding[]> => current().findings();
