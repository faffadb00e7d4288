<script setup lang="ts">
import AccountsCard from './AccountsCard.vue';
import SharingCard from './SharingCard.vue';
</script>

<template>
  <main class="page" tabindex="0">
    <div>
      <h2 class="title">Team</h2>
      <p class="quiet">Who works in this project, and from where.</p>
    </div>
    <div class="cards"><AccountsCard /><SharingCard /></div>
  </main>
</template>
