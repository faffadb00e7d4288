<script setup lang="ts">
import ModalDialog from './ModalDialog.vue';
import { useSubmit } from './useSubmit.ts';

const props = defineProps<{
  title: string;
  action: string;
  wide?: boolean;
  /** The dialog closes once this succeeds. */ send: () => Promise<unknown>;
}>();
const emit = defineEmits<{ close: [] }>();
const { submit, busy, problem } = useSubmit(() => props.send().then(() => emit('close')));
</script>

<template>
  <ModalDialog :title @close="emit('close')">
    <form class="stack" :class="{ wide }" @submit.prevent="submit">
      <slot />
      <div class="row buttons">
        <p class="grow urgent" role="alert">{{ problem }}</p>
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary" :disabled="busy">{{ action }}</button>
      </div>
    </form>
  </ModalDialog>
</template>

<style scoped>
form {
  width: 36rem;
  gap: 12px;
}
form.wide {
  width: 56rem;
}
</style>
