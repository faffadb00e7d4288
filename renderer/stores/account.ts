import { useEventListener, useIntervalFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { ref } from 'vue';
import { api, keepSessionKey } from '../engine/client.ts';
import { useSession } from './session.ts';

const CHECK_MS = 5000;
const REPORT_MS = 20_000;

/** Signing in and out, and locking a screen that has been left. */
export const useAccount = defineStore('account', () => {
  const session = useSession();
  /** Shown once, until the administrator says that they have kept it. */
  const recoveryCode = ref<string | null>(null);
  /** Whose screen was locked, so that they need only give their password. */
  const lockedOut = ref('');
  let activeAt = Date.now();
  let reportedAt = activeAt;

  function enter(request: Promise<{ key: string; recoveryCode?: string | null }>): Promise<void> {
    return session.reconnectAfter(
      request.then((answer) => {
        keepSessionKey(answer.key);
        recoveryCode.value = answer.recoveryCode ?? null;
        lockedOut.value = '';
        activeAt = reportedAt = Date.now();
      }),
    );
  }

  /** The screen is cleared at once, whether or not the engine can be reached. */
  function signOut(): void {
    const sessionKey = keepSessionKey('');
    api.accounts.signOut.mutate(undefined, { context: { sessionKey } }).catch(() => undefined);
    recoveryCode.value = null;
    session.lock();
  }

  /** By the clock, since timers stand still while a laptop sleeps. */
  function check(): void {
    const { state, project } = session;
    if (!state?.role || !project) return;
    if (Date.now() - activeAt > project.policy.idleMinutes * 60_000) {
      lockedOut.value = state.grader ?? '';
      signOut();
    } else if (activeAt > reportedAt && Date.now() - reportedAt > REPORT_MS) {
      reportedAt = Date.now();
      api.accounts.keepAlive.mutate().catch(() => undefined);
    }
  }

  useIntervalFn(check, CHECK_MS);
  useEventListener(
    ['keydown', 'pointerdown', 'pointermove', 'wheel'],
    () => {
      check();
      activeAt = Date.now();
    },
    { capture: true, passive: true },
  );

  return {
    recoveryCode,
    lockedOut,
    signOut,
    signIn: (name: string, password: string) =>
      enter(api.accounts.signIn.mutate({ name, password }).then((key) => ({ key }))),
    recover: (name: string, code: string, password: string) =>
      enter(api.accounts.recover.mutate({ name, code, password })),
    turnOn: (name: string, password: string) => enter(api.accounts.turnOn.mutate({ name, password })),
  };
});
