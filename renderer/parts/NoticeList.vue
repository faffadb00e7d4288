<script setup lang="ts">
import { useNotices } from '../stores/notices.ts';

const notices = useNotices();
</script>

<template>
  <div class="notices stack">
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
  position: fixed;
  z-index: 3;
  bottom: 20px;
  left: 50%;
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
