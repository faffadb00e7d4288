<script setup lang="ts">
import { computed, reactive, ref, watchEffect } from 'vue';
import { api, desktop } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useSubmit } from '../parts/useSubmit.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';

const FILES = { cert: 'Certificate (PEM)', key: 'Its private key' };

const session = useSession();
const { value: sharing } = useLoaded(
  () => session.state?.shared,
  () => api.sharing.status.query(),
);
const host = ref('');
const port = ref(8443);
const ownCertificate = ref(false);
const files = reactive({ cert: '', key: '' });
const addresses = computed(() => sharing.value?.addresses ?? []);
watchEffect(() => (host.value ||= addresses.value.at(0) ?? ''));
const { submit, busy, problem } = useSubmit(() =>
  api.sharing.start.mutate({
    host: host.value,
    port: port.value,
    certificate: ownCertificate.value ? files : undefined,
  }),
);

async function choose(file: keyof typeof FILES): Promise<void> {
  files[file] = (await desktop?.choose('files'))?.at(0) ?? files[file];
}

async function stop(): Promise<void> {
  const reason = 'Colleagues on other computers will be signed out. What they have entered is kept.';
  if (await useDialogs().confirm('Stop sharing?', [reason], 'Stop sharing')) await api.sharing.stop.mutate();
}
</script>

<template>
  <section class="card" aria-label="Sharing">
    <h3>Sharing on the clinic's network</h3>
    <template v-if="sharing?.shared">
      <p>
        Colleagues open this address in a browser, or give it to <strong>Join a shared project</strong> in
        Redfree:
      </p>
      <p v-for="url in sharing.shared.urls" :key="url" class="title good copyable">{{ url }}</p>
      <p>Before they accept the certificate, they should check that its SHA-256 fingerprint is:</p>
      <p class="copyable fingerprint">{{ sharing.shared.fingerprint }}</p>
      <p class="quiet">Sharing ends when the project or Redfree is closed. Keep this computer awake.</p>
      <p v-if="!session.state?.onNetwork"><button @click="stop">Stop sharing</button></p>
    </template>
    <p v-else-if="!session.state?.role" class="quiet">
      With accounts on, several graders can work in this project at once, each from their own computer.
    </p>
    <p v-else-if="sharing && !addresses.length" class="quiet">This computer is not connected to a network.</p>
    <form v-else-if="sharing" class="stack" @submit.prevent="submit">
      <p class="quiet">
        The project is not shared. If you share it, photos and patients' details are sent, encrypted, to the
        computers of those who sign in.
      </p>
      <div class="row">
        <label class="field grow"
          >This computer's address
          <select v-model="host">
            <option v-for="address in addresses" :key="address">{{ address }}</option>
          </select>
        </label>
        <label class="field"
          >Port <input v-model.number="port" type="number" min="1" max="65535" required
        /></label>
      </div>
      <label class="row"
        ><input v-model="ownCertificate" type="checkbox" /> Use the clinic's certificate, and not one that
        Redfree makes</label
      >
      <div v-for="(name, file) in ownCertificate ? FILES : ({} as typeof FILES)" :key="file" class="row file">
        <label class="field grow"
          >{{ name }} <input v-model="files[file]" type="text" required placeholder="The file's path"
        /></label>
        <button v-if="desktop" type="button" @click="choose(file)">Choose</button>
      </div>
      <p v-if="problem" class="note urgent" role="alert">{{ problem }}</p>
      <p><button class="primary" :disabled="busy">Share the project</button></p>
    </form>
  </section>
</template>

<style scoped>
.copyable {
  overflow-wrap: anywhere;
  user-select: all;
}
.fingerprint {
  font-family: ui-monospace, monospace;
}
.file {
  align-items: flex-end;
}
</style>
