<script setup lang="ts">
import { useQuality, type Cases } from '../stores/quality.ts';

defineProps<{ cases: Cases; title: string }>();
const quality = useQuality();
</script>

<template>
  <button v-if="cases.count" class="link" :title @click="quality.open(title, { Visits: cases })">
    <slot>{{ cases.count.toLocaleString('en') }}</slot>
  </button>
  <span v-else class="quiet">0</span>
</template>

<style scoped>
button.link {
  min-width: 24px;
  min-height: 24px;
  text-align: inherit;
}
</style>
