<template>
  <p class="quiet small">
    Some of this is hidden. The project uses “Grade, then reveal”, and it would show the model's answer for
    visits that you have not signed.
  </p>
</template>
