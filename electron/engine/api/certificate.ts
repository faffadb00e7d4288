// The certificate that a shared project is served with: the clinic's own, or one that Redfree makes.
import { X509Certificate } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { writeWholeSync } from '../formats/atomicFiles.ts';
import { messageOf, Problem } from '../problem.ts';

/** The longest that Apple's systems accept. */
const VALID_DAYS = 825;

export interface Certificate {
  cert: string;
  key: string;
  fingerprint: string;
}

export interface CertificateFiles {
  cert: string;
  key: string;
}

/** The addresses at which other machines may reach this one. */
export function ownAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((each) => each ?? [])
    .filter(({ internal, family }) => !internal && family === 'IPv4')
    .map(({ address }) => address);
}

const hasExpired = (pem: string): boolean => new X509Certificate(pem).validToDate < new Date();

export function readCertificate(files: CertificateFiles): Certificate {
  try {
    const cert = readFileSync(files.cert, 'utf8');
    const key = readFileSync(files.key, 'utf8');
    createSecureContext({ cert, key });
    if (hasExpired(cert)) throw new Problem('It has expired.');
    return { cert, key, fingerprint: new X509Certificate(cert).fingerprint256 };
  } catch (error) {
    throw new Problem(
      `The certificate cannot be used. It must be a PEM file, with its own key in another that has no passphrase. ${messageOf(error)}`,
    );
  }
}

/** Kept in the home folder, so that its fingerprint stays the same and its key is in no project's backup. */
export async function ownCertificate(home: string, host: string): Promise<Certificate> {
  const folder = join(home, '.certificate');
  const path = join(folder, 'sharing.pem');
  if (!existsSync(path) || hasExpired(readFileSync(path, 'utf8'))) {
    const { generate } = await import('selfsigned');
    const names = new Set([hostname(), host, ...ownAddresses()].filter((name) => /^[\w.:-]+$/.test(name)));
    const made = await generate([{ name: 'commonName', value: 'Redfree' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      // A day early, for colleagues whose clocks are slow.
      notBeforeDate: new Date(Date.now() - 86_400_000),
      notAfterDate: new Date(Date.now() + (VALID_DAYS - 1) * 86_400_000),
      extensions: [
        { name: 'basicConstraints', cA: false },
        { name: 'extKeyUsage', serverAuth: true },
        {
          name: 'subjectAltName',
          altNames: [...names].map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name })),
        },
      ],
    });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeWholeSync(path, `${made.cert}\n${made.private}`);
  }
  return readCertificate({ cert: path, key: path });
}
