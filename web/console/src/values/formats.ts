// What may be typed for each type of value.

import { parseTimestamp } from './dates';

export interface Format {
  /** Finishes "This must be". */
  description: string;
  example: string;
  /** The text as the API takes it, or undefined if it is not of this format. */
  parse(text: string): string | undefined;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

const accepting = (isValid: (text: string) => boolean) => (text: string) =>
  isValid(text) ? text : undefined;

export const INTEGER: Format = {
  description: 'a whole number of at most 64 bits',
  example: '42',
  parse: accepting(
    (text) => /^-?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text),
  ),
};

export const DOUBLE: Format = {
  description: 'a number, NaN or Infinity',
  example: '3.14',
  parse: accepting(
    (text) => /^(NaN|-?Infinity)$/.test(text) || (DECIMAL.test(text) && Number.isFinite(+text)),
  ),
};

export const DECIMAL_NUMBER: Format = {
  description: 'a number of at most 38 digits',
  example: '42',
  parse: accepting((text) => {
    const digits = DECIMAL.exec(text)?.[1].replace('.', '');
    return digits !== undefined && digits.replace(/^0+|0+$/g, '').length <= 38;
  }),
};

export const TIMESTAMP: Format = {
  description: 'a date, with a time in UTC or with its offset',
  example: '2030-12-31 23:59',
  parse: parseTimestamp,
};

export const BASE64: Format = {
  description: 'Base64',
  example: 'aGVsbG8=',
  parse: accepting(
    (text) => /^[\w+/-]*={0,2}$/.test(text) && text.replace(/=+$/, '').length % 4 !== 1,
  ),
};

export const GEO_POINT: Format = {
  description: 'a latitude, a comma and a longitude',
  example: '48.86, 2.35',
  parse: accepting((text) => {
    const parts = text.split(',').map((part) => part.trim());
    const isWithin = (part: string, at: number) =>
      DECIMAL.test(part) && Math.abs(+part) <= 90 << at;
    return parts.length === 2 && parts.every(isWithin);
  }),
};

export const JSON_STRING: Format = {
  description: 'a JSON string, since it has carriage returns',
  example: String.raw`"one\r\ntwo"`,
  parse(text) {
    try {
      const parsed: unknown = JSON.parse(text);
      return typeof parsed === 'string' ? parsed : undefined;
    } catch {
      return undefined;
    }
  },
};

export function demand({ description, example }: Pick<Format, 'description' | 'example'>): string {
  return `This must be ${description}, such as ${example}`;
}
