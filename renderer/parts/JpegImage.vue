<script setup lang="ts">
import { computed } from 'vue';
import BlobImage from './BlobImage.vue';

/** `jpeg` is in base64. The page's security policy allows no data: addresses. */
const props = defineProps<{ jpeg: string; alt: string }>();
const blob = computed(
  () => new Blob([Uint8Array.from(atob(props.jpeg), (byte) => byte.charCodeAt(0))], { type: 'image/jpeg' }),
);
</script>

<template>
  <BlobImage :blob :alt />
</template>
