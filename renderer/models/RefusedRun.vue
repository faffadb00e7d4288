<script setup lang="ts">
import type { NamedLeftOut } from '../../shared/leftOut.ts';
import LeftOutList from '../scores/LeftOutList.vue';

defineProps<{ refusal: { message: string; leftOut: NamedLeftOut[] } }>();
</script>

<template>
  <section class="card" aria-label="The last attempt">
    <p class="caution">The last attempt could not start. {{ refusal.message }}</p>
    <LeftOutList :left-out="refusal.leftOut" open />
  </section>
</template>
