<script setup lang="ts" generic="Query extends { search: string; filter: string; sort: string }">
import { useTemplateRef } from 'vue';
import { LONGEST_SEARCH } from '../../shared/screening/lists.ts';
import { useKeys } from './keys.ts';

defineProps<{ placeholder: string; filters: Record<string, string>; sorts: Record<string, string> }>();
const emit = defineEmits<{ found: [] }>();
const query = defineModel<Query>({ required: true });
const box = useTemplateRef('box');

function finish(): void {
  emit('found');
  box.value?.blur();
}

useKeys('List', [{ keys: ['/'], label: 'Search the list', run: () => box.value?.select() }]);
</script>

<template>
  <input
    ref="box"
    v-model="query.search"
    type="search"
    aria-label="Search"
    :placeholder
    :maxlength="LONGEST_SEARCH"
    @keydown.enter.stop="finish"
    @keydown.esc="box?.blur()"
  />
  <div class="row menus">
    <select v-model="query.filter" class="grow" aria-label="Show">
      <option v-for="(name, code) in filters" :key="code" :value="code">{{ name }}</option>
    </select>
    <select v-model="query.sort" aria-label="Order">
      <option v-for="(name, code) in sorts" :key="code" :value="code">{{ name }}</option>
    </select>
  </div>
</template>

<style scoped>
.menus {
  gap: 6px;
  font-size: var(--small-size);
}
select {
  padding-inline: 8px 22px;
}
</style>
