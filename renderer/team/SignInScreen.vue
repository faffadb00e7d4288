<script setup lang="ts">
import { onMounted, ref, useTemplateRef } from 'vue';
import { LONGEST_PASSWORD } from '../../shared/accounts.ts';
import { api } from '../engine/client.ts';
import { useSubmit } from '../parts/useSubmit.ts';
import { useAccount } from '../stores/account.ts';
import { useSession } from '../stores/session.ts';
import NewPassword from './NewPassword.vue';

defineProps<{ project: string }>();
const session = useSession();
const account = useAccount();
const name = ref(account.lockedOut);
const password = ref('');
const code = ref('');
const recovering = ref(false);
const form = useTemplateRef('form');
const { submit, busy, problem } = useSubmit(() =>
  recovering.value
    ? account.recover(name.value, code.value, password.value)
    : account.signIn(name.value, password.value).finally(() => (password.value = '')),
);
onMounted(() => form.value?.querySelectorAll('input')[name.value ? 1 : 0].focus());

function switchForm(): void {
  recovering.value = !recovering.value;
  password.value = problem.value = '';
}
</script>

<template>
  <main class="centred">
    <form ref="form" class="card" @submit.prevent="submit">
      <header class="row">
        <img src="/icon.svg" alt="" />
        <h1 class="title grow">{{ project }}</h1>
      </header>
      <p v-if="recovering" class="quiet">
        An administrator can set a new password for you under Team. If you are the only administrator, use
        your recovery code.
      </p>
      <p v-else-if="account.lockedOut" class="quiet">The screen was locked because nobody was using it.</p>
      <label class="field"
        >Name <input v-model="name" type="text" required maxlength="80" autocomplete="username"
      /></label>
      <template v-if="recovering">
        <label class="field"
          >Recovery code <input v-model="code" type="text" required maxlength="80" autocomplete="off"
        /></label>
        <NewPassword v-model="password" />
      </template>
      <label v-else class="field"
        >Password
        <input
          v-model="password"
          type="password"
          required
          :maxlength="LONGEST_PASSWORD"
          autocomplete="current-password"
      /></label>
      <p v-if="problem" class="note urgent" role="alert">{{ problem }}</p>
      <button class="primary" :disabled="busy">
        {{ recovering ? 'Set the password and sign in' : 'Sign in' }}
      </button>
      <p class="row small">
        <button type="button" class="link grow" @click="switchForm">
          {{ recovering ? 'Back' : 'I have forgotten my password' }}
        </button>
        <button
          v-if="!session.state?.shared"
          type="button"
          class="link"
          @click="session.reconnectAfter(api.closeProject.mutate())"
        >
          Close the project
        </button>
      </p>
    </form>
  </main>
</template>

<style scoped>
form {
  width: 28rem;
  gap: 14px;
  padding: 24px;
  text-align: left;
}
header {
  gap: 12px;
  overflow-wrap: anywhere;
}
img {
  width: 2.8rem;
}
</style>
