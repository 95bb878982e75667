// Finds the line of the app, or of a test, on whose behalf a client is being called.

import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const DEEPEST_FRAME = 50;
const root = process.cwd();
const ownFolder = resolve(__dirname, '..') + sep;
const mappedLines = new Map<string, string>();

function callSites(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Object.assign(Error, { stackTraceLimit: DEEPEST_FRAME });
    Error.prepareStackTrace = (_, sites) => sites;
    return new Error().stack as unknown as NodeJS.CallSite[];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function isOwnCode(site: NodeJS.CallSite): boolean {
  const file = site.getFileName() ?? '';
  return /^(file:|\/)/.test(file) && !file.includes('/node_modules/') && !file.includes(ownFolder);
}

// A runner's own way to print a stack applies its source maps.
function mapped(site: NodeJS.CallSite): string {
  const text = String(Error.prepareStackTrace?.(new Error(), [site]) ?? site);
  const [, file, line] = /(?:^|at |async |\()((?:file:|\/).*):(\d+):\d+\)?$/m.exec(text) ?? [];
  if (!file) return '';
  return `${relative(root, file.startsWith('file:') ? fileURLToPath(file) : file)}:${line}`;
}

/** "PATH:LINE", or "" if only libraries are on the stack. */
export function callingLine(): string {
  const site = callSites().find(isOwnCode);
  if (!site) return '';
  const place = `${site.getFileName()}:${site.getLineNumber()}:${site.getColumnNumber()}`;
  const line = mappedLines.get(place) ?? mapped(site);
  mappedLines.set(place, line);
  return line;
}

/** How Dowser names a test, or with no titles the file's own set-up. */
export function testName(file: string, ...titles: string[]): string {
  return [relative(root, file), ...titles].join(' > ').replaceAll('\n', ' ');
}
