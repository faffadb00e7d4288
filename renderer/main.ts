import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { useNotices } from './stores/notices.ts';
import './style.css';

const app = createApp(App).use(createPinia());

// No action may fail in silence, so whatever nothing else handles is shown.
app.config.errorHandler = useNotices().fail;
window.addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  useNotices().fail(event.reason);
});
app.mount('#app');
