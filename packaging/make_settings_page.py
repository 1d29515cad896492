"""Writes docs/settings.md from the settings' declarations: python packaging/make_settings_page.py"""

from pathlib import Path

from workbench.methods import METHODS

INTRODUCTION = """# Settings

Give settings after a method's name, as in `--method m-sd:beta=0.7,q=0.5`, or as keywords of
`workbench.enhance`. "Paper" is the value under `--preset paper`, where that differs from the default.
`python packaging/make_settings_page.py` writes this page from the declarations in the code.
"""


def section(method):
    yield f"\n## `{method.name}`\n\n{method.title}: {method.summary}.\n"
    yield "| Setting | In the window | Default | Paper | Takes | Meaning |\n|---|---|---|---|---|---|"
    for name, declared in method.module.DEFAULTS.declarations().items():
        presets = method.module.DEFAULTS, method.module.PAPER
        default, paper = (declared.text(getattr(each, name)) for each in presets)
        cells = (
            f"`{name}`",
            declared.label,
            default,
            paper * (paper != default),
            declared.accepted,
            declared.help,
        )
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    lines = [line for method in METHODS.values() for line in section(method)]
    (Path(__file__).parents[1] / "docs" / "settings.md").write_text(
        INTRODUCTION + "\n".join(lines) + "\n", "utf-8"
    )
