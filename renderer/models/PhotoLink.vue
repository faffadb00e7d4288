<script setup lang="ts">
import { computed, inject, watchEffect } from 'vue';
import { OPEN_PHOTO } from '../project/screens.ts';
import { useWorklist } from '../stores/worklist.ts';

const props = defineProps<{ id: number }>();
const [worklist, open] = [useWorklist(), inject(OPEN_PHOTO)];
watchEffect((onCleanup) => {
  const { id } = props;
  worklist.pinned.add(id);
  onCleanup(() => worklist.pinned.delete(id));
});
const name = computed(() => worklist.byId.get(props.id)?.name);
</script>

<template>
  <button v-if="name" class="plain clip" :title="name" @click="open?.(id)">{{ name }}</button>
</template>

<style scoped>
button {
  max-width: 260px;
  padding: 0;
  color: var(--accent);
  text-align: left;
}
</style>
