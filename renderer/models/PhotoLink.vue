<script setup lang="ts">
import { computed, watchEffect } from 'vue';
import { fileName } from '../../shared/words.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useWorklist } from '../stores/worklist.ts';

const props = defineProps<{ id: number; name?: string }>();
const worklist = useWorklist();
const navigation = useNavigation();
watchEffect((onCleanup) => {
  const { id, name } = props;
  if (name !== undefined) return;
  worklist.pinned.add(id);
  onCleanup(() => worklist.pinned.delete(id));
});
const shown = computed(() => props.name ?? worklist.byId.get(props.id)?.name);
</script>

<template>
  <button v-if="shown" class="link clip" :title="shown" @click="navigation.openPhoto(id)">
    {{ fileName(shown) }}
  </button>
</template>

<style scoped>
button {
  max-width: 20rem;
  vertical-align: bottom;
}
</style>
