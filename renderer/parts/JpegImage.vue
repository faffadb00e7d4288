<script setup lang="ts">
import { computed } from 'vue';
import { bytesOf } from '../engine/base64.ts';
import BlobImage from './BlobImage.vue';

/** `jpeg` is in base64. The page's security policy allows no data: addresses. */
const props = defineProps<{ jpeg: string; alt: string }>();
const blob = computed(() => new Blob([bytesOf(props.jpeg)], { type: 'image/jpeg' }));
</script>

<template>
  <BlobImage :blob :alt />
</template>
