#!/bin/sh
# The short tasks, on the default model. Arguments go to evaluations/run.py.
set -eu
# mcp-server-git is installed beside the Python that has verify/requirements.txt.
PATH=$PATH:$("${PYTHON:-python3}" -c 'import sysconfig; print(sysconfig.get_path("scripts"))')
exec "${PYTHON:-python3}" -B evaluations/run.py tuning short "$@"
