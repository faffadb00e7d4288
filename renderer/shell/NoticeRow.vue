<script setup lang="ts">
import { CircleAlert, CircleCheck, Info, X } from '@lucide/vue';
import { useClipboard } from '@vueuse/core';
import { desktop } from '../engine/client.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useNotices, type Message } from '../stores/notices.ts';
import { SCREENS } from './screens.ts';

const ICONS = { info: Info, result: CircleCheck, problem: CircleAlert };

const props = defineProps<{ message: Message; /** In the list of past messages. */ past?: boolean }>();
const notices = useNotices();
const navigation = useNavigation();
const { copy, copied } = useClipboard({ legacy: true });

async function reveal(folder: string): Promise<void> {
  // The shell does not know a folder that was chosen before Redfree was last started.
  if (!(await desktop?.reveal(folder)))
    notices.show({ ...props.message, text: `It is in ${folder}`, made: undefined });
}
</script>

<template>
  <div
    class="row notice"
    :class="message.tone"
    :role="past ? undefined : message.tone === 'problem' ? 'alert' : 'status'"
  >
    <component :is="ICONS[message.tone]" class="icon" />
    <div class="text">
      <p>{{ message.text }}</p>
      <p v-if="past && message.made && 'folder' in message.made" class="small quiet">
        {{ message.made.folder }}
      </p>
    </div>
    <template v-if="message.made">
      <button v-if="'screen' in message.made" class="small" @click="navigation.go(message.made.screen)">
        Open {{ SCREENS[message.made.screen].name }}
      </button>
      <button
        v-else-if="desktop"
        class="small"
        :title="message.made.folder"
        @click="reveal(message.made.folder)"
      >
        Show the folder
      </button>
      <button v-else class="small" :title="message.made.folder" @click="copy(message.made.folder)">
        {{ copied ? 'Copied' : "Copy the folder's path" }}
      </button>
    </template>
    <time v-if="past" class="small quiet">{{
      message.at.toLocaleTimeString([], { timeStyle: 'short' })
    }}</time>
    <button v-else class="plain small" aria-label="Dismiss" @click="notices.dismiss(message)"><X /></button>
  </div>
</template>

<style scoped>
.notice {
  min-width: 0;
  padding: 3px 10px;
}
.text {
  white-space: pre-line;
  overflow-wrap: anywhere;
}
.icon {
  color: var(--quiet);
}
.result .icon {
  color: var(--accent);
}
.problem .icon {
  color: var(--urgent);
}
[role='alert'] {
  background: var(--urgent-ground);
}
time {
  margin-left: auto;
  white-space: nowrap;
}
</style>
