<script setup lang="ts">
import { ref } from 'vue';
import { api, type Answers } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useDialogs } from '../stores/dialogs.ts';

const props = defineProps<{ state: Answers['state'] }>();
const dialogs = useDialogs();
const parent = ref(props.state.home);

async function create(): Promise<void> {
  const hint = `The project will be a folder in ${parent.value}`;
  const name = await dialogs.ask({ kind: 'text', title: 'Project name', hint, initial: '' });
  if (name !== null) await api.createProject.mutate({ parent: parent.value, name });
}

async function open(): Promise<void> {
  const folder = await dialogs.chooseFolder('Open a project');
  if (folder !== null) await api.openProject.mutate(folder);
}

async function changeParent(): Promise<void> {
  parent.value = (await dialogs.chooseFolder('Where new projects go')) ?? parent.value;
}

const sample = (): Promise<void> => api.openSample.mutate();

useKeys('Start', [
  { keys: ['N'], label: 'New project', run: create },
  { keys: ['O'], label: 'Open a project', run: open },
  { keys: ['S'], label: 'Try the sample', run: sample },
]);
</script>

<template>
  <main class="stack">
    <header class="row">
      <img src="/icon.svg" alt="" width="56" height="56" />
      <div>
        <h1>Redfree</h1>
        <p class="quiet">Diabetic retinopathy workstation. Photos never leave this machine.</p>
      </div>
    </header>
    <div class="row actions">
      <button class="primary grow" @click="create">New project <kbd>N</kbd></button>
      <button class="grow" @click="open">Open a project <kbd>O</kbd></button>
      <button class="grow" @click="sample">Try the sample <kbd>S</kbd></button>
    </div>
    <p class="row quiet small">
      <span class="clip">New projects go in {{ parent }}</span>
      <button @click="changeParent">Change</button>
    </p>
    <section class="stack">
      <h2>Recent</h2>
      <p v-if="state.recent.length === 0" class="quiet">
        Nothing yet. Create a project, then drop photos on it.
      </p>
      <ul>
        <li v-for="{ folder, name } in state.recent" :key="folder">
          <button class="plain row recent" @click="api.openProject.mutate(folder)">
            <strong>{{ name }}</strong> <span class="quiet clip">{{ folder }}</span>
          </button>
        </li>
      </ul>
    </section>
    <p class="quiet small">
      Redfree is not a certified medical device. A qualified person must confirm every result.
    </p>
  </main>
</template>

<style scoped>
main {
  width: min(600px, 90vw);
  margin: auto;
  gap: 20px;
}
header {
  gap: 16px;
}
h1 {
  font-size: 28px;
  line-height: 36px;
}
.actions button {
  padding: 12px;
}
.recent {
  width: 100%;
}
</style>
