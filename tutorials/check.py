"""Check your answers to a lesson's exercises on many random cases, and show the smallest that fails."""

import argparse
import os
import re
import runpy
import sys
import textwrap
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(HERE.parent / ".hypothesis"))

try:
    from hypothesis import HealthCheck, Phase, settings
except ImportError:
    sys.exit('The checks need Hypothesis: run `pip install -e ".[test]"` in the checkout.')


def describe(error: BaseException, file: Path) -> str:
    """The error, with the student's own line if it passed through one."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    if isinstance(error, AssertionError) and not frames:
        return str(error)
    place = f"\nat line {frames[-1].lineno} of {file.name}: {frames[-1].line}" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def attempt(check: Callable[..., None], name: str, answer: Any, file: Path) -> tuple[str, str]:
    """A verdict and its reason. Hypothesis runs the smallest failing case last, so the last call is that."""
    last_call = []

    def watched(*arguments: Any, **named: Any) -> Any:
        last_call[:] = [arguments]
        return answer(*arguments, **named)

    if not callable(answer):
        return "FAIL", f"{file.name} has no function called {name}"
    try:
        check(watched)
    except NotImplementedError:
        return "todo", ""
    except Exception as error:
        reason = describe(error, file)
        if last_call and not isinstance(error, AssertionError):
            shown = [getattr(argument, "__name__", None) or repr(argument) for argument in last_call[0]]
            shown = [re.sub(r"<[\w.]+\.(\w+) object at \w+>", r"<\1>", text) for text in shown]
            call = ", ".join(textwrap.shorten(text, 200, placeholder=" ...") for text in shown)
            reason = f"On {name}({call}):\n{reason}"
        return "FAIL", reason
    return "ok", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("number", type=int, metavar="NN", help="the lesson")
    parser.add_argument("file", nargs="?", type=Path, help="the answers (default: tutorials/exercises/NN_*)")
    options = parser.parse_args()
    checks = next(HERE.glob(f"checks/{options.number:02}_*.py"), None)
    if checks is None:
        parser.error(f"there is no lesson {options.number}")
    file = (options.file or HERE / "exercises" / checks.name).resolve()

    settings.register_profile(
        "course",
        max_examples=200,
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("course")
    try:
        answers = runpy.run_path(str(file))
    except Exception as error:
        print(f"{file.name} does not run.\n{describe(error, file)}")
        return 1

    verdicts = []
    for title, check in runpy.run_path(str(checks)).items():
        if title.startswith("test_"):
            name = title.removeprefix("test_")
            verdict, reason = attempt(check, name, answers.get(name), file)
            print(f"{verdict:4}  {name}\n{textwrap.indent(reason, ' ' * 6)}".rstrip(), flush=True)
            verdicts.append(verdict)
    print(f"\n{verdicts.count('ok')} of {len(verdicts)} done.")
    return int(set(verdicts) != {"ok"})


if __name__ == "__main__":
    sys.exit(main())
