import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { onPath } from '../../../scripts/tools.ts';
import { redfree, serve } from '../../support/cli.ts';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { EVERY_VISIT } from '../../support/lists.ts';
import { visitRead } from '../../support/reads.ts';
import { pageAt, share, team, trustCertificateOf } from '../../support/team.ts';

const PATIENT = bothEyes('P-77', 1);
const HERE = { host: '127.0.0.1', port: 0 };

test('sharing is refused without accounts', async () => {
  using day = await clinic(PATIENT);
  await expect(day.api.sharing.start.mutate(HERE)).rejects.toThrow(/only if it has accounts/);
  await day.api.closeProject.mutate();
  const refused = await redfree(['serve', day.folder.path('p'), '--listen', '127.0.0.1:0'], {
    REDFREE_HOME: day.folder.path(),
  });
  expect(refused).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/only if it has accounts/) as unknown,
  });
});

test('a colleague works over TLS, reaches no folder of the host, and is cut off when sharing ends', async () => {
  using day = await team(PATIENT);
  const { Ada, Gil } = day.as;
  const { origin, fingerprint } = await share(day);
  expect(fingerprint).toBe(
    new X509Certificate(readFileSync(day.folder.path('.certificate/sharing.pem'))).fingerprint256,
  );
  await expect(Ada.api.sharing.start.mutate(HERE)).rejects.toThrow(/shared already/);
  await expect(fetch(origin.replace('https', 'http'))).rejects.toThrow();
  expect((await fetch(`${origin}/api/state`, { headers: { origin: 'https://example.org' } })).status).toBe(
    403,
  );

  const colleague = pageAt(origin);
  expect(JSON.stringify(await colleague.api.state.query())).not.toContain(day.folder.path());
  await colleague.signIn('Ada');
  expect(JSON.stringify(await colleague.api.state.query())).not.toContain(day.folder.path());
  await expect(colleague.api.project.import.mutate([day.folder.path('in')])).rejects.toThrow(
    /not been given access/,
  );
  expect((await colleague.api.browse.query(null)).folders).toEqual([]);
  const [id] = (await colleague.api.screening.visits.query(EVERY_VISIT)).ids;
  expect((await colleague.sign(id, visitRead())).final?.grader).toBe('Ada');

  await expect(Gil.api.closeProject.mutate()).rejects.toThrow(/not allowed/);
  await expect(Ada.api.accounts.turnOff.mutate()).rejects.toThrow(/Stop sharing/);
  using stream = await colleague.listen();
  await Ada.api.closeProject.mutate();
  await stream.ended;
  await expect(colleague.api.state.query()).rejects.toThrow(/fetch failed/);
  await day.api.openProject.mutate(day.folder.path('p'));
  await day.server.sharing.resume();
  expect(day.server.sharing.status).toBeNull();
  await Ada.signIn('Ada');
  expect((await share(day)).fingerprint).toBe(fingerprint);
});

test.skipIf(!onPath('openssl'))(
  "`serve --listen` uses the clinic's certificate, or says what is wrong with it",
  async () => {
    using day = await team(PATIENT);
    await day.as.Ada.api.closeProject.mutate();
    const [project, cert, key] = ['p', 'clinic.crt', 'clinic.key'].map((name) => day.folder.path(name));
    const subject = ['-subj', '/CN=clinic', '-addext', 'subjectAltName=IP:127.0.0.1'];
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
      { stdio: 'ignore' },
    );
    const listen = [project, '--listen', '127.0.0.1:0', '--cert', cert, '--key'];
    await expect(serve(day.folder.path(), ...listen, cert)).rejects.toThrow(/certificate cannot be used/);
    await using engine = await serve(day.folder.path(), ...listen, key);
    trustCertificateOf(day.folder.path('clinic.crt'));
    await pageAt(new URL(engine.url).origin).signIn('Gil');
    await engine.kill();
    expect(await engine.log).toContain(new X509Certificate(readFileSync(cert)).fingerprint256);
  },
);
