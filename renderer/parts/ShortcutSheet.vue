<script setup lang="ts">
import { computed } from 'vue';
import { keyCap } from './keyCap.ts';
import { shortcutGroups } from './keys.ts';
import ModalDialog from './ModalDialog.vue';

defineEmits<{ close: [] }>();
const groups = computed(() =>
  [...new Set(shortcutGroups.value.map(({ title }) => title))].map(
    (title) => [title, shortcutGroups.value.filter((group) => group.title === title)] as const,
  ),
);

function keyCaps(keys: string[]): string[] {
  const caps = keys.map(keyCap);
  return caps.length > 4 ? [`${caps[0]} … ${caps[caps.length - 1].slice(-1)}`] : caps;
}
</script>

<template>
  <ModalDialog title="Keyboard shortcuts" @close="$emit('close')">
    <div class="scroller" role="group" aria-label="Keys" tabindex="0">
      <div class="columns">
        <section v-for="[title, parts] in groups" :key="title">
          <h3 class="good">{{ title }}</h3>
          <p
            v-for="{ keys, label } in parts
              .flatMap((part) => part.shortcuts)
              .filter((each) => each.label && each.keys.length)"
            :key="label"
            class="row"
          >
            <span class="grow">{{ label }}</span>
            <kbd v-for="cap in keyCaps(keys)" :key="cap">{{ cap }}</kbd>
          </p>
        </section>
      </div>
    </div>
    <div class="row end"><button autofocus @click="$emit('close')">Close</button></div>
  </ModalDialog>
</template>

<style scoped>
.scroller {
  max-height: calc(100vh - 14rem);
  padding-right: 12px;
  overflow-y: auto;
}
.columns {
  columns: 23rem;
  column-gap: 32px;
  width: min(80rem, 86vw);
}
section {
  break-inside: avoid;
  padding-bottom: 14px;
}
p {
  padding: 1px 0;
  gap: 4px;
}
</style>
