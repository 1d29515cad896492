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


def test_compiling_is_told_from_loading(tmp_path):
    (tmp_path / "probe.py").write_text(
        "from numba.extending import overload\n"
        "from workbench.dsp.jit import compiling, kernel\n"
        "def tell(): ...\n"
        "overload(tell)(lambda: print(compiling()) or (lambda: None))\n"
        "@kernel\ndef work(): tell()\n"
        "work()\nprint(compiling())"
    )
    runs = [subprocess.check_output([sys.executable, "-c", "import probe"], cwd=tmp_path) for _ in range(2)]
    assert [set(each.split()[:-1]) for each in runs] == [{b"True"}, set()]
    assert [each.split()[-1] for each in runs] == [b"False", b"False"]
