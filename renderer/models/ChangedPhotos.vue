<script setup lang="ts">
import type { Comparison } from '../../shared/training.ts';
import PhotoLink from './PhotoLink.vue';

defineProps<{ title: string; changed: Comparison['changed'] }>();
</script>

<template>
  <details>
    <summary>{{ title }}: {{ changed.length }}</summary>
    <table>
      <tr>
        <th v-for="name in ['Photo', 'Label', 'Before', 'After']" :key="name" scope="col">{{ name }}</th>
      </tr>
      <tr v-for="{ photoId, label, before, after } in changed" :key="photoId">
        <td><PhotoLink :id="photoId" /></td>
        <td v-for="(cell, i) in [label, before, after]" :key="i">{{ cell }}</td>
      </tr>
    </table>
  </details>
</template>
