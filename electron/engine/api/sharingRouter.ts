import { audit } from '../project/audit.ts';
import { ownAddresses } from './certificate.ts';
import { listeningSchema } from './settings.ts';
import { atThisMachine, authored, permitted, router } from './trpc.ts';

const hosting = authored('administer').use(atThisMachine);

export const sharingRouter = router({
  status: permitted('administer').query(({ ctx }) => ({
    shared: ctx.sharing.status,
    addresses: ownAddresses(),
  })),

  start: hosting.input(listeningSchema).mutation(
    ({
      ctx: {
        sharing,
        workstation: { grants },
        grader,
      },
      input,
    }) => {
      const files = input.certificate;
      const certificate = files && { cert: grants.check(files.cert), key: grants.check(files.key) };
      return sharing.start({ ...input, certificate }, grader);
    },
  ),

  stop: hosting.mutation(({ ctx: { sharing, db, grader } }) => {
    if (!sharing.status) return;
    sharing.stop();
    audit(db, grader, { code: 'sharingStopped' });
  }),
});
