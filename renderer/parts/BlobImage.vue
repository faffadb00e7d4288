<script setup lang="ts">
import { onWatcherCleanup, ref, watchEffect } from 'vue';

const props = defineProps<{ blob: Blob; alt: string }>();
const address = ref('');

watchEffect(() => {
  const made = URL.createObjectURL(props.blob);
  address.value = made;
  onWatcherCleanup(() => URL.revokeObjectURL(made));
});
</script>

<template>
  <img :src="address" :alt />
</template>
