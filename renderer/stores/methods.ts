import { defineStore } from 'pinia';
import { ref } from 'vue';
import type { MethodName } from '../../shared/methods.ts';

/** The choices on the Methods screen, which outlast a visit to another. */
export const useMethodChoice = defineStore('methods', () => ({
  method: ref<MethodName | null>(null),
  asInPaper: ref(false),
}));
