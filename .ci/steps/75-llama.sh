# shellcheck shell=bash
# A real model in llama.cpp's server, on each protocol.
conda llama.cpp=9222
model=$TOOLS/models/smollm2-135m-instruct-f16.gguf
if [ ! -f "$model" ]; then
  debian python3-venv
  python3 -m venv "$TOOLS/models/venv"
  "$TOOLS/models/venv/bin/python" -m pip install --quiet gguf==0.19.0 huggingface_hub==2.9.0 numpy==2.4.6 safetensors==0.8.0
  "$TOOLS/models/venv/bin/python" journeys/testdata/llama/to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct "$model"
fi
offline go test -count 1 -tags journey ./journeys -run '^TestLlama'
