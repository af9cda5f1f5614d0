# Body text keeps the terminal's own colour, so these only have to suit accents.
- name: default
  description: Brass, for dark and light terminals
  colors: {banner_border: "#8a7a55", banner_title: "#c8921e", banner_accent: "#3d9bb3", ui_accent: "#c8921e", ui_ok: "#3fa35b", ui_error: "#e0524d", ui_warn: "#d17f28"}
  spinner:
    waiting_faces: [⠋, ⠙, ⠹, ⠸, ⠼, ⠴, ⠦, ⠧, ⠇, ⠏]
    thinking_verbs: [Working]
  branding: {agent_name: Hermes, welcome: "/help lists the commands and keys.", goodbye: Goodbye., prompt_symbol: "❯", help_header: Commands}
  tool_prefix: "│"
- name: ares
  description: Blood red and old bronze
  colors: {banner_border: "#8c3a32", banner_title: "#e0483e", banner_accent: "#c9935a", ui_accent: "#e0483e"}
  spinner: {thinking_verbs: [Advancing, Holding the line, Flanking], wings: [["«", "»"]]}
  branding: {agent_name: Ares, goodbye: Dismissed., prompt_symbol: "»"}
  tool_prefix: "┃"
- name: mono
  description: Greys only
  colors: {banner_border: "#6c6c6c", banner_title: "#d0d0d0", banner_accent: "#b2b2b2", ui_accent: "#d0d0d0", ui_ok: "#e4e4e4", ui_error: "#949494", ui_warn: "#c6c6c6"}
  spinner: {waiting_faces: ["-", "\\", "|", "/"]}
  branding: {prompt_symbol: ">"}
  tool_prefix: "|"
- name: slate
  description: Quiet blues
  colors: {banner_border: "#4f6785", banner_title: "#7fa8dc", banner_accent: "#8fc6d8", ui_accent: "#7fa8dc", ui_ok: "#74c29a", ui_error: "#e8838a", ui_warn: "#dfb46c"}
- name: daylight
  description: Ink blue, for light terminals
  colors: {banner_border: "#93a3b8", banner_title: "#1c4f9c", banner_accent: "#0d6b78", ui_accent: "#1c4f9c", ui_ok: "#1b6e35", ui_error: "#b3261e", ui_warn: "#8f5400"}
- name: warm-lightmode
  description: Sepia, for light terminals
  colors: {banner_border: "#b39b7a", banner_title: "#7a4515", banner_accent: "#8c3d4b", ui_accent: "#7a4515", ui_ok: "#44691f", ui_error: "#a82f1f", ui_warn: "#8a5a00"}
- name: poseidon
  description: Deep water and foam
  colors: {banner_border: "#2b6a8f", banner_title: "#3fa9e0", banner_accent: "#7fdcc6", ui_accent: "#3fa9e0", ui_ok: "#55cfa5"}
  spinner: {thinking_verbs: [Diving, Taking soundings, Coming about], wings: [["~", "~"]]}
  branding: {agent_name: Poseidon, goodbye: Calm seas., prompt_symbol: "≈"}
- name: sisyphus
  description: Stone and dust
  colors: {banner_border: "#6b6862", banner_title: "#c4bfb4", banner_accent: "#a39e92", ui_accent: "#c4bfb4", ui_ok: "#9db394", ui_error: "#c48b82", ui_warn: "#c2ad82"}
  spinner: {waiting_faces: [◐, ◓, ◑, ◒], thinking_verbs: [Pushing, Climbing, Starting over]}
  branding: {agent_name: Sisyphus, goodbye: The hill will be there tomorrow., prompt_symbol: "○"}
- name: charizard
  description: Flame and ember
  colors: {banner_border: "#a3491c", banner_title: "#f5812a", banner_accent: "#f2bd4b", ui_accent: "#f5812a"}
  spinner: {thinking_verbs: [Kindling, Stoking, Smouldering], wings: [["‹", "›"]]}
  branding: {agent_name: Charizard, goodbye: The fire is banked., prompt_symbol: "▲"}
