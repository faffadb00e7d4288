<script setup lang="ts">
import { ref } from 'vue';
import ModalDialog from './ModalDialog.vue';

const props = defineProps<{ title: string; hint: string; initial: string }>();
defineEmits<{ answer: [value: string | null] }>();
const text = ref(props.initial);
</script>

<template>
  <ModalDialog :title @close="$emit('answer', null)">
    <form class="stack" @submit.prevent="$emit('answer', text)">
      <input v-model="text" type="text" :aria-label="title" required maxlength="80" autocomplete="off" />
      <p class="quiet">{{ hint }}</p>
      <div class="row end">
        <button type="button" @click="$emit('answer', null)">Cancel</button>
        <button class="primary">Continue</button>
      </div>
    </form>
  </ModalDialog>
</template>
