#!/bin/sh
# SmolVLM-256M names the colour of three pictures, through `tenon run`, `tenon serve` and a Swift session.
# LLAMA_SOURCE is a checkout of llama.cpp, whose converter's requirements PYTHON has. GGUF_FOLDER keeps the files for reuse.
set -eu
export TENON_LLAMA_SERVER="${LLAMA_PREFIX:?Set LLAMA_PREFIX to where llama.cpp is installed.}/bin/llama-server"
# conda-forge's build has no vector kernels, and takes minutes for a picture unless BLAS does the work.
export MTMD_BACKEND_DEVICE=BLAS LLAMA_ARG_FLASH_ATTN=off
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=SmolVLM-256M-Instruct
folder=${GGUF_FOLDER:-$work}/$name
python=${PYTHON:-python3}

if [ ! -f "$folder/$name-Q8_0.gguf" ]; then
    converter=${LLAMA_SOURCE:?Set LLAMA_SOURCE to a checkout of llama.cpp.}/convert_hf_to_gguf.py
    "$python" -c 'import sys, huggingface_hub as hub
hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], ignore_patterns="onnx/*")' HuggingFaceTB/$name "$work/source"
    # Each picture would be enlarged and cut into 16 more tiles, which a plain colour does not need.
    sed -i 's/"longest_edge": 2048/"longest_edge": 512/' "$work/source/preprocessor_config.json"
    mkdir -p "$folder"
    "$python" "$converter" "$work/source" --mmproj --outtype f16 --outfile "$folder/mmproj-$name-F16.gguf"
    "$python" "$converter" "$work/source" --outtype q8_0 --outfile "$folder/$name-Q8_0.gguf"
fi

mkdir "$work/pictures"
"$python" -B verify/serving/pictures.py "$folder/$name-Q8_0.gguf" "$work/pictures"
TENON_TEST_LLAMA_SERVER=$TENON_LLAMA_SERVER TENON_TEST_SEEING_MODEL=$folder/$name-Q8_0.gguf TENON_TEST_PICTURES=$work/pictures \
    swift test --filter aSessionSeesPictures
