<script setup lang="ts">
import { CHANGE_TEXTS, describeModels, type Change, type Provenance } from '../../shared/provenance.ts';
import { dateAndTime } from '../project/wording.ts';

defineProps<{ provenance?: Provenance; outOfDate: Change[] }>();
</script>

<template>
  <p v-if="outOfDate.length" class="note caution" role="status">
    <strong>{{ provenance ? 'Out of date.' : 'This may be out of date.' }}</strong>
    {{ outOfDate.map((change) => CHANGE_TEXTS[change]).join(' ') }} Run it again.
  </p>
  <p v-if="provenance" class="quiet small">
    From the labels of {{ dateAndTime(provenance.madeAt)
    }}{{
      provenance.models ? `, and ${describeModels(provenance.models)} (${provenance.models.model})` : ''
    }}.
  </p>
</template>
