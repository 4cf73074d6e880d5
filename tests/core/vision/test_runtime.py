import os
import subprocess
import sys

LOAD = """
import os, sys
from core.vision import analyser, text_encoder
print("onnxruntime" in sys.modules, os.environ.get("ORT_DISABLE_TELEMETRY"))
"""


def test_telemetry_is_off_before_onnx_runtime_loads(pytestconfig):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    printed = subprocess.check_output(
        [sys.executable, "-c", LOAD], cwd=pytestconfig.rootpath, env=environment, text=True
    )
    assert printed.split() == ["False", "1"]
