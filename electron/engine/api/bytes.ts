// The routes that carry pictures and uploads, which JSON would bloat.
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Permission, Person } from '../../../shared/accounts.ts';
import { isWithin } from '../formats/folders.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../../shared/limits.ts';
import type { Session } from '../accounts/sessions.ts';
import { refuseBlindToModel } from '../annotation/blinding.ts';
import { Problem } from '../problem.ts';
import { isView } from '../project/photoFiles.ts';
import { storedMap } from '../project/observations.ts';
import { visitIdOf } from '../project/visits.ts';
import type { OpenProject } from './openProject.ts';
import { pictureOf } from './pictures.ts';

interface Route {
  method: string;
  path: RegExp;
  needs: Permission;
  handle: (
    from: { open: OpenProject; session: Session | null; person: Person },
    parts: string[],
    request: IncomingMessage,
    response: ServerResponse,
  ) => Promise<void> | void;
}

export const BYTE_ROUTES: Route[] = [
  {
    method: 'GET',
    path: /^\/api\/photos\/(\d+)\/([a-z-]+)$/,
    needs: 'annotate',
    async handle({ open, session }, [id, view], _, response) {
      if (!isView(view)) throw new Problem('There is no such view.');
      if (session && view !== 'thumbnail')
        open.sessions.recordView(session, { code: 'viewedVisit' }, visitIdOf(open.project.db, Number(id)));
      const bytes = await pictureOf(open.project, open.forScreen.worker, Number(id), view);
      response.writeHead(200, { 'Content-Type': 'application/octet-stream' }).end(bytes);
    },
  },
  {
    method: 'GET',
    path: /^\/api\/predictions\/(\d+)\/([A-Z\d]+)$/,
    needs: 'annotate',
    handle({ open, person }, [id, layer], _, response) {
      refuseBlindToModel(open.project.db, Number(id), person);
      const { deflated } = storedMap(open.project.db, Number(id), layer);
      response
        .writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Encoding': 'deflate' })
        .end(deflated);
    },
  },
  {
    method: 'PUT',
    path: /^\/api\/uploads\/([0-9a-f-]{36})\/([^/]+)$/,
    needs: 'screen',
    async handle({ open }, [batch, name], request, response) {
      const folder = join(open.uploads, batch);
      const path = join(folder, decodeURIComponent(name));
      if (path === folder || !isWithin(path, folder)) throw new Problem('That is not a file name.');
      if (!(Number(request.headers['content-length']) <= MAX_FILE_BYTES)) throw new Problem(TOO_LARGE);
      await mkdir(dirname(path), { recursive: true });
      await pipeline(request, createWriteStream(path, { flags: 'wx' })).catch(async (error: unknown) => {
        if (!request.complete) await rm(path, { force: true });
        throw error;
      });
      response.writeHead(204).end();
    },
  },
];
