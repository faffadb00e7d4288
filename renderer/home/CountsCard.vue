<script setup lang="ts">
import { ChevronRight } from '@lucide/vue';
import type { Purpose } from '../../shared/purposes.ts';
import { WORKSPACES } from '../shell/screens.ts';

export interface Count {
  name: string;
  value: number | string;
  open: () => void;
}

defineProps<{ workspace: Purpose; counts: Count[] }>();
</script>

<template>
  <section class="card" :aria-label="WORKSPACES[workspace].name">
    <h2 class="row">
      <component :is="WORKSPACES[workspace].icon" class="good" /> {{ WORKSPACES[workspace].name }}
    </h2>
    <ul>
      <li v-for="{ name, value, open } in counts" :key="name">
        <button class="plain" :disabled="value === 0" @click="open">
          <span class="grow">{{ name }}</span>
          <strong :class="{ quiet: value === 0 }">{{ value.toLocaleString('en') }}</strong><ChevronRight
            class="quiet"
          />
        </button>
      </li>
    </ul>
  </section>
</template>

<style scoped>
ul {
  margin-inline: -10px;
}
button {
  width: 100%;
  font-weight: 400;
  text-align: left;
}
button:disabled {
  opacity: 1;
}
button:disabled svg {
  visibility: hidden;
}
</style>
