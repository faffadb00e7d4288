<script setup lang="ts">
import { onMounted, useId, useTemplateRef } from 'vue';

defineProps<{ title: string }>();
defineEmits<{ close: [] }>();
const dialog = useTemplateRef('dialog');
const heading = useId();
onMounted(() => dialog.value?.showModal());
</script>

<template>
  <dialog ref="dialog" class="stack" :aria-labelledby="heading" @close="$emit('close')">
    <h1 :id="heading">{{ title }}</h1>
    <slot />
  </dialog>
</template>

<style scoped>
dialog {
  min-width: 420px;
  max-width: min(1100px, 94vw);
  gap: 14px;
  padding: 20px;
  color: inherit;
  background: var(--panel);
  border: 1px solid var(--line);
  border-radius: 8px;
}
dialog::backdrop {
  background: #000a;
}
h1 {
  font-size: 17px;
}
</style>
