<script setup lang="ts">
const PATHS = {
  eye: 'M1 8s2.5-4.5 7-4.5S15 8 15 8s-2.5 4.5-7 4.5S1 8 1 8zM6.5 8a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0',
  ring: 'M3 8a5 5 0 1 0 10 0A5 5 0 1 0 3 8',
  lock: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
  tick: 'M2.5 8.5l3.5 3.5 7.5-8',
};

defineProps<{ icon: keyof typeof PATHS; label: string }>();
const on = defineModel<boolean>({ required: true });
</script>

<template>
  <button :aria-pressed="on" :aria-label="label" :title="label" @click="on = !on">
    <svg viewBox="0 0 16 16" width="15" height="15" aria-hidden="true"><path :d="PATHS[icon]" /></svg>
  </button>
</template>

<style scoped>
button {
  display: grid;
  place-items: center;
  width: 25px;
  height: 24px;
  padding: 0;
  color: #777;
  background: none;
  border-color: transparent;
}
button[aria-pressed='true'] {
  color: var(--accent);
  background: #1f3a30;
  background-clip: padding-box;
  border-color: transparent;
}
path {
  fill: none;
  stroke: currentColor;
  stroke-width: 1.6;
  stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
