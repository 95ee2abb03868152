import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, sourceType: "script" },
    rules: {
      // The scripts are pasted together and share their top-level names. tsc sees them all, and finds undefined ones.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-control-regex": "off",
      "no-empty": ["error", { allowEmptyCatch: true }],
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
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
