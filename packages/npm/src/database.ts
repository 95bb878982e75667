import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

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
  evidence: Record<string, unknown>;
  fix: Record<string, unknown>;
}

/** A Dowser's data: all of it, or the Datastore project and AWS access key named `worker`. */
export class Database {
  constructor(
    readonly url: string,
    readonly worker?: string,
  ) {}

  /** Returns to the data at the start: `--tables` and `--seed`, otherwise nothing. */
  async reset(): Promise<void> {
    await this.send('POST', '/reset', this.scope());
  }

  /** Remembers the present data. */
  async checkpoint(name: string): Promise<void> {
    await this.send('PUT', this.checkpointPath(name));
  }

  /** Returns to a checkpoint. */
  async restore(name: string): Promise<void> {
    // Without from_project, a worker that had no entities would be given another's.
    const scope = { ...this.scope(), from_project: this.worker };
    await this.send('POST', `${this.checkpointPath(name)}/restore`, scope);
  }

  async addFault(rule: Fault): Promise<void> {
    // A worker's rule belongs to one API, and Dowser refuses it for an API that it does not fit.
    const scopes = this.worker ? [{ project: this.worker }, { access_key: this.worker }] : [{}];
    const refusals = new Set<string>();
    let added = false;
    for (const scope of scopes) {
      try {
        await this.send('POST', '/_dowser/api/faults', { ...rule, ...scope });
        added = true;
      } catch (error) {
        refusals.add((error as Error).message);
      }
    }
    if (!added) throw new Error([...refusals].join('\n'));
  }

  async clearFaults(): Promise<void> {
    await this.send('DELETE', '/_dowser/api/faults', this.scope());
  }

  /** Moves time on for good, and for every worker. */
  async advanceClock(seconds: number): Promise<void> {
    await this.send('POST', '/_dowser/api/clock', { advance_seconds: seconds });
  }

  /** What the advisor has found so far, in every worker's requests. */
  async findings(): Promise<Finding[]> {
    return JSON.parse(await this.send('GET', '/_dowser/api/report')).findings;
  }

  private scope(): object {
    return { project: this.worker, access_key: this.worker };
  }

  private checkpointPath(name: string): string {
    const own = this.worker ? `${this.worker}.${name}` : name;
    return `/_dowser/api/checkpoints/${encodeURIComponent(own)}`;
  }

  // Not fetch, which jsdom lacks and tests often mock.
  private async send(method: string, path: string, message?: object): Promise<string> {
    const body = message ? JSON.stringify(message) : '';
    const headers = { 'Content-Length': Buffer.byteLength(body) };
    const sent = request(this.url + path, { method, headers, agent: false }).end(body);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(`Dowser refused ${method} ${path}: ${answer}`);
    return answer;
  }
}
