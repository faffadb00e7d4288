<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; label: string }>();
const on = defineModel<boolean>({ required: true });
</script>

<template>
  <button class="plain" :aria-pressed="on" :aria-label="label" :title="label" @click="on = !on">
    <component :is="icon" />
  </button>
</template>

<style scoped>
button {
  width: 1.9rem;
  min-height: 24px;
  padding: 0;
  font-size: var(--small-size);
  color: var(--edge);
}
button[aria-pressed='true'] {
  color: var(--accent);
  background: none;
  border-color: transparent;
}
</style>
