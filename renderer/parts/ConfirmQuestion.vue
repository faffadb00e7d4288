<script setup lang="ts">
import ModalDialog from './ModalDialog.vue';

defineProps<{ title: string; reasons: string[]; action: string }>();
const emit = defineEmits<{ answer: [value: string | null] }>();

// Its own key, and the focus on Cancel: a key that is still being hit must not say yes.
function onKey({ key, repeat }: KeyboardEvent): void {
  if (key.toLowerCase() === 'y' && !repeat) emit('answer', 'yes');
}
</script>

<template>
  <ModalDialog :title @close="emit('answer', null)" @keydown="onKey">
    <p v-for="reason in reasons" :key="reason" class="reason">{{ reason }}</p>
    <div class="row end">
      <button autofocus @click="emit('answer', null)">Cancel</button>
      <button @click="emit('answer', 'yes')">{{ action }} <kbd>Y</kbd></button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.reason {
  max-width: 44rem;
}
</style>
