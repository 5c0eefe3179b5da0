// How .ci/run lints the live map and the browser client.
const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  {
    languageOptions: {globals: globals.browser},
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': ['error', {destructuring: 'all'}],
      'no-eval': 'error',
      'max-len': ['error', 125],
      'no-restricted-properties': ['error', {property: 'innerHTML', message: "Users' text stays text."}],
    },
  },
  {files: ['**/map/*.js'], languageOptions: {globals: {L: 'readonly'}}},
  {
    // The connection and the decoding know neither the page nor the picture.
    files: ['**/play/loam/*.js'],
    rules: {
      'no-restricted-globals': ['error', 'document', 'window', 'location'],
      'no-restricted-imports': ['error', {patterns: [{regex: '^\\.\\./(?!lib/)|three\\.'}]}],
    },
  },
];
