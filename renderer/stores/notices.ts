import { defineStore } from 'pinia';
import { shallowRef } from 'vue';

export interface Notice {
  tone: 'info' | 'result' | 'problem';
  text: string;
  /** A later notice on the same topic takes this one's place. */
  topic?: string;
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message === 'Failed to fetch' ? 'The engine does not answer.' : message;
}

export const useNotices = defineStore('notices', () => {
  const all = shallowRef<Notice[]>([]);

  function dismiss(notice: Notice): void {
    all.value = all.value.filter((other) => other !== notice);
  }

  /** Problems and results stay until they are dismissed. */
  function show(notice: Notice): void {
    all.value = [
      ...all.value.filter(({ text, topic }) => (topic ?? text) !== (notice.topic ?? notice.text)),
      notice,
    ];
    if (notice.tone === 'info') setTimeout(dismiss, 6000, notice);
  }

  function fail(error: unknown): void {
    show({ tone: 'problem', text: messageOf(error) });
  }

  return { all, show, fail, dismiss };
});
