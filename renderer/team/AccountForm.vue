<script setup lang="ts">
// Makes the first account or a later one, or sets an account's password.
import { ref } from 'vue';
import { ACCOUNT_ROLES, type AccountRole } from '../../shared/accounts.ts';
import { api } from '../engine/client.ts';
import FormDialog from '../parts/FormDialog.vue';
import { useAccount } from '../stores/account.ts';
import { useSession } from '../stores/session.ts';
import NewPassword from './NewPassword.vue';

const props = defineProps<{ purpose: 'first' | 'add' | 'password'; account?: string }>();
const name = ref(props.account ?? (props.purpose === 'first' ? (useSession().state?.grader ?? '') : ''));
const role = ref<AccountRole>('grader');
const password = ref('');

const FORMS = {
  first: {
    title: 'Turn on accounts',
    action: 'Turn them on',
    note: 'You become the administrator. From then on, everyone signs in to open this project.',
    send: () => useAccount().turnOn(name.value, password.value),
  },
  add: {
    title: 'Add a person',
    action: 'Add',
    note: 'Work that was recorded under this name before becomes theirs. They can change the password once they have signed in.',
    send: () => api.accounts.add.mutate({ name: name.value, role: role.value, password: password.value }),
  },
  password: {
    title: `Set the password of ${name.value}`,
    action: 'Set it',
    note: 'They will be signed out everywhere.',
    send: () => api.accounts.setPassword.mutate({ name: name.value, password: password.value }),
  },
};
const { note, ...form } = FORMS[props.purpose];
</script>

<template>
  <FormDialog v-bind="form">
    <label v-if="purpose !== 'password'" class="field"
      >Name <input v-model="name" type="text" required maxlength="80" autocomplete="off"
    /></label>
    <label v-if="purpose === 'add'" class="field"
      >Role
      <select v-model="role">
        <option v-for="(each, code) in ACCOUNT_ROLES" :key="code" :value="code">{{ each.name }}</option>
      </select>
    </label>
    <NewPassword v-model="password" />
    <p class="quiet">{{ note }}</p>
  </FormDialog>
</template>
