<script setup lang="ts">
import { CircleUser, KeyRound, LogOut } from '@lucide/vue';
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuLabel,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui';
import { ACCOUNT_ROLES } from '../../shared/accounts.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';

const session = useSession();
const dialogs = useDialogs();
const navigation = useNavigation();
</script>

<template>
  <DropdownMenuRoot v-if="session.state?.role" :modal="false">
    <DropdownMenuTrigger class="plain person"
      ><CircleUser /><span class="clip">{{ session.state.grader }}</span></DropdownMenuTrigger
    >
    <DropdownMenuContent class="floating" align="end" :side-offset="4" @close-auto-focus.prevent>
      <DropdownMenuLabel class="entry quiet">{{ ACCOUNT_ROLES[session.state.role].name }}</DropdownMenuLabel>
      <DropdownMenuItem class="entry" @select="navigation.dialog = 'password'"
        ><KeyRound class="quiet" /> Change your password</DropdownMenuItem
      >
      <DropdownMenuItem class="entry" @select="dialogs.handOver"
        ><LogOut class="quiet" /><span class="grow">Sign out</span><kbd>Shift+U</kbd></DropdownMenuItem
      >
    </DropdownMenuContent>
  </DropdownMenuRoot>
  <button
    v-else
    class="plain person"
    title="Change the name that your work is recorded under"
    @click="dialogs.askName"
  >
    <CircleUser /><span class="clip">{{ session.state?.grader ?? 'Enter your name' }}</span>
  </button>
</template>

<style scoped>
.person {
  min-width: 3rem;
  max-width: 13rem;
}
</style>
