// Makes the official clients tell Dowser which test is running, and which line of code asks. It
// loads no client itself, so it costs other tests nothing and comes after their mocks.

import { callingLine } from './source.js';

type Headers = Record<string, string>;
type Method = (this: unknown, ...args: unknown[]) => unknown;
type Class = { prototype: Record<string, Method> };

interface GaxOptions {
  otherArgs?: { headers?: Headers };
}
interface DatastoreClient {
  datastore: { options: { servicePath?: string; port?: number } };
}
interface AwsClient {
  config: { serviceId?: string; cacheMiddleware?: boolean };
}
interface AwsCall {
  request: { hostname: string; port?: number; headers: Headers };
}
interface AwsCommand {
  middlewareStack: { add(middleware: unknown, options: object): void };
}

// Vitest may load this file anew for each test file, and keep the clients.
const state = Symbol.for('dowser.origins');
const holder = globalThis as { [state]?: { hooked: WeakSet<object>; presentTest: () => string } };
holder[state] ??= { hooked: new WeakSet(), presentTest: () => '' };
const shared = holder[state];

function originHeaders(): Headers {
  const encoded = (text: string) => encodeURI(Buffer.from(text).toString());
  return {
    'x-dowser-test': encoded(shared.presentTest()),
    'x-dowser-source': encoded(callingLine()),
  };
}

function isDowser(host?: string, port?: number): boolean {
  return `http://${host}:${port}` === process.env.DOWSER_URL;
}

/** Lets `prepare` change the arguments of each call. Whatever goes wrong in it is ignored. */
function before<This>(type: Class, name: string, prepare: (self: This, args: unknown[]) => void) {
  const method = type.prototype[name];
  if (!Object.hasOwn(type.prototype, name) || shared.hooked.has(method)) return;
  const wrapper = new Proxy(method, {
    apply(target, self: This, args: unknown[]) {
      try {
        prepare(self, args);
      } catch {}
      return target.apply(self, args);
    },
  });
  shared.hooked.add(wrapper);
  type.prototype[name] = wrapper;
}

function hookAws({ __Client }: { __Client: Class }): void {
  before(__Client, 'send', ({ config }: AwsClient, [command]) => {
    if (config.serviceId !== 'DynamoDB' || config.cacheMiddleware) return;
    const headers = originHeaders();
    const addHeaders = (next: (call: AwsCall) => unknown) => (call: AwsCall) => {
      const { request } = call;
      if (isDowser(request.hostname, request.port)) Object.assign(request.headers, headers);
      return next(call);
    };
    const options = { name: 'dowserOrigin', step: 'build', override: true };
    (command as AwsCommand).middlewareStack.add(addHeaders, options);
  });
}

function withOrigin(gax: GaxOptions = {}): GaxOptions {
  if (gax.otherArgs?.headers?.['x-dowser-test'] !== undefined) return gax;
  const headers = { ...gax.otherArgs?.headers, ...originHeaders() };
  return { ...gax, otherArgs: { ...gax.otherArgs, headers } };
}

function withGaxOrigin(options: { gaxOptions?: GaxOptions } = {}): object {
  return { ...options, gaxOptions: withOrigin(options.gaxOptions) };
}

function hookDatastore(exports: Record<'Datastore' | 'DatastoreRequest' | 'Transaction', Class>) {
  const { Datastore, DatastoreRequest, Transaction } = exports;
  // Each method takes optional options at `position`, and then an optional callback.
  const hook = (type: Class, name: string, position: number, add: (given?: object) => object) =>
    before(type, name, ({ datastore: { options } }: DatastoreClient, args) => {
      if (args.length < position || !isDowser(options.servicePath, options.port)) return;
      if (typeof args[position] === 'function') args.splice(position, 0, undefined);
      args[position] = add(args[position] ?? undefined);
    });
  const reads = ['get', 'createReadStream', 'runQuery', 'runQueryStream', 'runAggregationQuery'];
  for (const name of reads) {
    hook(DatastoreRequest, name, 1, withGaxOrigin);
    hook(Transaction, name, 1, withGaxOrigin);
  }
  hook(Datastore, 'save', 1, withOrigin);
  hook(DatastoreRequest, 'delete', 1, withOrigin);
  hook(Transaction, 'commit', 0, withOrigin);
}

const HOOKS = {
  '/@aws-sdk/client-dynamodb/dist-cjs/index.js': hookAws,
  '/@aws-sdk/lib-dynamodb/dist-cjs/index.js': hookAws,
  '/@google-cloud/datastore/build/src/index.js': hookDatastore,
};

/** Hooks the clients that have been loaded so far. `presentTest` names the test that is running. */
export function hookLoadedClients(presentTest: () => string): void {
  shared.presentTest = presentTest;
  const files = Object.keys(require.cache);
  for (const [ending, hook] of Object.entries(HOOKS)) {
    for (const file of files.filter((name) => name.endsWith(ending))) {
      try {
        hook(require.cache[file]?.exports);
      } catch {} // A version that is built otherwise goes without.
    }
  }
}
