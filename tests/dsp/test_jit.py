import subprocess
import sys


def test_a_cached_kernel_notices_a_change_in_one_that_it_calls(tmp_path):
    header = "from workbench.dsp.jit import kernel\n"
    (tmp_path / "outer.py").write_text(
        header + "from inner import value\n@kernel\ndef twice(): return 2 * value()"
    )
    for value in (1, 20):
        (tmp_path / "inner.py").write_text(header + f"@kernel\ndef value(): return {value}")
        command = [sys.executable, "-c", "import outer; print(outer.twice())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == 2 * value
