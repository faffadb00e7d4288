import { expect, test } from 'vitest';
import { bothEyes, clinic } from '../../support/clinic.ts';
import { visitRead } from '../../support/reads.ts';

const TWO = { ...bothEyes('P1', 1), ...bothEyes('P2', 3) };
const background = visitRead({ features: ['haemorrhage'] });

test('a signed read, and a round of reads that has begun, keep their protocol', async () => {
  using day = await clinic(TWO, { secondRead: true });
  await day.sign('A', background);
  const stale = await day.viewAs('A', 1);
  await day.api.screening.setPolicy.mutate({ protocol: 'nhs', secondRead: true });
  await expect(
    day.api.screening.sign.mutate({ visitId: stale.id, version: stale.version, read: background }),
  ).rejects.toThrow(/changed while/);
  await expect(day.sign('A', visitRead({ typedGrade: 2 }), 1)).rejects.toThrow(/tick the features/);
  await day.sign('A', background, 1);
  const finals = [
    (await day.sign('B', background)).final,
    (await day.sign('B', visitRead({ features: ['microaneurysm'] }), 1)).final,
  ];
  expect(finals).toMatchObject([
    { protocol: 'icdr', outcome: { outcome: 'Referral', days: 90 } },
    { protocol: 'nhs', outcome: { outcome: 'Routine recall' } },
  ]);
  await day.api.screening.setPolicy.mutate({ protocol: 'icdr' });
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([
    { patient: 'P1', provisional: false },
  ]);
});

test("an urgent read under England's protocol is listed at once, and follows its photo", async () => {
  using day = await clinic(TWO, { protocol: 'nhs', secondRead: true });
  const { photos } = await day.sign('A', visitRead({ features: ['newVessels'] }));
  await day.api.screening.setPolicy.mutate({ protocol: 'icdr' });
  const right = photos.filter(({ eye }) => eye === 'right').map(({ id }) => id);
  await day.api.screening.regroup.mutate([{ patient: 'P3', date: null, photoIds: right }]);
  expect((await day.api.screening.referrals.query()).rows).toMatchObject([
    {
      patient: 'P3',
      urgent: true,
      provisional: true,
      outcome: 'Urgent referral to the hospital eye service',
    },
  ]);
});

test('an outcome is overridden with a reason, by someone who did not read it, and can be taken back', async () => {
  using day = await clinic(TWO, { secondRead: true });
  const override = async (
    grader: string,
    finding: 'routine' | 'severe' | 'r3a',
    reason = 'Under the eye clinic',
  ) => {
    const { id: visitId, version } = await day.viewAs(grader);
    await day.api.screening.override.mutate({ visitId, version, override: { finding, reason } });
    return (await day.api.screening.referrals.query()).rows;
  };
  const { id } = await day.sign('A', background);
  await expect(override('C', 'routine')).rejects.toThrow(/no final read/);
  await day.sign('B', background);
  await expect(override('B', 'routine')).rejects.toThrow(/third person/);
  await expect(override('C', 'routine', ' ')).rejects.toThrow(/Give the reason/);
  await expect(override('C', 'r3a')).rejects.toThrow(/not one of/);
  expect(await override('C', 'routine')).toEqual([]);
  expect(await day.viewAs('C')).toMatchObject({ warnings: [], final: { grader: 'C', read: background } });
  expect(await override('C', 'severe', 'Pregnant')).toMatchObject([
    { urgent: true, override_reason: 'Pregnant', status: 'Signed, amended' },
  ]);
  for (let twice = 0; twice < 2; twice++) await day.api.screening.takeBack.mutate(id);
  expect((await day.viewAs('C')).final).toMatchObject({ grader: 'A', override: null, outcome: { days: 90 } });
});

test('only an arbitration carries an override', async () => {
  using day = await clinic(TWO, { secondRead: true });
  const sign = async (grader: string) => {
    const { id: visitId, version } = await day.viewAs(grader);
    return day.api.screening.sign.mutate({
      visitId,
      version,
      read: background,
      override: { finding: 'severe', reason: 'Only eye' },
    });
  };
  await expect(sign('A')).rejects.toThrow(/Only an arbitration/);
  await day.sign('A', background);
  await day.sign('B', visitRead());
  expect((await sign('C')).final).toMatchObject({
    override: 'Only eye',
    outcome: { days: 14, met: ['severe'] },
  });
});
