<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; title: string; text: string }>();
</script>

<template>
  <div class="centred empty">
    <span class="emblem"><component :is="icon" /></span>
    <h2 class="title">{{ title }}</h2>
    <p class="quiet">{{ text }}</p>
    <div class="row"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  flex: 1 0 auto;
  height: auto;
  min-height: 18rem;
}
.emblem {
  display: grid;
  padding: 16px;
  font-size: 1.7rem;
  color: var(--accent);
  background: var(--chosen);
  border-radius: 50%;
}
p {
  max-width: 36rem;
}
</style>
