import js from "@eslint/js";

export default [
  { ignores: ["templates/built"] },
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc finds these, and knows the browser's names.
      "no-unused-labels": "off", // build.js drops statements by their label.
      "prefer-const": "error",
      "no-control-regex": "off",
      "no-empty": ["error", { allowEmptyCatch: true }],
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
    },
  },
  {
    // These are pasted together, and share their top-level names.
    files: ["templates/twine/*"],
    languageOptions: { ecmaVersion: 2022, sourceType: "script" },
    rules: {
      "no-unused-vars": ["error", { vars: "local" }],
      "prefer-const": "off",
      "no-restricted-syntax": [
        "error",
        {
          selector: "TemplateLiteral TemplateLiteral > TemplateElement[value.raw=/\\s/]",
          message: "rjsmin strips the blanks from a template literal inside another.",
        },
      ],
    },
  },
];
