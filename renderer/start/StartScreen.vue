<script setup lang="ts">
import { FlaskConical, Folder, FolderOpen, FolderPlus, Network } from '@lucide/vue';
import { ref } from 'vue';
import { api, desktop, type Answers } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNotices } from '../stores/notices.ts';
import NewProjectDialog from './NewProjectDialog.vue';

defineProps<{ state: Answers['state'] }>();
const dialogs = useDialogs();
const notices = useNotices();
const creating = ref(false);

/** The sample, unless a folder is given. */
function open(folder?: string): Promise<void> {
  notices.forget();
  return folder ? api.openProject.mutate(folder) : api.openSample.mutate();
}

async function browse(): Promise<void> {
  const folder = await dialogs.chooseFolder('Open a project');
  if (folder !== null) await open(folder);
}

const lastJoined = ref('');

async function join(): Promise<void> {
  const hint = 'Your administrator finds it under Team. It looks like https://192.168.1.20:8443.';
  const address = await dialogs.ask({
    kind: 'text',
    title: "The shared project's address",
    hint,
    initial: lastJoined.value || (await desktop?.lastJoined()) || '',
  });
  if (address === null) return;
  notices.forget();
  const problem = await desktop?.join((lastJoined.value = address));
  if (problem) notices.fail(problem);
}

const JOIN = {
  icon: Network,
  keys: ['J'],
  label: 'Join a shared project',
  text: "On a colleague's computer in your clinic.",
  run: join,
};
const ACTIONS = [
  {
    icon: FolderPlus,
    keys: ['N'],
    label: 'New project',
    text: 'For a clinic, a data set or a study of models.',
    run: () => (creating.value = true),
  },
  {
    icon: FolderOpen,
    keys: ['O'],
    label: 'Open a project',
    text: 'From this machine, a share or a backup.',
    run: browse,
  },
  {
    icon: FlaskConical,
    keys: ['S'],
    label: 'Try the sample',
    text: 'Four simulated patients, to learn the screens on.',
    run: () => open(),
  },
  ...(desktop ? [JOIN] : []),
];
useKeys('Start', ACTIONS);
</script>

<template>
  <main class="stack">
    <header class="row">
      <img src="/icon.svg" alt="" />
      <div>
        <h1>Redfree</h1>
        <p class="quiet">
          A workstation for diabetic retinopathy. It works offline, and sends nothing anywhere unless you
          share a project.
        </p>
      </div>
    </header>
    <div class="actions">
      <button v-for="{ icon, keys, label, text, run } in ACTIONS" :key="label" class="card" @click="run">
        <component :is="icon" class="good" />
        <strong class="row"
          >{{ label }} <kbd>{{ keys[0] }}</kbd></strong
        >
        <span class="quiet">{{ text }}</span>
      </button>
    </div>
    <section v-if="state.recent.length" class="stack">
      <h2>Recent projects</h2>
      <ul>
        <li v-for="{ folder, name } in state.recent" :key="folder">
          <button class="plain recent" :title="folder" @click="open(folder)">
            <Folder class="quiet" /><span class="clip name">{{ name }}</span
            ><span class="grow quiet clip small">{{ folder }}</span>
          </button>
        </li>
      </ul>
    </section>
    <p class="quiet small">
      Redfree is not a certified medical device. A qualified person must confirm every result.
    </p>
    <NewProjectDialog v-if="creating" :home="state.home" @close="creating = false" />
  </main>
</template>

<style scoped>
main {
  width: min(64rem, 90vw);
  margin: auto;
  gap: 24px;
}
header {
  gap: 16px;
}
img {
  width: 4.4rem;
}
h1 {
  font-size: 2.3rem;
  line-height: 1.25;
  letter-spacing: -0.02em;
}
.actions {
  display: grid;
  grid-auto-flow: column;
  grid-auto-columns: 1fr;
  gap: 12px;
}
.card {
  align-items: flex-start;
  justify-content: flex-start;
  gap: 6px;
  font-weight: 400;
  text-align: left;
  white-space: normal;
}
.card:hover {
  border-color: var(--accent);
}
.card > svg {
  font-size: 1.5rem;
  margin-bottom: 8px;
}
.recent {
  width: 100%;
  gap: 10px;
  text-align: left;
}
.name {
  max-width: 50%;
}
</style>
