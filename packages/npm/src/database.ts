import { send } from './control.js';

/** A fault rule, in the control API's own words. */
export interface Fault {
  fault:
    | 'contention'
    | 'unavailable'
    | 'throttle'
    | 'latency'
    | 'deferred'
    | 'unprocessed'
    | 'short-batch'
    | 'lag';
  api?: 'datastore' | 'dynamodb';
  /** Such as `Commit` or `PutItem`. */
  operation?: string;
  kind?: string;
  table?: string;
  /** How often the rule fires. By default there is no limit. */
  count?: number;
  probability?: number;
  seed?: number;
  /** For `deferred`, `unprocessed` and `short-batch`. */
  size?: number;
  /** For `latency` and `lag`. */
  milliseconds?: number;
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning' | 'note';
  api: 'datastore' | 'dynamodb';
  subject: string;
  message: string;
  origins: { test?: string; file?: string; line?: number }[];
  evidence: Record<string, unknown>;
  fix: Record<string, unknown>;
}

/** A Dowser's data: all of it, or that of one test worker. */
export class Database {
  constructor(
    readonly url: string,
    readonly worker?: string,
  ) {}

  /** Returns to the data at the start: `--tables` and `--seed`, otherwise nothing. */
  async reset(): Promise<void> {
    await this.ask('POST', '/reset');
  }

  /** Remembers the present data. */
  async checkpoint(name: string): Promise<void> {
    await this.ask('PUT', checkpointPath(name));
  }

  /** Returns to a checkpoint. */
  async restore(name: string): Promise<void> {
    await this.ask('POST', `${checkpointPath(name)}/restore`);
  }

  async addFault(rule: Fault): Promise<void> {
    await this.ask('POST', '/_dowser/api/faults', rule);
  }

  async clearFaults(): Promise<void> {
    await this.ask('DELETE', '/_dowser/api/faults');
  }

  /** Moves time on for good, and for every worker. */
  async advanceClock(seconds: number): Promise<void> {
    await send(this.url, 'POST', '/_dowser/api/clock', { advance_seconds: seconds });
  }

  /** What the advisor has found so far, in every worker's requests. */
  async findings(): Promise<Finding[]> {
    return JSON.parse(await send(this.url, 'GET', '/_dowser/api/report')).findings;
  }

  private ask(method: string, path: string, message: object = {}): Promise<string> {
    return send(this.url, method, path, { ...message, worker: this.worker });
  }
}

function checkpointPath(name: string): string {
  return `/_dowser/api/checkpoints/${encodeURIComponent(name)}`;
}
