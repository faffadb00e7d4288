<script setup lang="ts">
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot, useFilter } from 'reka-ui';
import { computed, nextTick, ref } from 'vue';
import { shortcutGroups } from '../parts/keys.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { keyCap } from '../parts/keyCap.ts';

const emit = defineEmits<{ close: [] }>();
const search = ref('');
const { contains, startsWith } = useFilter({ sensitivity: 'base' });

/** One that acts only while its key is held cannot be run from here. */
const commands = shortcutGroups.value.flatMap(({ title, shortcuts }) =>
  shortcuts
    .filter(({ label, release, when }) => label && !release && (when?.() ?? true))
    .flatMap(({ label, each = [label], detail = '', keys, weighty, run }) =>
      each.map((name, i) => ({ group: title, name, detail, key: keys.at(i), weighty, run: () => run(i) })),
    ),
);
const found = computed(() => {
  const words = search.value.split(/\s+/).filter(Boolean);
  const byName = commands.filter(({ name }) => words.every((word) => contains(name, word)));
  const byAny = commands.filter(({ group, name, detail }) =>
    words.every((word) => contains(`${group} ${name} ${detail}`, word)),
  );
  return [
    ...new Set([...byName.filter(({ name }) => startsWith(name, search.value.trim())), ...byName, ...byAny]),
  ];
});

async function choose(command: (typeof commands)[number]): Promise<void> {
  emit('close');
  // The command may want the focus, which the palette holds until it has gone.
  await nextTick();
  if (
    command.weighty &&
    !(await useDialogs().confirm(`${command.name}?`, ['This is recorded under your name.'], 'Go on'))
  )
    return;
  await command.run();
}
</script>

<template>
  <ModalDialog title="Find an action" @close="emit('close')">
    <ListboxRoot class="stack palette" highlight-on-hover>
      <ListboxFilter
        v-model="search"
        autofocus
        aria-label="Action"
        placeholder="Type what you want to do, such as “export” or “retrain”"
      />
      <ListboxContent v-if="found.length" class="commands" aria-label="Actions" tabindex="0">
        <ListboxItem
          v-for="command in found"
          :key="commands.indexOf(command)"
          class="entry"
          :value="commands.indexOf(command)"
          @select="choose(command)"
        >
          <span class="group quiet small">{{ command.group }}</span>
          <span class="grow"
            >{{ command.name }}<span v-if="command.detail" class="quiet">: {{ command.detail }}</span></span
          >
          <kbd v-if="command.key">{{ keyCap(command.key) }}</kbd>
        </ListboxItem>
      </ListboxContent>
      <p v-else class="commands quiet">
        Nothing matches. An action on a photo or a visit is listed once its screen is open.
      </p>
    </ListboxRoot>
  </ModalDialog>
</template>

<style scoped>
.palette {
  width: 48rem;
}
.palette :deep(.commands) {
  height: min(26rem, 55vh);
  overflow-y: auto;
}
.group {
  width: 7.5rem;
}
</style>
