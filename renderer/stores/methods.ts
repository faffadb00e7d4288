import { useSessionStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { ref } from 'vue';
import type { MethodName } from '../../shared/methods.ts';

/** The choices on the Methods screen, which are kept while another screen is open. */
export const useMethodChoice = defineStore('methods', () => ({
  method: useSessionStorage<MethodName | null>('method', null),
  asInPaper: ref(false),
}));
