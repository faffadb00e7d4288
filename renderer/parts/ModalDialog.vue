<script setup lang="ts">
import { computed, onMounted, useId, useTemplateRef } from 'vue';
import { useNotices } from '../stores/notices.ts';

defineProps<{ title: string }>();
defineEmits<{ close: [] }>();
const dialog = useTemplateRef('dialog');
const heading = useId();
const notices = useNotices();
const opened = new Date();
/** The dialog hides the status bar, and must not hide why its own button failed. */
const problem = computed(() => notices.shown.findLast(({ tone, at }) => tone === 'problem' && at >= opened));
onMounted(() => dialog.value?.showModal());
</script>

<template>
  <dialog
    ref="dialog"
    class="stack"
    :aria-labelledby="heading"
    @close="$emit('close')"
    @mousedown.self.prevent
  >
    <h2 :id="heading">{{ title }}</h2>
    <slot />
    <p v-if="problem" class="note urgent" role="alert">{{ problem.text }}</p>
  </dialog>
</template>

<style scoped>
dialog {
  min-width: 32rem;
  max-width: min(86rem, 94vw);
  gap: 14px;
  padding: 20px;
  color: inherit;
  background: var(--panel);
  border: 1px solid #444;
  border-radius: 12px;
  box-shadow: var(--shadow);
}
dialog > :deep(*) {
  flex: none;
}
/* As wide as the rest makes the dialog, and no wider. */
.note {
  width: 0;
  min-width: 100%;
}
dialog::backdrop {
  background: #000a;
}
h2 {
  font-size: 1.25rem;
}
</style>
