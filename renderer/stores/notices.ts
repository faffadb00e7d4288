import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { Notice } from '../../shared/notices.ts';

export interface Message extends Notice {
  id: number;
  at: Date;
  /** A later message on the same topic takes this one's place. */
  topic?: string;
}

const INFO_MS = 8000;
const MOST_KEPT = 100;

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message === 'Failed to fetch' ? 'The engine does not answer.' : message;
}

export const useNotices = defineStore('notices', () => {
  /** Every problem that has not been dismissed, and the latest of the other messages. */
  const shown = shallowRef<Message[]>([]);
  /** Newest first. */
  const past = shallowRef<Message[]>([]);
  let count = 0;

  function dismiss(message: Message): void {
    shown.value = shown.value.filter((other) => other !== message);
  }

  function show(notice: Omit<Message, 'id' | 'at'>): void {
    const message = { ...notice, id: ++count, at: new Date() };
    const stays = ({ tone, text, topic }: Message): boolean =>
      (topic ?? text) !== (notice.topic ?? notice.text) && (tone === 'problem' || notice.tone === 'problem');
    shown.value = [...shown.value.filter(stays), message];
    past.value = [message, ...past.value].slice(0, MOST_KEPT);
    if (notice.tone === 'info') setTimeout(dismiss, INFO_MS, message);
  }

  function fail(error: unknown): void {
    show({ tone: 'problem', text: messageOf(error) });
  }

  /** Those on one topic, or all. */
  function forget(topic?: string): void {
    for (const list of [shown, past])
      list.value = topic ? list.value.filter((each) => each.topic !== topic) : [];
  }

  return { shown, past, show, fail, dismiss, forget };
});
