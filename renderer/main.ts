import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { useNotices } from './stores/notices.ts';
import { router } from './shell/router.ts';
import '@fontsource-variable/inter/index.css';
import './styles/tokens.css';
import './styles/elements.css';
import './styles/controls.css';
import './styles/layout.css';

const app = createApp(App).use(createPinia()).use(router);

// No action may fail in silence, so whatever nothing else handles is shown.
app.config.errorHandler = useNotices().fail;
window.addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  useNotices().fail(event.reason);
});
app.mount('#app');
