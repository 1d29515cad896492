"""`speech-workbench methods`."""

import textwrap
from argparse import ArgumentParser, Namespace

from workbench.cli import DONE, PROGRAM
from workbench.methods import DEFAULT_METHOD, METHODS, find


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the method whose settings to list")


def run(arguments: Namespace) -> int:
    if arguments.name is None:
        for method in METHODS.values():
            print(f"{method.name:<7}{method.summary}{' (the default)' * (method.name == DEFAULT_METHOD)}")
        print(f"\n`{PROGRAM} methods NAME` lists a method's settings.")
        return DONE
    method = find(arguments.name)
    defaults, paper = method.module.DEFAULTS, method.module.PAPER
    print(f"{method.title}: {method.summary}\nSet them as in --method {method.name}:name=value,name=value")
    for name, declared in defaults.declarations().items():
        default, papers = (declared.text(getattr(each, name)) for each in (defaults, paper))
        print(f"\n{name}={default}" + f"   (--preset paper: {papers})" * (papers != default))
        print(textwrap.indent(textwrap.fill(f"{declared.help}. Takes {declared.accepted}.", 76), "    "))
    return DONE
