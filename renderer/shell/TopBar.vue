<script setup lang="ts">
import { ChevronDown, FolderDown, Search, Share } from '@lucide/vue';
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuRoot, DropdownMenuTrigger } from 'reka-ui';
import { computed } from 'vue';
import { useIntake } from '../stores/intake.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';
import PersonMenu from './PersonMenu.vue';
import { SCREENS, WORKSPACES } from './screens.ts';
import { useProjectCommands } from './useProjectCommands.ts';

const session = useSession();
const intake = useIntake();
const visits = useVisits();
const navigation = useNavigation();
const menu = useProjectCommands();
const toConfirm = computed(() => (session.project?.purpose === 'screening' ? visits.toConfirm : 0));
</script>

<template>
  <header class="row">
    <h1 class="for-screen-readers">{{ navigation.screen ? SCREENS[navigation.screen].name : 'Home' }}</h1>
    <DropdownMenuRoot :modal="false">
      <DropdownMenuTrigger
        class="plain project"
        :aria-label="`Project: ${session.project?.name}`"
        :title="session.project?.folder"
        :disabled="!menu.some(({ when }) => when?.() ?? true)"
      >
        <span class="clip">{{ session.project?.name }}</span><ChevronDown />
      </DropdownMenuTrigger>
      <!-- If the focus went back to the menu's button, Enter would open the menu again and not sign. -->
      <DropdownMenuContent class="floating" align="start" :side-offset="4" @close-auto-focus.prevent>
        <DropdownMenuItem
          v-for="{ icon, label, keys, run } in menu.filter(({ when }) => when?.() ?? true)"
          :key="label"
          class="entry"
          @select="run(0)"
        >
          <component :is="icon" class="quiet" /><span class="grow">{{ label }}</span
          ><kbd v-for="key in keys" :key>{{ key }}</kbd>
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuRoot>
    <nav v-if="navigation.workspace" class="tabs" aria-label="Screens">
      <button
        v-for="screen in WORKSPACES[navigation.workspace].tabs.filter(navigation.mayOpen)"
        :key="screen"
        class="plain"
        :title="`Alt+${SCREENS[screen].key}`"
        :aria-current="navigation.screen === screen && 'page'"
        @click="navigation.go(screen)"
      >
        {{ SCREENS[screen].name }}
        <span v-if="screen === 'intake' && toConfirm" class="badge caution">{{ toConfirm }} to confirm</span>
      </button>
    </nav>
    <span class="grow" />
    <button class="palette quiet" @click="navigation.dialog = 'palette'">
      <Search /> Find an action <kbd>Ctrl+K</kbd>
    </button>
    <button
      v-if="session.allows('screen')"
      class="plain"
      title="Import a folder"
      @click="intake.choose('folders')"
    >
      <FolderDown /> Import
    </button>
    <button v-if="session.allows('administer')" class="plain" @click="navigation.export()">
      <Share /> Export
    </button>
    <PersonMenu />
  </header>
</template>

<style scoped>
header {
  gap: 4px;
  height: calc(var(--control) + 14px);
  padding: 0 8px;
  background: var(--panel);
  border-bottom: 1px solid var(--line);
}
.project {
  min-width: 6rem;
  max-width: calc(var(--list-width) - 16px);
  font-weight: 600;
}
.project:disabled {
  opacity: 1;
}
.project:disabled svg {
  display: none;
}
.tabs {
  display: flex;
  align-self: stretch;
  margin-left: 8px;
}
.tabs button {
  color: var(--quiet);
  border-radius: 0;
}
.tabs [aria-current='page'] {
  color: var(--text);
  box-shadow: 0 2px var(--accent);
}
.palette {
  margin-right: 6px;
  font-weight: 400;
  background: var(--ground);
}
</style>
