<script setup lang="ts">
import { computed } from 'vue';
import { codesOf } from '../../shared/words.ts';
import { QUALITY_VIEWS, useQuality } from '../stores/quality.ts';
import { useSession } from '../stores/session.ts';
import AuditTrail from './AuditTrail.vue';
import CasesDialog from './CasesDialog.vue';
import GraderQuality from './GraderQuality.vue';
import MissedDisease from './MissedDisease.vue';

const NEEDS = { graders: 'screen', missed: 'arbitrate', trail: 'administer' } as const;

const session = useSession();
const quality = useQuality();
const views = computed(() => codesOf(QUALITY_VIEWS).filter((view) => session.allows(NEEDS[view])));
</script>

<template>
  <main class="page" tabindex="0">
    <div class="row">
      <div class="grow">
        <h2 class="title">Quality</h2>
        <p class="quiet">How well visits are graded. Click a figure to see the visits behind it.</p>
      </div>
      <div v-if="views.length > 1" class="row" role="group" aria-label="Show">
        <button
          v-for="view in views"
          :key="view"
          :aria-pressed="quality.view === view"
          @click="quality.view = view"
        >
          {{ QUALITY_VIEWS[view] }}
        </button>
      </div>
    </div>
    <GraderQuality v-if="quality.view === 'graders'" />
    <MissedDisease v-else-if="quality.view === 'missed'" />
    <AuditTrail v-else />
    <CasesDialog v-if="quality.opened" v-bind="quality.opened" @close="quality.opened = undefined" />
  </main>
</template>
