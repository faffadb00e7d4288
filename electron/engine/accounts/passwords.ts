import { randomBytes, randomInt, scrypt, timingSafeEqual } from 'node:crypto';
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '../../../shared/accounts.ts';
import { Problem } from '../problem.ts';

/** One of OWASP's settings for scrypt, which needs 32 MB. A hash names them, so that later ones can be told from these. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };
const SCHEME = `scrypt-${COST.N}-${COST.r}-${COST.p}`;
const KEY_BYTES = 32;
/** Without 0, 1, I and O, which are misread from paper. */
const CODE_LETTERS = '23456789ABCDEFGHJKLMNPQRSTUVWXYZ';

function derive(secret: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose an accented letter.
    scrypt(secret.normalize('NFKC'), salt, KEY_BYTES, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  if (password.length < SHORTEST_PASSWORD || password.length > LONGEST_PASSWORD)
    throw new Problem(`A password needs ${SHORTEST_PASSWORD} to ${LONGEST_PASSWORD} characters.`);
  const salt = randomBytes(16).toString('base64url');
  return [SCHEME, salt, (await derive(password, salt)).toString('base64url')].join('$');
}

/** It takes as long with no hash, so that the time does not tell which names have accounts. */
export async function matches(secret: string, hash = ''): Promise<boolean> {
  const [scheme, salt = '', key = ''] = hash.split('$');
  const given = await derive(secret, salt);
  const stored = Buffer.from(key, 'base64url');
  return scheme === SCHEME && stored.length === KEY_BYTES && timingSafeEqual(given, stored);
}

export const plainCode = (typed: string): string => typed.toUpperCase().replace(/[\s-]/g, '');

/** It has 100 random bits. */
export async function newRecoveryCode(): Promise<{ code: string; hash: string }> {
  const group = (): string =>
    Array.from({ length: 5 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('');
  const code = Array.from({ length: 4 }, group).join('-');
  return { code, hash: await hashPassword(plainCode(code)) };
}
