<script setup lang="ts">
import { House, Keyboard, Settings, Users } from '@lucide/vue';
import { computed } from 'vue';
import { PURPOSES } from '../../shared/purposes.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { WORKSPACES } from './screens.ts';

const navigation = useNavigation();
const session = useSession();
const newerModels = computed(() => session.state?.olderModels ?? false);
</script>

<template>
  <nav class="rail" aria-label="Workspaces">
    <img src="/icon.svg" alt="" />
    <button class="plain" :aria-current="!navigation.screen && 'page'" @click="navigation.go('home')">
      <House /> Home
    </button>
    <button
      v-for="purpose in PURPOSES.filter((each) => navigation.mayOpen(WORKSPACES[each].opensOn))"
      :key="purpose"
      class="plain"
      :title="WORKSPACES[purpose].about"
      :aria-current="navigation.workspace === purpose"
      @click="navigation.enter(purpose)"
    >
      <component :is="WORKSPACES[purpose].icon" /> {{ WORKSPACES[purpose].name }}
      <span v-if="purpose === 'models' && newerModels" class="badge caution">New</span>
    </button>
    <span class="grow" />
    <button class="plain" @click="navigation.dialog = 'shortcuts'"><Keyboard /> Keys</button>
    <template v-if="session.allows('administer')">
      <button
        class="plain"
        :aria-current="navigation.screen === 'team' && 'page'"
        @click="navigation.go('team')"
      >
        <Users /> Team <span v-if="session.state?.shared" class="badge good">Shared</span>
      </button>
      <button class="plain" @click="navigation.dialog = 'settings'"><Settings /> Settings</button></template
    >
  </nav>
</template>

<style scoped>
.rail {
  display: flex;
  flex-direction: column;
  gap: 2px;
  width: var(--rail-width);
  padding: 8px 3px;
  background: var(--panel);
  border-right: 1px solid var(--line);
}
img {
  width: 2.2rem;
  margin: 0 auto 10px;
}
button {
  flex-direction: column;
  gap: 3px;
  padding: 8px 0 6px;
  font-size: 0.82rem;
  line-height: var(--small-line);
  color: var(--quiet);
}
button svg {
  width: 1.6rem;
  height: 1.6rem;
  stroke-width: 1.7;
}
button[aria-current]:not([aria-current='false']) {
  color: var(--accent);
  background: var(--chosen);
}
</style>
