<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core';
import { shallowRef } from 'vue';
import { ACCOUNT_ROLES, PERMISSIONS, type AccountRole } from '../../shared/accounts.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useAccount } from '../stores/account.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';
import AccountForm from './AccountForm.vue';

const session = useSession();
const account = useAccount();
const dialogs = useDialogs();
const form = shallowRef<{ purpose: 'first' | 'add' | 'password'; account?: string }>();
const { value: people, reload } = useLoaded(
  () => [form.value, session.state?.role],
  () => api.accounts.list.query(),
  { keep: true },
);
// Signing in is not announced, and another administrator may be at work.
useIntervalFn(() => void reload(), 10_000);

async function setRole(name: string, was: AccountRole, menu: HTMLSelectElement): Promise<void> {
  const role = menu.value as AccountRole;
  menu.value = was;
  const question = `Change the role of ${name} to ${ACCOUNT_ROLES[role].name.toLowerCase()}?`;
  if (await dialogs.confirm(question, ['They will be signed out everywhere.'], 'Change it'))
    await api.accounts.setRole.mutate({ name, role }).then(reload);
}

async function remove(name: string): Promise<void> {
  const reason = 'They will be signed out, and cannot sign in again. Their work stays, under their name.';
  if (await dialogs.confirm(`Remove the account of ${name}?`, [reason], 'Remove it'))
    await api.accounts.remove.mutate(name).then(reload);
}

async function renewCode(): Promise<void> {
  if (await dialogs.confirm('Make a new recovery code?', ['The present one will stop working.'], 'Make it'))
    account.recoveryCode = await api.accounts.renewRecoveryCode.mutate();
}

async function turnOff(): Promise<void> {
  const reason =
    'Every account is removed, and anyone at this computer can then work under any name. No work is lost.';
  if (await dialogs.confirm('Turn accounts off?', [reason], 'Turn them off'))
    await api.accounts.turnOff.mutate();
}
</script>

<template>
  <section class="card" aria-label="Accounts">
    <div class="row">
      <h3 class="grow">Accounts</h3>
      <button v-if="session.state?.role" class="primary" @click="form = { purpose: 'add' }">
        Add a person
      </button>
      <button v-else class="primary" @click="form = { purpose: 'first' }">Turn on accounts</button>
    </div>
    <p v-if="!session.state?.role" class="quiet">
      Accounts are off, so anyone at this computer can work under any name. One person working alone needs
      none.
    </p>
    <table v-else class="ruled">
      <tr v-for="{ name, role, signedIn } in people" :key="name">
        <th scope="row">{{ name }} <span v-if="signedIn" class="badge good">Signed in</span></th>
        <td>
          <select
            :value="role"
            :aria-label="`Role of ${name}`"
            @change="setRole(name, role, $event.target as HTMLSelectElement)"
          >
            <option v-for="(each, code) in ACCOUNT_ROLES" :key="code" :value="code">{{ each.name }}</option>
          </select>
        </td>
        <td>
          <div class="row end">
            <button class="small" @click="form = { purpose: 'password', account: name }">Set password</button>
            <button class="small" @click="remove(name)">Remove</button>
          </div>
        </td>
      </tr>
    </table>
    <ul class="small quiet">
      <li v-for="({ name, may }, _, i) in ACCOUNT_ROLES" :key="name">
        <strong>{{ name }}:</strong> may {{ i ? 'also ' : '' }}{{ PERMISSIONS[may[may.length - 1]] }}.
      </li>
    </ul>
    <p class="note caution small">
      Accounts do not protect the project's folder. Anyone who can open that can read everything in it, so
      turn on this computer's disk encryption.
    </p>
    <div v-if="session.state?.role" class="row">
      <button class="small" @click="renewCode">New recovery code</button>
      <button class="small" :disabled="session.state.shared" @click="turnOff">Turn accounts off</button>
      <span v-if="session.state.shared" class="quiet small">A shared project needs accounts.</span>
    </div>
    <AccountForm v-if="form" v-bind="form" @close="form = undefined" />
  </section>
</template>

<style scoped>
.ruled :is(th, td) {
  vertical-align: middle;
  color: var(--text);
}
</style>
