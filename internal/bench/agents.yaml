# The agents that acp-bench can start. docs/speed.md describes the fields and variables.
- id: hermes-acp
  name: hermes-acp
  command: ["${HERMES_ACP}"]
  env: &hermes-env
    HERMES_HOME: ${HOME}/.hermes
  files:
    .hermes/config.yaml: |
      model: {provider: custom, default: scripted, base_url: "${URL}/v1", api_key: none, context_length: 1000000}
  write: &hermes-write {tool: write_file, args: {path: "${FILE}", content: "${LINE}\n"}}
  run: &hermes-run {tool: terminal, args: {command: "${COMMAND}"}}

- id: upstream
  name: Hermes (Python)
  command: ["${TOOLS}/upstream/bin/hermes-acp"]
  env: *hermes-env
  files:
    .hermes/config.yaml: |
      model: {provider: custom, default: scripted, base_url: "${URL}/v1", api_key: none, context_length: 1000000}
      checkpoints: {enabled: true}
  write: *hermes-write
  run: *hermes-run

- id: codex-rust
  name: Codex (Rust)
  command: ["${PEERS}/node_modules/@zed-industries/codex-acp-${PLATFORM}/bin/codex-acp"]
  env: &codex-env
    OPENAI_API_KEY: none
  files: &codex-files
    .codex/config.toml: |
      model = "scripted"
      model_provider = "bench"
      model_context_window = 1000000
      check_for_update_on_startup = false
      sandbox_mode = "danger-full-access"
      analytics.enabled = false
      features.plugins = false
      model_providers.bench = { name = "bench", base_url = "${URL}/v1", wire_api = "responses", env_key = "OPENAI_API_KEY" }
  # Codex offers a model that it does not know no tool for editing.
  write: &codex-write {tool: exec_command, args: {cmd: "echo ${LINE} > '${FILE}'", login: false}}
  run: &codex-run {tool: exec_command, args: {cmd: "${COMMAND}", login: false}}

- id: codex
  name: Codex (Node)
  command: ["${PEERS}/node_modules/@agentclientprotocol/codex-acp/dist/index.js"]
  env: *codex-env
  files: *codex-files
  write: *codex-write
  run: *codex-run

- id: claude
  name: Claude
  command: ["${PEERS}/node_modules/.bin/claude-agent-acp"]
  env:
    ANTHROPIC_BASE_URL: ${URL}
    ANTHROPIC_API_KEY: none
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  write: {tool: Write, args: {file_path: "${FILE}", content: "${LINE}\n"}}
  run: {tool: Bash, args: {command: "${COMMAND}"}}

- id: gemini
  name: Gemini
  command: ["${PEERS}/node_modules/.bin/gemini", --acp, --model, gemini-2.5-pro]
  env:
    GOOGLE_GEMINI_BASE_URL: ${URL}
    GEMINI_API_KEY: none
  files:
    .gemini/settings.json: |
      {
        "general": {"enableAutoUpdate": false},
        "model": {"disableLoopDetection": true},
        "privacy": {"usageStatisticsEnabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}}
      }
  write: {tool: write_file, args: {file_path: "${FILE}", content: "${LINE}\n"}}
  run: {tool: run_shell_command, args: {command: "${COMMAND}"}}

- id: opencode
  name: OpenCode
  command: ["${PEERS}/node_modules/opencode-${PLATFORM}/bin/opencode", acp, --pure]
  env:
    OPENCODE_DISABLE_AUTOUPDATE: "1"
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
    OPENCODE_DISABLE_MODELS_FETCH: "1"
    npm_config_offline: "true"
    OPENCODE_CONFIG_CONTENT: |
      {
        "model": "bench/scripted", "autoupdate": false, "formatter": false, "lsp": false, "share": "disabled",
        "provider": {"bench": {
          "npm": "@ai-sdk/openai-compatible",
          "options": {"baseURL": "${URL}/v1", "apiKey": "none"},
          "models": {"scripted": {"limit": {"context": 1000000, "output": 32000}}}
        }}
      }
  write: {tool: write, args: {filePath: "${FILE}", content: "${LINE}\n"}}
  run: {tool: bash, args: {command: "${COMMAND}", description: Write a file}}
