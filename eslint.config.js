import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Each folder of the engine may import only from its own tier and those below it. */
const TIERS = [
  ['cli'],
  ['api'],
  ['jobs', 'setup'],
  ['screening', 'annotation', 'accounts'],
  ['project'],
  ['methods'],
  ['analysis', 'learning'],
  ['imaging', 'networks', 'formats'],
];
const NOT_DESKTOP = {
  regex: '^electron$',
  message: 'Only electron/main and electron/preload import electron.',
};
const NOT_RENDERER = { regex: '/renderer/|^(vue|pinia|konva)$', message: 'This belongs to the renderer.' };

/**
 * @param {string} folder
 * @param {{ regex: string, message: string, allowTypeImports?: boolean }[]} patterns
 * @returns {import('eslint').Linter.Config}
 */
function forbid(folder, patterns) {
  return {
    files: [`${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['dist', 'out', '.cache', 'test-results'] },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  vue.configs['flat/essential'],
  {
    languageOptions: {
      parserOptions: { projectService: true, parser: typescript.parser, extraFileExtensions: ['.vue'] },
    },
    rules: {
      // The type checker knows each runtime's globals.
      'no-undef': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { varsIgnorePattern: '^_$', ignoreRestSiblings: true }],
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']:not(:has(RestElement))",
          message: 'Declare each on its own line.',
        },
      ],
      'vue/no-v-html': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['**/*.{ts,vue}'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    // Only vue-tsc, which checks these files too, knows the types of imported components.
    files: ['renderer/**/*.vue', 'renderer/main.ts', 'renderer/shell/router.ts'],
    rules: Object.fromEntries(
      ['argument', 'assignment', 'call', 'member-access', 'return'].map((use) => [
        `@typescript-eslint/no-unsafe-${use}`,
        'off',
      ]),
    ),
  },
  {
    files: ['electron/**'],
    ignores: ['electron/engine/project/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['prepare', 'exec', 'pragma'].map((property) => ({
          object: 'db',
          property,
          message: 'SQL belongs in project/.',
        })),
      ],
    },
  },
  forbid('shared', [{ regex: '^[^.]|/(electron|renderer)/', message: 'shared/ is pure TypeScript.' }]),
  forbid('renderer', [
    NOT_DESKTOP,
    {
      regex: '^node:|/electron/(?!engine/api/router)',
      message: "The renderer imports shared/ and the API's types.",
    },
    { regex: '/api/router', message: "Only the API's types.", allowTypeImports: true },
  ]),
  forbid('electron/{main,preload}', [
    NOT_RENDERER,
    { regex: '\\.\\./engine/', message: 'The shell does not compute.' },
  ]),
  TIERS.flatMap((tier, i) =>
    tier.map((folder) =>
      forbid(`electron/engine/${folder}`, [
        NOT_DESKTOP,
        NOT_RENDERER,
        {
          regex: `\\.\\./(${['main', 'preload', ...TIERS.slice(0, i).flat()].join('|')})/`,
          message: 'Imports point downwards only.',
          allowTypeImports: true,
        },
      ]),
    ),
  ),
);
