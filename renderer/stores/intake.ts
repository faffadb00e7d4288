import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../shared/limits.ts';
import { progressMeter, type Progress } from '../../shared/progress.ts';
import { api, desktop, request } from '../engine/client.ts';
import { pickFiles, type LocalFile } from '../engine/dropped.ts';
import { messageOf, useNotices } from './notices.ts';
import { useSession } from './session.ts';

/** Gets files to the engine: by path from a native dialog, or by upload from a drop or a browser. */
export const useIntake = defineStore('intake', () => {
  const uploading = shallowRef<Progress>();
  const session = useSession();
  let current: AbortController | undefined;

  async function upload(files: LocalFile[]): Promise<void> {
    if (files.length === 0) return;
    if (current) throw new Error('Wait for the files that are being copied, then add these again.');
    const { signal } = (current = new AbortController());
    const [batch, meter, key] = [crypto.randomUUID(), progressMeter(), session.project?.key];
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
    if (stopped()) return;
    if (failures.length > 0) useNotices().fail(`These files were not imported.\n${failures.join('\n')}`);
    if (failures.length < files.length) await api.project.importUploads.mutate(batch);
  }

  async function choose(what: 'folders' | 'files'): Promise<void> {
    if (!desktop) return upload(await pickFiles(what === 'folders'));
    const paths = await desktop.choose(what);
    if (paths.length > 0) await api.project.import.mutate(paths);
  }

  return { uploading, upload, choose, cancel: () => current?.abort() };
});
