<script setup lang="ts">
import { useTemplateRef, watch } from 'vue';
import { useNotices } from '../stores/notices.ts';

const notices = useNotices();
const list = useTemplateRef('list');

// Whatever was opened last lies on top, and a dialog must not hide why its button failed.
watch(
  () => [list.value, ...notices.all],
  () => {
    list.value?.togglePopover(false);
    list.value?.togglePopover(true);
  },
);
</script>

<template>
  <div ref="list" class="notices stack" popover="manual">
    <div
      v-for="notice in notices.all"
      :key="notice.text"
      class="row"
      :class="notice.tone"
      :role="notice.tone === 'problem' ? 'alert' : 'status'"
    >
      <p class="grow">{{ notice.text }}</p>
      <button class="plain" aria-label="Dismiss" @click="notices.dismiss(notice)">✕</button>
    </div>
  </div>
</template>

<style scoped>
.notices {
  inset: auto auto 20px 50%;
  padding: 0;
  color: inherit;
  background: none;
  border: none;
  translate: -50%;
  max-width: 640px;
}
.row {
  padding: 6px 6px 6px 14px;
  background: var(--raised);
  border: 1px solid var(--line);
  border-radius: 6px;
}
.problem {
  border-color: var(--urgent);
}
p {
  white-space: pre-line;
  overflow-wrap: anywhere;
  max-height: 40vh;
  overflow-y: auto;
}
</style>
