// Finds the line of the app, or of a test, on whose behalf a client is being called.

import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const USUAL_DEPTH = 20;
const DEEPEST_FRAME = 50;
const root = process.cwd();
const ownFolder = resolve(__dirname, '..') + sep;
const mappedLines = new Map<string, string>();

function stack(depth: number, format?: typeof Error.prepareStackTrace): unknown {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Object.assign(Error, {
      stackTraceLimit: depth,
      prepareStackTrace: format ?? prepareStackTrace,
    });
    return new Error().stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function isOwnCode(file?: string | null): boolean {
  if (!file || !/^(file:|\/)/.test(file)) return false;
  return !file.includes('/node_modules/') && !file.includes(ownFolder);
}

function ownSite(depth: number): NodeJS.CallSite | undefined {
  const sites = stack(depth, (_, all) => all) as NodeJS.CallSite[];
  return sites.find((site) => isOwnCode(site.getFileName()));
}

// Only the printed stack, which is slow to make, has the runner's source maps applied.
function mappedLine(): string {
  const frames = String(stack(DEEPEST_FRAME)).matchAll(
    /(?:at |async |\()((?:file:|\/).*):(\d+):\d+\)?$/gm,
  );
  const [, file, line] = [...frames].find((frame) => isOwnCode(frame[1])) ?? [];
  if (!file) return '';
  return `${relative(root, file.startsWith('file:') ? fileURLToPath(file) : file)}:${line}`;
}

/** "PATH:LINE", or "" if only libraries are on the stack. */
export function callingLine(): string {
  const site = ownSite(USUAL_DEPTH) ?? ownSite(DEEPEST_FRAME);
  if (!site) return '';
  const place = `${site.getFileName()}:${site.getLineNumber()}:${site.getColumnNumber()}`;
  const line = mappedLines.get(place) ?? mappedLine();
  mappedLines.set(place, line);
  return line;
}

/** How Dowser names a test, or with no titles the file's own set-up. */
export function testName(file: string, ...titles: string[]): string {
  return [relative(root, file), ...titles].join(' > ').replaceAll('\n', ' ');
}
