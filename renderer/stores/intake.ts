import { defineStore } from 'pinia';
import { shallowRef, watch } from 'vue';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../shared/limits.ts';
import { progressMeter, type Progress } from '../../shared/progress.ts';
import type { TableChoices } from '../../shared/tables.ts';
import { api, desktop, request } from '../engine/client.ts';
import { pickFiles, type LocalFile } from '../engine/dropped.ts';
import { messageOf, useNotices } from './notices.ts';
import { useSession } from './session.ts';

export type ImportSource = { paths: string[] } | { batch: string };

export interface ChosenTable {
  name: string;
  headers: string[];
  choices: TableChoices;
}

/** An import whose tables a person has yet to check. An answer of null cancels it. */
interface Waiting {
  id: string;
  source: ImportSource;
  names: string[];
  answer: (tables: ChosenTable[] | null) => void;
}

/** Gets files to the engine: by path from a native dialog, or by upload from a drop or a browser. */
export const useIntake = defineStore('intake', () => {
  const uploading = shallowRef<Progress>();
  const session = useSession();
  let current: AbortController | undefined;

  const waiting = shallowRef<Waiting[]>([]);

  watch(
    () => session.project?.key,
    () => waiting.value.forEach(({ answer }) => answer(null)),
  );

  function preview(source: ImportSource, names: string[]): Promise<ChosenTable[] | null> {
    const id = crypto.randomUUID();
    return new Promise((resolve) => {
      const answer: Waiting['answer'] = (tables) => {
        waiting.value = waiting.value.filter((other) => other.id !== id);
        resolve(tables);
      };
      waiting.value = [...waiting.value, { id, source, names, answer }];
    });
  }

  /** Every import goes through here, so that no table is imported unseen. */
  async function begin(source: ImportSource): Promise<void> {
    const key = session.project?.key;
    const names = await api.tables.find.query(source);
    const tables = names.length > 0 && session.project?.key === key ? await preview(source, names) : [];
    if (session.project?.key !== key) return;
    if (tables) await api.tables.import.mutate({ source, tables });
    else if ('batch' in source) await api.project.discardUploads.mutate(source.batch);
  }

  async function upload(files: LocalFile[]): Promise<void> {
    if (files.length === 0) return;
    if (current) throw new Error('Wait for the files that are being copied, then add these again.');
    const { signal } = (current = new AbortController());
    const batch = crypto.randomUUID();
    const meter = progressMeter();
    const key = session.project?.key;
    const stopped = (): boolean => signal.aborted || session.project?.key !== key;
    const failures: string[] = [];
    for (const [done, { name, file }] of files.entries()) {
      if (stopped()) break;
      uploading.value = meter(done, files.length);
      try {
        if (file.size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
        await request(`uploads/${batch}/${encodeURIComponent(name)}`, { method: 'PUT', body: file, signal });
      } catch (error) {
        failures.push(`${name}: ${messageOf(error)}`);
      }
    }
    current = uploading.value = undefined;
    if (session.project?.key !== key) return;
    if (signal.aborted) return api.project.discardUploads.mutate(batch);
    if (failures.length > 0) useNotices().fail(`These files were not imported.\n${failures.join('\n')}`);
    if (failures.length < files.length) await begin({ batch });
  }

  async function choose(what: 'folders' | 'files'): Promise<void> {
    if (!desktop) return upload(await pickFiles(what === 'folders'));
    const paths = await desktop.choose(what);
    if (paths.length > 0) await begin({ paths });
  }

  return { uploading, waiting, begin, upload, choose, cancel: () => current?.abort() };
});
