<script setup lang="ts">
import { computed, inject, watchEffect } from 'vue';
import { OPEN_PHOTO } from '../project/screens.ts';
import { useWorklist } from '../stores/worklist.ts';

const props = defineProps<{ id: number; name?: string }>();
const [worklist, open] = [useWorklist(), inject(OPEN_PHOTO)];
watchEffect((onCleanup) => {
  const { id, name } = props;
  if (name !== undefined) return;
  worklist.pinned.add(id);
  onCleanup(() => worklist.pinned.delete(id));
});
const shown = computed(() => props.name ?? worklist.byId.get(props.id)?.name);
</script>

<template>
  <button v-if="shown" class="plain clip" :title="shown" @click="open?.(id)">{{ shown }}</button>
</template>

<style scoped>
button {
  max-width: 260px;
  padding: 0;
  color: var(--accent);
  text-align: left;
}
</style>
