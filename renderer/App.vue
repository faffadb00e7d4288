<script setup lang="ts">
import { TooltipProvider } from 'reka-ui';
import { onMounted } from 'vue';
import { desktop } from './engine/client.ts';
import { droppedFiles } from './engine/dropped.ts';
import FolderPicker from './parts/FolderPicker.vue';
import { useKeys } from './parts/keys.ts';
import ShortcutSheet from './parts/ShortcutSheet.vue';
import TextQuestion from './parts/TextQuestion.vue';
import CommandPalette from './shell/CommandPalette.vue';
import ProjectShell from './shell/ProjectShell.vue';
import StatusBar from './shell/StatusBar.vue';
import { useNavigation } from './stores/navigation.ts';
import StartScreen from './start/StartScreen.vue';
import { useDialogs } from './stores/dialogs.ts';
import { useIntake } from './stores/intake.ts';
import { useSession } from './stores/session.ts';
import SaveProblems from './annotate/SaveProblems.vue';
import ConfirmQuestion from './parts/ConfirmQuestion.vue';
import { closeProject } from './project/closeProject.ts';
import { useAccount } from './stores/account.ts';
import TablePreview from './tables/TablePreview.vue';
import OwnPassword from './team/OwnPassword.vue';
import RecoveryCode from './team/RecoveryCode.vue';
import SignInScreen from './team/SignInScreen.vue';

const session = useSession();
const account = useAccount();
const dialogs = useDialogs();
const intake = useIntake();
const navigation = useNavigation();

onMounted(session.connect);
useKeys('Help', [
  { keys: ['?'], label: 'List the keys', run: () => (navigation.dialog = 'shortcuts') },
  { keys: ['Ctrl+K'], label: 'Find an action', run: () => (navigation.dialog = 'palette') },
]);
desktop?.onMenu((command) => {
  if (command === 'shortcuts') navigation.dialog = 'shortcuts';
  else if (!session.project) return;
  else if (command === 'close-project') void closeProject();
  else if (session.allows('screen')) void intake.choose(command === 'import-folder' ? 'folders' : 'files');
});

async function onDrop({ dataTransfer }: DragEvent): Promise<void> {
  if (!dataTransfer?.types.includes('Files')) return;
  if (!session.project) throw new Error('Create or open a project first, then drop the photos on it.');
  if (!session.allows('screen')) throw new Error('An annotator cannot import photos.');
  await intake.upload(await droppedFiles(dataTransfer));
}
</script>

<template>
  <TooltipProvider :delay-duration="400" disable-hoverable-content>
    <div class="app" @dragover.prevent @drop.prevent="onDrop">
      <p v-if="session.link === 'lost'" class="alarm" role="alert">
        The engine does not answer, so nothing can be saved.
        {{
          desktop
            ? 'It is being started again.'
            : session.state?.onNetwork
              ? 'Check the network, and that the project is still shared. Leave this window open: it keeps trying.'
              : 'If it has stopped, start Redfree again and open its new address.'
        }}
      </p>
      <SaveProblems />
      <main v-if="session.link === 'refused'" class="centred">
        <h1>This address has been used</h1>
        <p class="quiet">
          Each address works once. Open the latest one that Redfree printed, or start it again.
        </p>
      </main>
      <SignInScreen
        v-else-if="session.state && session.state.locked !== null"
        :project="session.state.locked"
      />
      <ProjectShell v-else-if="session.project" :key="session.project.key" />
      <StartScreen v-else-if="session.state" :state="session.state" />

      <TextQuestion
        v-if="dialogs.open?.kind === 'text'"
        :title="dialogs.open.title"
        :hint="dialogs.open.hint"
        :initial="dialogs.open.initial"
        @answer="dialogs.open.answer"
      />
      <ConfirmQuestion
        v-else-if="dialogs.open?.kind === 'confirm'"
        :title="dialogs.open.title"
        :reasons="dialogs.open.reasons"
        :action="dialogs.open.action"
        @answer="dialogs.open.answer"
      />
      <FolderPicker v-else-if="dialogs.open" :title="dialogs.open.title" @answer="dialogs.open.answer" />
      <TablePreview
        v-for="{ id, source, names, answer } in intake.waiting.slice(0, 1)"
        :key="id"
        :source="source"
        :names="names"
        @answer="answer"
      />
      <RecoveryCode
        v-if="account.recoveryCode && session.project"
        :code="account.recoveryCode"
        @close="account.recoveryCode = null"
      />
      <OwnPassword v-if="navigation.dialog === 'password'" @close="navigation.dialog = undefined" />
      <ShortcutSheet v-if="navigation.dialog === 'shortcuts'" @close="navigation.dialog = undefined" />
      <CommandPalette v-if="navigation.dialog === 'palette'" @close="navigation.dialog = undefined" />
      <StatusBar />
    </div>
  </TooltipProvider>
</template>

<style scoped>
.app {
  height: 100%;
  display: flex;
  flex-direction: column;
}
</style>
